from typing import Any

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import mixins, routers, viewsets
from rest_framework.decorators import action
from rest_framework.fields import IntegerField
from rest_framework.request import Request
from rest_framework.response import Response

from ladder import access
from ladder.access import Act
from ladder.accounts.api import user_of
from ladder.api.bodies import valid
from ladder.api.paging import OldestFirst, whole_list
from ladder.competitions import people, teams
from ladder.competitions.api import IN_A_COMPETITION, WITHIN, OfACompetition
from ladder.matches import extensions
from ladder.matches.models import Extension
from ladder.matches.serializers import ExtensionSerializer
from ladder.milestones import marks, rulings, scoring, selection, serializers, services
from ladder.milestones.models import Milestone, Override, Run

IN_A_MILESTONE = [*IN_A_COMPETITION, OpenApiParameter("slug", str, "path")]
PLAYED_AGAIN = inline_serializer(
    "PlayedAgain", {"matches": IntegerField(required=False), "teams": IntegerField(required=False)}
)


class OfAMilestone(OfACompetition, viewsets.GenericViewSet):
    def milestone(self) -> Milestone:
        return services.find(self.request.user, self.competition, self.kwargs["slug"])


@extend_schema(parameters=IN_A_COMPETITION)
class Milestones(OfAMilestone, viewsets.ReadOnlyModelViewSet):
    queryset = Milestone.objects.all()
    serializer_class = serializers.MilestoneSerializer
    pagination_class = OldestFirst
    lookup_field = "slug"
    acts = {
        **dict.fromkeys(["create", "partial_update", "destroy", "release", "hold"], Act.HOST),
        **dict.fromkeys(["hand_in", "practice"], Act.HAND_IN),
        "submission": Act.READ_MARKS,
        "marks": Act.OVERSEE,
        "play_again": Act.PLAY_AGAIN,
    }

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        return queryset.filter(competition=self.competition)

    def get_object(self) -> Milestone:
        return self.milestone()

    def _fields(self, form: Any) -> dict[str, Any]:
        given = dict(valid(form))
        if "opponents" in given:
            given["opponents"] = services.opponents_called(self.competition, given["opponents"])
        return given

    def create(self, request: Request, competition: str) -> Response:
        """Its opponents' active versions are pinned."""
        given = self._fields(self.get_serializer(data=request.data))
        made = services.create(request.user, self.competition, **given)
        return Response(self.get_serializer(made).data, status=201)

    def partial_update(self, request: Request, **kwargs: Any) -> Response:
        """Once a team has been played, its deadline, opponents and terms stand."""
        found = self.milestone()
        changes = self._fields(self.get_serializer(found, data=request.data, partial=True))
        return Response(self.get_serializer(services.change(request.user, found, **changes)).data)

    def destroy(self, request: Request, **kwargs: Any) -> Response:
        """Only until a team has been played."""
        services.delete(request.user, self.milestone())
        return Response(status=204)

    @extend_schema(responses=serializers.SubmissionSerializer)
    @action(detail=True)
    def submission(self, request: Request, **kwargs: Any) -> Response:
        """Your team's deadline, and the version that is played for it."""
        milestone = self.milestone()
        chosen = selection.of_team(milestone, people.own_team(request.user, self.competition))
        context = {"mark": marks.own_mark(request.user, milestone)}
        return Response(serializers.SubmissionSerializer(chosen, context=context).data)

    def _chosen(self) -> tuple[Any, ...]:
        request, milestone = self.request, self.milestone()
        team = people.own_team(request.user, self.competition)
        form = serializers.ChosenVersionSerializer(data=request.data, context={"request": request})
        return request.user, milestone, team, valid(form)["version"]

    @extend_schema(
        request=serializers.ChosenVersionSerializer, responses=serializers.SubmissionSerializer
    )
    @action(["post"], detail=True, url_path="hand-in")
    def hand_in(self, request: Request, **kwargs: Any) -> Response:
        """Have this version played, whatever you upload later."""
        services.hand_in(*self._chosen())
        return self.submission(request)

    @extend_schema(
        request=serializers.ChosenVersionSerializer, responses={201: serializers.RunSerializer}
    )
    @action(["post"], detail=True)
    def practice(self, request: Request, **kwargs: Any) -> Response:
        """Play the opponents on other deals."""
        run = services.practise(*self._chosen())
        return Response(serializers.RunSerializer(marks.of_run(run.milestone, run)).data, 201)

    @extend_schema(responses=serializers.MarkSerializer(many=True), filters=False)
    @action(detail=True)
    def marks(self, request: Request, **kwargs: Any) -> Response:
        """Each team's."""
        milestone = self.milestone()
        page: Any = self.paginate_queryset(marks.teams_in(milestone))
        shown = serializers.MarkSerializer(marks.of_teams(milestone, page), many=True)
        return self.get_paginated_response(shown.data)

    @extend_schema(request=serializers.PlayAgainSerializer, responses={201: PLAYED_AGAIN})
    @action(["post"], detail=True, url_path="play-again")
    def play_again(self, request: Request, **kwargs: Any) -> Response:
        """The newest run counts, and the earlier ones stay on record."""
        asker = request.user, self.milestone()
        given = valid(serializers.PlayAgainSerializer(data=request.data))
        if "match" in given:
            rulings.play_match_again(*asker, given["match"], given["reason"])
            return Response({"matches": 1}, status=201)
        if given.get("missing"):
            return Response({"matches": rulings.play_missing_again(*asker, given["reason"])}, 201)
        if "team" in given:
            team = teams.called(self.competition, given["team"])
            rulings.play_team_again(*asker, team, given["reason"])
            return Response({"teams": 1}, status=201)
        how = {name: given[name] for name in ("fresh_deals", "new_opponents")}
        return Response({"teams": rulings.play_all_again(*asker, given["reason"], **how)}, 201)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def release(self, request: Request, **kwargs: Any) -> Response:
        """Show each team its mark."""
        rulings.release(request.user, self.milestone())
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def hold(self, request: Request, **kwargs: Any) -> Response:
        """Hide the marks again."""
        rulings.release(request.user, self.milestone(), released=False)
        return self.retrieve(request)


@extend_schema(parameters=IN_A_MILESTONE)
class Extensions(OfAMilestone, mixins.ListModelMixin):
    queryset = Extension.objects.select_related("team")
    serializer_class = ExtensionSerializer
    acts = {"list": Act.OVERSEE, "create": Act.HOST}

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        return queryset & extensions.in_force(self.milestone())

    def create(self, request: Request, **kwargs: Any) -> Response:
        """A team that has been played is played again, with its choice by the new deadline."""
        milestone, given = self.milestone(), valid(self.get_serializer(data=request.data))
        granted = services.extend(request.user, milestone, **given)
        return Response(self.get_serializer(granted).data, status=201)


@extend_schema(parameters=IN_A_MILESTONE)
class Overrides(OfAMilestone, mixins.ListModelMixin):
    queryset = Override.objects.select_related("team", "person__user", "made_by")
    serializer_class = serializers.OverrideSerializer
    acts = {"list": Act.OVERSEE, "create": Act.HOST}

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        return queryset.filter(milestone=self.milestone())

    def create(self, request: Request, **kwargs: Any) -> Response:
        """Set the points of a `team` or of a `user`."""
        milestone, given = self.milestone(), valid(self.get_serializer(data=request.data))
        whose = rulings.whose_mark(self.competition, given.get("team"), given.get("person"))
        made = rulings.override(
            user_of(request), milestone, whose, given["points"], given["reason"]
        )
        return Response(self.get_serializer(made).data, status=201)


@extend_schema(parameters=IN_A_MILESTONE)
class Runs(OfAMilestone):
    queryset = Run.objects.all()
    serializer_class = serializers.RunDetailSerializer
    lookup_value_regex = "[0-9]{1,18}"
    acts = dict.fromkeys(["list", "retrieve"], Act.READ_MARKS)

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        access.require(self.request.user, Act.SEE_MEMBERS, self.competition)
        return marks.runs_for(self.request.user, self.milestone())

    @extend_schema(
        responses=serializers.RunSerializer(many=True),
        parameters=[OpenApiParameter("team", str, description="Its name, or a member's.")],
    )
    def list(self, request: Request, **kwargs: Any) -> Response:
        """Your team's; for the staff, everyone's. Graded ones show once they are released."""
        runs, milestone = self.filter_queryset(self.get_queryset()), self.milestone()
        if (team := request.query_params.get("team")) and access.may(
            request.user, Act.OVERSEE, milestone
        ):
            runs = runs.filter(team=teams.called(self.competition, team))
        shown = [marks.of_run(milestone, run) for run in self.paginate_queryset(runs) or []]
        return self.get_paginated_response(serializers.RunSerializer(shown, many=True).data)

    def retrieve(self, request: Request, **kwargs: Any) -> Response:
        run = self.get_object()
        return Response(self.get_serializer(marks.of_run(self.milestone(), run)).data)


class Odds(OfACompetition):
    @extend_schema(
        parameters=[serializers.OddsQuerySerializer],
        responses=inline_serializer(
            "OddsTable", {"results": serializers.OddsSerializer(many=True)}
        ),
    )
    def get(self, request: Request, competition: str) -> Response:
        """For choosing the number of games: how often a bot near each `rate` reaches it."""
        asked = valid(serializers.OddsQuerySerializer(data=request.query_params))
        table = scoring.odds(asked["games"], [float(rate) for rate in asked["rate"]])
        return whole_list(serializers.OddsSerializer, table)


OF_ONE = rf"{WITHIN}/milestones/(?P<slug>[^/.]+)"
router = routers.SimpleRouter()
router.register(f"{WITHIN}/milestones", Milestones)
router.register(f"{OF_ONE}/extensions", Extensions, "milestone-extension")
router.register(f"{OF_ONE}/overrides", Overrides)
router.register(f"{OF_ONE}/runs", Runs)
urlpatterns = [*router.urls, path("competitions/<str:competition>/odds/", Odds.as_view())]
