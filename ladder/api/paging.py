import re
from collections.abc import Iterable
from typing import Any

from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer


class NewestFirst(CursorPagination):
    """A cursor, so that a page costs the same however long the list has grown."""

    ordering = "-pk"
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 500

    def decode_cursor(self, request: Request) -> Cursor | None:
        refusal = ValidationError({"cursor": "Take it from `next` or `previous`, unchanged."})
        try:
            cursor = super().decode_cursor(request)
        except NotFound:
            raise refusal from None
        position = cursor.position if cursor else None
        if position is not None and not re.fullmatch("[0-9]{1,18}", str(position)):
            raise refusal
        return cursor


class OldestFirst(NewestFirst):
    ordering = "pk"


def whole_list(serializer: type[Serializer], rows: Iterable[Any]) -> Response:
    """A list that is never cut into pages, in the shape of one that is."""
    return Response({"next": None, "previous": None, "results": serializer(rows, many=True).data})
