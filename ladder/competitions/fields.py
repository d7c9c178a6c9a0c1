"""How the API's bots, ladders and tournaments say which competition they are in."""

from contextlib import suppress
from typing import Any

import django_filters
from rest_framework import serializers

from ladder.competitions.models import Competition
from ladder.competitions.names import LONGEST_COMPETITION

NAME_HELP = "In a competition, the answer adds `@` and its slug, and routes take that."


class CompetitionField(serializers.CharField):
    def __init__(self) -> None:
        super().__init__(required=False, allow_null=True, help_text="A slug. Null for the arena.")

    def run_validation(self, data: Any = serializers.empty) -> Any:
        """A private one is as absent here as at its own address."""
        slug = super().run_validation(None if data == "" else data)
        user = self.context["request"].user
        return slug and Competition.objects.find(user, slug[: LONGEST_COMPETITION + 1])


class InACompetition(serializers.Serializer):
    def to_internal_value(self, data: Any) -> Any:
        """A competition has one game, so that need not be given too."""
        if data.get("competition") and "game" not in data and not self.instance:
            with suppress(serializers.ValidationError):
                found = self.fields["competition"].run_validation(data["competition"])
                data = data.copy()
                data["game"] = found.game
        return super().to_internal_value(data)


class ByCompetition(django_filters.FilterSet):
    competition = django_filters.CharFilter("competition__slug", "iexact")
