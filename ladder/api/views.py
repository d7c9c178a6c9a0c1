from typing import Any

from django.db.models import QuerySet
from drf_spectacular.openapi import AutoSchema
from rest_framework import viewsets

from ladder import access
from ladder.access import Act
from ladder.api.permissions import act_of


class Visible(viewsets.ReadOnlyModelViewSet):
    """Lists and finds the rows of an `access.Listed` that the caller may see."""

    acts: dict[str, Act] = {}

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        return super().filter_queryset(access.visible(self.request.user, queryset))

    def get_object(self) -> Any:
        rows: Any = self.get_queryset()
        act = act_of(self, str(self.request.method))
        # The subject of an owner's act may be another row, such as a bot in this match.
        to = act if act and access.OWNER not in act.roles else Act.READ
        return rows.find(self.request.user, self.kwargs[self.lookup_field], to)


class Schema(AutoSchema):
    def get_auth(self) -> list[dict[str, Any]]:
        """An empty requirement is how OpenAPI says that a token is optional."""
        act = act_of(self.view, self.method)
        return super().get_auth() + ([{}] if act and access.ANYONE in act.roles else [])
