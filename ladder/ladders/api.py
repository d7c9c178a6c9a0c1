from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, routers, viewsets
from rest_framework.decorators import action, api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from ladder.access import Act
from ladder.accounts.api import user_of
from ladder.accounts.models import User
from ladder.api.bodies import valid
from ladder.api.paging import OldestFirst, whole_list
from ladder.api.spreadsheets import csv_response
from ladder.api.views import Visible
from ladder.bots.api import FoundByBot
from ladder.competitions.fields import ByCompetition
from ladder.ladders import rulings, serializers, services, standings
from ladder.ladders.models import Entry, Ladder, LedgerLine, Season
from ladder.rulings import api as rulings_api
from ladder.rulings.models import Ruling
from ladder.rulings.serializers import ReasonSerializer, RulingSerializer

IN_A_SEASON: list[Any] = [OpenApiParameter("slug", str, "path"), serializers.SeasonQuerySerializer]


def _season(request: Request, slug: str) -> Season:
    ladder = Ladder.objects.find(request.user, slug)
    query = serializers.SeasonQuerySerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    number = query.validated_data.get("season")
    return get_object_or_404(ladder.seasons, number=number) if number else ladder.season


class LadderFilter(ByCompetition):
    class Meta:
        model = Ladder
        fields = ["game"]


class Ladders(Visible):
    queryset = Ladder.objects.select_related("competition").prefetch_related("seasons")
    acts = {
        **dict.fromkeys(["create", "partial_update", "rebuild"], Act.RUN_CONTESTS),
        **dict.fromkeys(["freeze", "close", "open"], Act.RUN_CONTESTS),
        "void": Act.RULE,
    }
    filterset_class = LadderFilter
    lookup_field = "slug"

    def get_serializer_class(self) -> type[Serializer]:
        listing = self.action == "list"
        return serializers.LadderSerializer if listing else serializers.LadderDetailSerializer

    def create(self, request: Request) -> Response:
        ladder = services.create_ladder(
            request.user, **valid(self.get_serializer(data=request.data))
        )
        return Response(self.get_serializer(ladder).data, status=201)

    def partial_update(self, request: Request, slug: str) -> Response:
        ladder = self.get_object()
        changes = valid(self.get_serializer(ladder, data=request.data, partial=True))
        return Response(
            self.get_serializer(services.change_ladder(request.user, ladder, **changes)).data
        )

    @extend_schema(request=None, responses=serializers.SeasonSerializer)
    @action(["post"], detail=True)
    def freeze(self, request: Request, slug: str) -> Response:
        """Take no more bots or versions this season. Play goes on."""
        return Response(
            serializers.SeasonSerializer(
                services.freeze_season(request.user, self.get_object())
            ).data
        )

    @extend_schema(request=None, responses=serializers.SeasonSerializer)
    @action(["post"], detail=True)
    def close(self, request: Request, slug: str) -> Response:
        """End the season, and keep its final table."""
        return Response(
            serializers.SeasonSerializer(
                services.close_season(request.user, self.get_object())
            ).data
        )

    @extend_schema(request=serializers.NextSeasonSerializer, responses=serializers.SeasonSerializer)
    @action(["post"], detail=True)
    def open(self, request: Request, slug: str) -> Response:
        """Start the next season."""
        ladder = self.get_object()
        given = valid(serializers.NextSeasonSerializer(data=request.data))
        season = services.open_season(request.user, ladder, **given)
        return Response(serializers.SeasonSerializer(season).data)

    @extend_schema(request=serializers.VoidSerializer, responses=RulingSerializer)
    @action(["post"], detail=True)
    def void(self, request: Request, slug: str) -> Response:
        """Take a match out of the ratings."""
        ladder = self.get_object()
        given = valid(serializers.VoidSerializer(data=request.data, context={"request": request}))
        ruling = rulings.void_match(user_of(request), ladder, **given)
        return Response(RulingSerializer(ruling).data)

    @extend_schema(parameters=IN_A_SEASON, request=None, responses=serializers.SeasonSerializer)
    @action(["post"], detail=True)
    def rebuild(self, request: Request, slug: str) -> Response:
        """Work a season's ratings out again from its ledger."""
        rulings.rebuild(request.user, _season(request, slug))
        return Response(serializers.SeasonSerializer(_season(request, slug)).data)

    @extend_schema(responses=serializers.SeasonSerializer(many=True), filters=False)
    @action(detail=True)
    def seasons(self, request: Request, slug: str) -> Response:
        page = self.paginate_queryset(self.get_object().seasons.all())
        return self.get_paginated_response(serializers.SeasonSerializer(page, many=True).data)

    @extend_schema(
        parameters=IN_A_SEASON,
        responses=serializers.LadderStandingSerializer(many=True),
        filters=False,
    )
    @action(detail=True)
    def standings(self, request: Request, slug: str) -> Response:
        """The whole table, on one page."""
        rows = standings.standings(_season(request, slug))
        return whole_list(serializers.LadderStandingSerializer, rows)


@extend_schema(parameters=IN_A_SEASON, responses={(200, "text/csv"): OpenApiTypes.STR})
@api_view()
def standings_csv(request: Request, slug: str) -> HttpResponse:
    season = _season(request, slug)
    rows = (
        [round(cell, 1) if isinstance(cell, float) else cell for cell in row]
        for row in standings.standings(season)
    )
    return csv_response(
        f"{season.ladder}-season-{season.number}.csv", standings.Standing._fields, rows
    )


@extend_schema(parameters=IN_A_SEASON)
class SeasonList(mixins.ListModelMixin, viewsets.GenericViewSet):
    """Rows that belong to one season of the ladder in the address."""

    def season(self) -> Season:
        return _season(self.request, self.kwargs["slug"])

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        return queryset.filter(season=self.season())


class Ledger(SeasonList):
    """Every rated seat, the latest first."""

    queryset = LedgerLine.objects.select_related("version__bot").defer("version__log")
    serializer_class = serializers.LedgerLineSerializer


@extend_schema(parameters=IN_A_SEASON)
class Rulings(rulings_api.Rulings):
    """Matches voided and bots disqualified, with the reasons."""

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        season = _season(self.request, self.kwargs["slug"])
        of_ladder = queryset.filter(contest=season.ladder.contest_id)
        # An id is enough to find one of an earlier season.
        return of_ladder if self.detail else of_ladder.filter(season=season.number)

    def undo(self, user: User, ruling: Ruling, reason: str) -> None:
        rulings.reverse(user, ruling, reason)


class Entries(mixins.RetrieveModelMixin, SeasonList, FoundByBot):
    """The bots entered, and those that have left."""

    queryset = Entry.objects.select_related(
        "season__ladder", "bot__owner", "bot__team", "bot__presence", "version"
    )
    pagination_class = OldestFirst
    acts = {"create": Act.ENTER, "destroy": Act.ENTER, "disqualify": Act.RULE}

    def get_serializer_class(self) -> type[Serializer]:
        if self.action == "list":
            return serializers.LadderEntrySerializer
        return serializers.LadderEntryDetailSerializer

    @extend_schema(
        request=serializers.NewLadderEntrySerializer,
        responses={201: serializers.LadderEntryDetailSerializer},
    )
    def create(self, request: Request, slug: str) -> Response:
        """Enter your bot in the latest season. Entering it again changes nothing."""
        ladder = self.season().ladder
        bot = valid(
            serializers.NewLadderEntrySerializer(data=request.data, context={"request": request})
        )["bot"]
        return Response(
            self.get_serializer(services.enter(request.user, ladder, bot)).data, status=201
        )

    def destroy(self, request: Request, slug: str, bot: str) -> Response:
        """Withdraw your bot from the latest season. Matches already paired still count."""
        services.withdraw(request.user, self.get_object())
        return Response(status=204)

    @extend_schema(request=ReasonSerializer, responses=RulingSerializer)
    @action(["post"], detail=True)
    def disqualify(self, request: Request, slug: str, bot: str) -> Response:
        """Put the bot out of the season, and void all its matches there."""
        Ladder.objects.find(request.user, slug, Act.RULE)
        reason = rulings_api.reason_in(request)
        ruling = rulings.disqualify(user_of(request), self.get_object(), reason)
        return Response(RulingSerializer(ruling).data)

    @extend_schema(responses=serializers.HistoryPointSerializer(many=True))
    @action(detail=True)
    def history(self, request: Request, slug: str, bot: str) -> Response:
        """Its Elo through the season, at up to 200 evenly spaced matches."""
        return whole_list(serializers.HistoryPointSerializer, standings.history(self.get_object()))

    @extend_schema(responses=serializers.HeadToHeadSerializer(many=True))
    @action(detail=True, url_path="head-to-head")
    def head_to_head(self, request: Request, slug: str, bot: str) -> Response:
        """How often it finished ahead of, level with and behind each opponent."""
        records = standings.head_to_head(self.get_object())
        return whole_list(serializers.HeadToHeadSerializer, records)


router = routers.SimpleRouter()
router.register("ladders", Ladders)
router.register(r"ladders/(?P<slug>[^/.]+)/entries", Entries, basename="ladder-entry")
router.register(r"ladders/(?P<slug>[^/.]+)/ledger", Ledger)
router.register(r"ladders/(?P<slug>[^/.]+)/rulings", Rulings)
urlpatterns = [*router.urls, path("ladders/<str:slug>/standings.csv", standings_csv)]
