"""The filters of `GET matches/`. They come with its paging, as they decide how far a page looks."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter
from rest_framework.pagination import Cursor
from rest_framework.request import Request
from rest_framework.response import Response

from ladder.api.paging import NewestFirst
from ladder.matches.filters import MOST_REPEATS, ChoiceFilter, MatchFilters, NumberFilter
from ladder.matches.models import Match, MatchQuerySet
from ladder.matches.search import Search

# Programs that give each of these once count on full pages, and on a schema of single strings.
FIRST_RELEASE = {"bot", "ladder", "tournament", "game", "status", "purpose"}


class FilteredPages(NewestFirst):
    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> Any:
        paging = [self.cursor_query_param, self.page_size_query_param]
        self.filters = MatchFilters(request.query_params, request.user, paging)
        self.filters.require_valid()
        search, given = self.filters.search, self.filters.given()
        if search is None:
            return self._full_page(queryset.none(), request)
        if given.keys() <= FIRST_RELEASE and all(len(values) == 1 for values in given.values()):
            matches = search.narrow(queryset)
            if search.bots:
                matches = matches.of_bot(search.bots[0])
            return self._full_page(matches, request)
        return self._bounded_page(search, queryset, request)

    def _full_page(self, matches: MatchQuerySet, request: Request) -> list[Match] | None:
        page = super().paginate_queryset(matches, request)
        self.links = {"next": self.get_next_link(), "previous": self.get_previous_link()}
        return page

    def _bounded_page(self, search: Search, among: MatchQuerySet, request: Request) -> list[Match]:
        self.base_url = request.build_absolute_uri()
        cursor = self.decode_cursor(request) or Cursor(0, False, None)
        past = None if cursor.position is None else int(cursor.position)
        size = self.get_page_size(request) or self.page_size
        page = search.page(among, size, past, backwards=cursor.reverse)
        # A cursor leaves its own position out, so the way back starts one step on.
        back = past and past + (1 if cursor.reverse else -1)
        older, newer = (back, page.further) if cursor.reverse else (page.further, back)
        self.links = {"next": self._link(older, False), "previous": self._link(newer, True)}
        return page.matches

    def _link(self, past: int | None, backwards: bool) -> str | None:
        return None if past is None else self.encode_cursor(Cursor(0, backwards, past))

    def get_paginated_response(self, data: Any) -> Response:
        warnings = {"warnings": self.filters.warnings} if self.filters.warnings else {}
        return Response({**self.links, **warnings, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        page = super().get_paginated_response_schema(schema)
        page["properties"]["warnings"] = {
            "type": "array",
            "items": {"type": "string"},
            "description": "Only if the query has a parameter or a name that the site does not "
            "know, or filters that exclude each other.",
        }
        return page

    def get_schema_operation_parameters(self, view: Any) -> list[Any]:
        filters = [_parameter(name, field) for name, field in MatchFilters.base_fields.items()]
        return [*super().get_schema_operation_parameters(view), *filters]


def filter_parameters() -> list[OpenApiParameter]:
    """For another route that takes the list's filters."""
    described = (_parameter(name, field) for name, field in MatchFilters.base_fields.items())
    return [
        OpenApiParameter(each["name"], each["schema"], description=each["description"])
        for each in described
    ]


def _parameter(name: str, field: Any) -> dict[str, Any]:
    schema: dict[str, Any] = {"type": "integer" if isinstance(field, NumberFilter) else "string"}
    if isinstance(field, ChoiceFilter):
        schema["enum"] = field.choices
    if name == "forfeited":
        schema = {"type": "boolean"}
    elif name not in FIRST_RELEASE:
        schema = {"type": "array", "items": schema, "maxItems": MOST_REPEATS}
    description = f"{field.help_text} May be given up to {MOST_REPEATS} times."
    return {"name": name, "in": "query", "description": description, "schema": schema}
