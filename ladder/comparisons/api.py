from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import routers, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from ladder.access import Act
from ladder.accounts.api import user_of
from ladder.api.bodies import valid
from ladder.bots.models import Bot
from ladder.comparisons import services
from ladder.comparisons.models import MOST_GAMES, USUAL_GAMES, Comparison
from ladder.matches.serializers import MOST_SEATS, RulesVersionField
from ladder.rating.sprt import MAX_ELO, Verdict


def _number(most: float, help_text: str, required: bool = False) -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=1, max_value=int(most), required=required, help_text=help_text
    )


class NewComparisonSerializer(serializers.Serializer):
    new = _number(10**9, "The number of the version on trial.", required=True)
    old = _number(10**9, "The number of the version that fills the other seats.", required=True)
    players = _number(MOST_SEATS, "By default, the game's fewest.")
    elo1 = _number(MAX_ELO, "The gain in Elo that should pass; by default 20.")
    max_games = _number(MOST_GAMES, f"By default {USUAL_GAMES}, or what is left of your quota.")
    rules_version = RulesVersionField("By default, the one that the bot competes under.")


class ComparisonSerializer(serializers.ModelSerializer):
    new = serializers.IntegerField(source="new.number")
    old = serializers.IntegerField(source="old.number")
    verdict = serializers.ChoiceField([verdict.value for verdict in Verdict])
    text = serializers.CharField(source="in_words")
    games = serializers.IntegerField()
    elo = serializers.FloatField(source="estimate.elo")
    low = serializers.FloatField(source="estimate.low", help_text="Of the 95% interval.")
    high = serializers.FloatField(source="estimate.high")
    forfeited_matches = serializers.ListField(
        child=serializers.IntegerField(), help_text="The first few, which are kept for their logs."
    )

    class Meta:
        model = Comparison
        fields = [
            *("id", "new", "old", "players", "rules_version", "elo1", "max_games", "seed"),
            *("verdict", "text", "games", "elo", "low", "high"),
            *("new_forfeits", "old_forfeits", "forfeited_matches", "created_at", "finished_at"),
        ]


@extend_schema(parameters=[OpenApiParameter("name", str, "path")])
class Comparisons(viewsets.ReadOnlyModelViewSet):
    queryset = Comparison.objects.select_related("new", "old").prefetch_related("fixtures")
    serializer_class = ComparisonSerializer
    lookup_value_regex = "[0-9]{1,18}"
    acts = {
        **dict.fromkeys(["list", "retrieve"], Act.INSPECT_BOT),
        **dict.fromkeys(["create", "stop"], Act.CHANGE_BOT),
    }

    def bot(self) -> Bot:
        return Bot.objects.find(self.request.user, self.kwargs["name"], Act.INSPECT_BOT)

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        return queryset.filter(bot=self.bot())

    @extend_schema(request=NewComparisonSerializer)
    def create(self, request: Request, name: str) -> Response:
        """Play one version against another until it is clear whether it is stronger."""
        bot = self.bot()
        given = valid(NewComparisonSerializer(data=request.data))
        comparison = services.start(user_of(request), bot, **given)
        return Response(self.get_serializer(comparison).data, status=201)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def stop(self, request: Request, **kwargs: Any) -> Response:
        """End it, with the sets that were counted."""
        return Response(self.get_serializer(services.stop(request.user, self.get_object())).data)


router = routers.SimpleRouter()
router.register(r"bots/(?P<name>[^/.]+)/comparisons", Comparisons)
urlpatterns = router.urls
