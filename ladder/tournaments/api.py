from collections.abc import Callable
from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, routers, viewsets
from rest_framework.decorators import action, api_view, throttle_classes
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from ladder.access import Act, Actor
from ladder.accounts.api import user_of
from ladder.accounts.models import User
from ladder.api.bodies import valid
from ladder.api.paging import OldestFirst, whole_list
from ladder.api.permissions import act_of
from ladder.api.spreadsheets import Rows, csv_file, csv_response
from ladder.api.views import Visible
from ladder.bots.api import FoundByBot
from ladder.competitions.fields import ByCompetition
from ladder.matches import downloads, extensions
from ladder.matches.api import A_ZIP, BEFORE
from ladder.matches.models import Extension
from ladder.matches.serializers import ExtensionSerializer, MatchSerializer
from ladder.rulings import api as rulings_api
from ladder.rulings.models import Ruling
from ladder.rulings.serializers import ReasonSerializer, RulingSerializer
from ladder.tournaments import rulings, serializers, services
from ladder.tournaments.models import Entry, Round, Tournament
from ladder.tournaments.standings import standings

IN_A_TOURNAMENT = [OpenApiParameter("slug", str, "path")]


class TournamentFilter(ByCompetition):
    class Meta:
        model = Tournament
        fields = ["game", "status", "format"]


class Tournaments(Visible):
    queryset = Tournament.objects.select_related(
        "source_ladder", "source_tournament", "previous", "competition"
    )
    acts = {
        **dict.fromkeys(["create", "partial_update"], Act.RUN_CONTESTS),
        **dict.fromkeys(["pause", "resume", "cancel"], Act.RUN_CONTESTS),
        "replay_match": Act.PLAY_AGAIN,
    }
    filterset_class = TournamentFilter
    lookup_field = "slug"

    def get_serializer_class(self) -> type[Serializer]:
        if self.action == "list":
            return serializers.TournamentSerializer
        return serializers.TournamentDetailSerializer

    def _apply(self, service: Callable[[Actor, Tournament], object]) -> Response:
        service(self.request.user, self.get_object())
        return Response(self.get_serializer(self.get_object()).data)

    @extend_schema(
        request=serializers.NewTournamentSerializer,
        responses={201: serializers.TournamentDetailSerializer},
    )
    def create(self, request: Request) -> Response:
        """Schedule a tournament. The answer estimates its matches and its duration."""
        given = valid(
            serializers.NewTournamentSerializer(data=request.data, context={"request": request})
        )
        tournament = services.create_tournament(request.user, **given)
        tournament.refresh_from_db()
        return Response(self.get_serializer(tournament).data, status=201)

    def partial_update(self, request: Request, slug: str) -> Response:
        """After the draw, only the title and the description can change."""
        changes = valid(self.get_serializer(self.get_object(), data=request.data, partial=True))
        return self._apply(partial(services.change_tournament, **changes))

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def pause(self, request: Request, slug: str) -> Response:
        """Start no more matches. Those being played run to their end."""
        return self._apply(services.pause)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def resume(self, request: Request, slug: str) -> Response:
        """End a pause, and play again every match that ended with no result."""
        return self._apply(services.resume)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def cancel(self, request: Request, slug: str) -> Response:
        return self._apply(services.cancel)

    @extend_schema(request=serializers.ReplayMatchSerializer, responses={201: MatchSerializer})
    @action(["post"], detail=True, url_path="replay-match")
    def replay_match(self, request: Request, slug: str) -> Response:
        """Strike a match from its table and play it again. Answers with the new match."""
        tournament = self.get_object()
        given = valid(serializers.ReplayMatchSerializer(data=request.data))
        match = rulings.play_again(user_of(request), tournament, given["match"], given["reason"])
        return Response(MatchSerializer(match, context={"request": request}).data, status=201)

    @extend_schema(responses=serializers.TournamentStandingSerializer(many=True), filters=False)
    @action(detail=True)
    def standings(self, request: Request, slug: str) -> Response:
        """The whole table, on one page. It is empty until the draw."""
        return whole_list(serializers.TournamentStandingSerializer, standings(self.get_object()))


@extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
@api_view()
def standings_csv(request: Request, slug: str) -> HttpResponse:
    tournament = Tournament.objects.find(request.user, slug)
    return csv_response(f"{tournament}.csv", *_sheet(tournament))


@extend_schema(parameters=[BEFORE], responses=A_ZIP)
@api_view()
@throttle_classes([downloads.Throttle])
def matches_zip(request: Request, slug: str) -> StreamingHttpResponse:
    """Its replays, newest first, with an index and the standings."""
    tournament = Tournament.objects.find(request.user, slug)
    query = request.query_params.copy()
    query["tournament"] = tournament.slug
    beside = {"standings.csv": csv_file(*_sheet(tournament))}
    return downloads.response(request, query, tournament.slug, beside)


def _sheet(tournament: Tournament) -> tuple[list[str], Rows]:
    columns = serializers.TournamentStandingSerializer()
    cells = (list(columns.to_representation(row).values()) for row in standings(tournament))
    return list(columns.fields), cells


class FewAtATime(OldestFirst):
    """A round may hold a thousand tables."""

    page_size = max_page_size = 10


class PartOfTournament(viewsets.ReadOnlyModelViewSet):
    def tournament(self) -> Tournament:
        return Tournament.objects.find(self.request.user, self.kwargs["slug"])

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        return queryset.filter(tournament=self.tournament())


@extend_schema(parameters=IN_A_TOURNAMENT)
class Rounds(PartOfTournament):
    """The rounds paired so far, with their tables, seats and matches."""

    queryset = Round.objects.with_tables()
    serializer_class = serializers.RoundSerializer
    pagination_class = FewAtATime
    lookup_field = "number"
    lookup_value_regex = "[0-9]{1,9}"


@extend_schema(parameters=IN_A_TOURNAMENT)
class Entries(PartOfTournament, FoundByBot):
    """The bots entered. The draw gives each its version and its seed."""

    queryset = (
        Entry.objects.listed()
        .select_related("tournament", "bot__owner", "bot__team", "version")
        .defer("version__log")
    )
    serializer_class = serializers.TournamentEntrySerializer
    pagination_class = OldestFirst
    acts = {"create": Act.ENTER, "destroy": Act.ENTER, "disqualify": Act.RULE}

    def filter_queryset(self, queryset: Any) -> QuerySet:
        tournament = self.tournament()
        return queryset.filter(tournament=tournament).with_choice(tournament)

    def create(self, request: Request, slug: str) -> Response:
        """Enter your bot while registration is open. Organisers enter any bot until the draw."""
        tournament = self.tournament()
        bot = valid(self.get_serializer(data=request.data))["bot"]
        entered = services.enter(request.user, tournament, bot)
        entry = self.filter_queryset(self.get_queryset()).get(pk=entered.pk)
        return Response(self.get_serializer(entry).data, status=201)

    def destroy(self, request: Request, slug: str, bot: str) -> Response:
        """Withdraw your bot. After the draw, it ranks last, and starts no further table."""
        services.withdraw(
            request.user, get_object_or_404(self.tournament().entries, bot=self.bot())
        )
        return Response(status=204)

    @extend_schema(request=ReasonSerializer, responses=RulingSerializer)
    @action(["post"], detail=True)
    def disqualify(self, request: Request, slug: str, bot: str) -> Response:
        """Put the bot out, and last in every match that it has played."""
        Tournament.objects.find(request.user, slug, Act.RULE)
        reason = rulings_api.reason_in(request)
        ruling = rulings.disqualify(user_of(request), self.get_object(), reason)
        return Response(RulingSerializer(ruling).data)


@extend_schema(parameters=IN_A_TOURNAMENT)
class Rulings(rulings_api.Rulings):
    """Bots disqualified and matches played again, with the reasons."""

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        tournament = Tournament.objects.find(self.request.user, self.kwargs["slug"])
        return queryset.filter(contest=tournament.contest_id)

    def undo(self, user: User, ruling: Ruling, reason: str) -> None:
        rulings.reverse(user, ruling, reason)


@extend_schema(parameters=IN_A_TOURNAMENT)
class Extensions(mixins.ListModelMixin, viewsets.GenericViewSet):
    """In a competition: the teams that have a later deadline."""

    queryset = Extension.objects.select_related("team")
    serializer_class = ExtensionSerializer
    acts = {"list": Act.OVERSEE, "create": Act.RUN_CONTESTS}

    def tournament(self) -> Tournament:
        act = act_of(self, str(self.request.method)) or Act.OVERSEE
        return Tournament.objects.find(self.request.user, self.kwargs["slug"], act)

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        return queryset & extensions.in_force(self.tournament())

    def create(self, request: Request, slug: str) -> Response:
        """Let a team enter and upload until `due_at`. The draw waits for it."""
        tournament, given = self.tournament(), valid(self.get_serializer(data=request.data))
        granted = services.extend(request.user, tournament, **given)
        return Response(self.get_serializer(granted).data, status=201)


router = routers.SimpleRouter()
router.register(r"tournaments/(?P<slug>[^/.]+)/extensions", Extensions, "tournament-extension")
router.register("tournaments", Tournaments)
router.register(r"tournaments/(?P<slug>[^/.]+)/entries", Entries, basename="tournament-entry")
router.register(r"tournaments/(?P<slug>[^/.]+)/rounds", Rounds)
router.register(r"tournaments/(?P<slug>[^/.]+)/rulings", Rulings, basename="tournament-ruling")
urlpatterns = [
    *router.urls,
    path("tournaments/<str:slug>/standings.csv", standings_csv),
    path("tournaments/<str:slug>/matches.zip", matches_zip),
]
