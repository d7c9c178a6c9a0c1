from typing import Any

from django.db.models import Prefetch, QuerySet
from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import mixins, routers, viewsets
from rest_framework.decorators import action
from rest_framework.fields import IntegerField
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from ladder import access
from ladder.access import Act
from ladder.accounts.api import user_of
from ladder.api.bodies import valid
from ladder.api.errors import blaming
from ladder.api.paging import OldestFirst
from ladder.api.permissions import act_of
from ladder.api.spreadsheets import streamed_csv
from ladder.api.views import Visible
from ladder.competitions import newcomers, people, roster, roster_file, serializers, services, teams
from ladder.competitions.models import Competition, LogLine, Participant, Team

WITHIN = r"competitions/(?P<competition>[^/.]+)"
IN_A_COMPETITION: list[Any] = [OpenApiParameter("competition", str, "path")]


class Competitions(Visible):
    queryset = Competition.objects.all()
    serializer_class = serializers.CompetitionSerializer
    filterset_fields = ["game"]
    lookup_field = "slug"
    acts = {"create": Act.CONVENE, "partial_update": Act.HOST, "code": Act.HOST}

    def create(self, request: Request) -> Response:
        """You are its first host."""
        given = valid(self.get_serializer(data=request.data))
        return Response(self.get_serializer(services.create(request.user, **given)).data, 201)

    def partial_update(self, request: Request, slug: str) -> Response:
        found = self.get_object()
        changes = valid(self.get_serializer(found, data=request.data, partial=True))
        return Response(self.get_serializer(services.change(request.user, found, **changes)).data)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def code(self, request: Request, slug: str) -> Response:
        """Replace the code for joining. Those who have joined stay."""
        changed = services.replace_code(request.user, self.get_object())
        return Response(self.get_serializer(changed).data)


class OfACompetition(APIView):
    """Finds the competition before all else, so that a hidden one gives every caller a 404."""

    competition: Competition

    def find_competition(self, request: Request) -> Competition:
        return Competition.objects.find(request.user, self.kwargs["competition"])

    def check_permissions(self, request: Request) -> None:
        self.competition = self.find_competition(request)
        super().check_permissions(request)
        act = act_of(self, str(request.method))
        # An owner's act is asked about a team, by the service.
        if act and access.OWNER not in act.roles:
            access.require(request.user, act, self.competition)


@extend_schema(parameters=IN_A_COMPETITION)
class People(OfACompetition, mixins.ListModelMixin, viewsets.GenericViewSet):
    queryset = Participant.objects.select_related("user", "team")
    serializer_class = serializers.ParticipantSerializer
    pagination_class = OldestFirst
    lookup_field = "user__username"
    lookup_url_kwarg = "name"
    role: str

    def add(self, name: str) -> Response:
        person = people.user_called(self.competition, name)
        added = people.add(self.request.user, self.competition, person, self.role)
        return Response(self.get_serializer(added).data, status=201)

    @extend_schema(parameters=[OpenApiParameter("name", str, "path")])
    def destroy(self, request: Request, competition: str, name: str) -> Response:
        """Take them out, or leave. A team keeps its bots, and marks stay."""
        if name.lower() != str(request.user).lower():
            access.require(request.user, Act.HOST, self.competition)
        people.remove(request.user, people.find(self.competition, name))
        return Response(status=204)


class Hosts(People):
    role: str = Participant.Role.HOST
    acts = {"list": Act.SEE_MEMBERS, "create": Act.HOST, "destroy": Act.JOIN}

    def filter_queryset(self, queryset: Any) -> QuerySet:
        return queryset.present().filter(competition=self.competition, role=self.role)

    @extend_schema(
        request=serializers.NamedUserSerializer, responses={201: serializers.ParticipantSerializer}
    )
    def create(self, request: Request, competition: str) -> Response:
        """One who has another role here takes this one instead."""
        return self.add(valid(serializers.NamedUserSerializer(data=request.data))["user"])


class Assistants(Hosts):
    role = Participant.Role.ASSISTANT


class Members(People):
    role = Participant.Role.MEMBER
    acts = {"list": Act.SEE_MEMBERS, "create": Act.JOIN, "destroy": Act.JOIN}

    def find_competition(self, request: Request) -> Competition:
        """Its code opens a private one."""
        if self.action == "create" and isinstance(request.data, dict):
            opened = people.with_code(str(request.data.get("code")))
            if opened and opened.slug.lower() == self.kwargs["competition"].lower():
                return opened
        return super().find_competition(request)

    def get_serializer_class(self) -> type[Serializer]:
        competition = getattr(self, "competition", None)
        is_staff = not competition or access.may(self.request.user, Act.OVERSEE, competition)
        return serializers.MemberSerializer if is_staff else serializers.ParticipantSerializer

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        return queryset & people.shown_to(self.request.user, self.competition)

    @extend_schema(
        request=serializers.JoinSerializer, responses={201: serializers.ParticipantSerializer}
    )
    def create(self, request: Request, competition: str) -> Response:
        """Join, with the `code` if it takes one. A host adds a `user`."""
        given = valid(serializers.JoinSerializer(data=request.data))
        if "user" in given:
            access.require(request.user, Act.HOST, self.competition)
            return self.add(given["user"])
        joined = people.join(user_of(request), self.competition, given.get("code", ""))
        return Response(self.get_serializer(joined).data, status=201)


@extend_schema(parameters=IN_A_COMPETITION)
class Teams(OfACompetition, viewsets.ReadOnlyModelViewSet):
    queryset = Team.objects.all()
    serializer_class = serializers.TeamSerializer
    pagination_class = OldestFirst
    lookup_value_regex = "[0-9]{1,18}"
    acts = {
        **dict.fromkeys(["create", "join", "leave"], Act.CHOOSE_TEAM),
        "partial_update": Act.CHANGE_TEAM,
    }

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        among: Any = self.competition.teams.competing()
        if not self.detail:
            among = teams.listed(self.competition)
        invited = Prefetch("invited", Participant.objects.select_related("user"))
        return among.with_members().prefetch_related(invited)

    def _shown(self, team: Team, status: int = 200) -> Response:
        # The caller may have just joined it.
        user_of(self.request).forget_places()
        return Response(self.get_serializer(self.competition.teams.get(pk=team.pk)).data, status)

    @extend_schema(
        request=serializers.TeamChangeSerializer, responses={201: serializers.TeamSerializer}
    )
    def create(self, request: Request, competition: str) -> Response:
        """A member only invites those who would leave a team, or a bot, behind."""
        given = valid(serializers.TeamChangeSerializer(data=request.data))
        return self._shown(teams.form(request.user, self.competition, **given), 201)

    @extend_schema(request=serializers.TeamChangeSerializer)
    def partial_update(self, request: Request, **kwargs: Any) -> Response:
        """Rename it, or say who is in it."""
        team = self.get_object()
        changes = valid(serializers.TeamChangeSerializer(data=request.data, partial=True))
        return self._shown(teams.change(request.user, team, **changes))

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def join(self, request: Request, **kwargs: Any) -> Response:
        """Take up its invitation."""
        teams.accept(request.user, team := self.get_object())
        return self._shown(team)

    @extend_schema(request=None, responses={204: None})
    @action(["post"], detail=True)
    def leave(self, request: Request, **kwargs: Any) -> Response:
        """For a team of one. This team keeps its bots."""
        teams.leave(request.user, self.get_object())
        return Response(status=204)


@extend_schema(parameters=IN_A_COMPETITION)
class Log(OfACompetition, mixins.ListModelMixin, viewsets.GenericViewSet):
    """What the staff did, the latest first."""

    queryset = LogLine.objects.select_related("user")
    serializer_class = serializers.LogLineSerializer
    acts = {"list": Act.OVERSEE}

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        return queryset.filter(competition=self.competition)


class Roster(OfACompetition):
    acts = {"POST": Act.HOST}

    @extend_schema(
        request={"multipart/form-data": serializers.RosterSerializer},
        responses=serializers.RosterPlanSerializer,
    )
    def post(self, request: Request, competition: str) -> Response:
        """Bring the members into line with a CSV. Loading it again changes only the difference."""
        given = valid(serializers.RosterSerializer(data=request.data))
        with blaming("file"):
            sheet = roster_file.read(given.pop("file").read())
        asked = (request.user, self.competition, sheet.people)
        if is_preview := given.pop("preview"):
            plan = roster.plan(*asked, keep_others=given["keep_others"])
        else:
            plan = roster.load(*asked, **given)
        answer = {"applied": not is_preview, "plan": plan, "sheet": sheet}
        return Response(serializers.RosterPlanSerializer(answer).data)


class Links(OfACompetition):
    acts = dict.fromkeys(["GET", "HEAD"], Act.HOST)

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, competition: str) -> StreamingHttpResponse:
        """For each newcomer who has not used it, the link by which to set a password."""
        rows = newcomers.links(request.user, self.competition)
        return streamed_csv(f"{self.competition}-links.csv", newcomers.LINK_COLUMNS, rows)


class MailLinks(OfACompetition):
    acts = {"POST": Act.HOST}

    @extend_schema(request=None, responses=inline_serializer("Mailed", {"due": IntegerField()}))
    def post(self, request: Request, competition: str) -> Response:
        """Email those links again."""
        return Response({"due": newcomers.mail_again(request.user, self.competition)})


router = routers.SimpleRouter()
router.register("competitions", Competitions)
router.register(f"{WITHIN}/hosts", Hosts, "host")
router.register(f"{WITHIN}/assistants", Assistants, "assistant")
router.register(f"{WITHIN}/members", Members, "member")
router.register(f"{WITHIN}/teams", Teams)
router.register(f"{WITHIN}/log", Log)
urlpatterns = [
    *router.urls,
    path("competitions/<str:competition>/roster/", Roster.as_view()),
    path("competitions/<str:competition>/links.csv", Links.as_view()),
    path("competitions/<str:competition>/mail-links/", MailLinks.as_view()),
]
