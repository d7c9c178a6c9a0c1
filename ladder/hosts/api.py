from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from ladder.access import Act
from ladder.accounts.api import user_of
from ladder.api.bodies import valid
from ladder.api.downloads import attachment
from ladder.api.paging import OldestFirst
from ladder.api.spreadsheets import streamed_csv
from ladder.competitions import names
from ladder.competitions.api import OfACompetition
from ladder.competitions.models import Participant
from ladder.competitions.serializers import CompetitionSerializer, MemberSerializer
from ladder.hosts import export, lifecycle, overview, sheet
from ladder.milestones import services as milestones
from ladder.tournaments.models import Tournament

TO_READ = dict.fromkeys(["GET", "HEAD"], Act.OVERSEE)


class ProgressSerializer(MemberSerializer):
    not_joined = serializers.BooleanField(
        help_text="A roster made their account, and it is unused."
    )
    latest_bot = serializers.CharField(allow_null=True, help_text="Of their team's latest version.")
    latest_number = serializers.IntegerField(allow_null=True)
    latest_status = serializers.CharField(allow_null=True)
    latest_cause = serializers.CharField(allow_null=True)

    class Meta(MemberSerializer.Meta):
        fields = [
            *MemberSerializer.Meta.fields,
            *("not_joined", "welcome_mail"),
            *("latest_bot", "latest_number", "latest_status", "latest_cause"),
        ]


class ConcernSerializer(serializers.Serializer):
    concern = serializers.ChoiceField(list(overview.CONCERNS), required=False)


@extend_schema(parameters=[ConcernSerializer])
class Overview(OfACompetition, generics.ListAPIView):
    """The members, or those who have not joined, have not submitted or are failing validation."""

    queryset = Participant.objects.all()
    serializer_class = ProgressSerializer
    pagination_class = OldestFirst
    acts = TO_READ

    def filter_queryset(self, queryset: Any) -> Any:
        query = ConcernSerializer(data=self.request.query_params)
        query.is_valid(raise_exception=True)
        return overview.members(self.request.user, self.competition, **query.validated_data)


class Marks(OfACompetition):
    acts = TO_READ

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, competition: str) -> StreamingHttpResponse:
        """A row for each person, whether or not the results are released."""
        header, rows = sheet.sheet(request.user, self.competition)
        return streamed_csv(f"{self.competition}-marks.csv", header, rows)


class WhichSourcesSerializer(serializers.Serializer):
    milestone = serializers.CharField(required=False, max_length=200)
    tournament = serializers.CharField(required=False, max_length=200)

    def validate(self, given: dict[str, str]) -> dict[str, str]:
        if len(given) > 1:
            raise serializers.ValidationError("Name a milestone or a tournament, and not both.")
        return given


class Export(OfACompetition):
    acts = TO_READ

    @extend_schema(
        parameters=[WhichSourcesSerializer],
        responses={(200, "application/zip"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, competition: str) -> StreamingHttpResponse:
        """Every team's graded source, a folder each. By default, what each had graded last."""
        asked = valid(WhichSourcesSerializer(data=request.query_params))
        contest: Any = None
        if "milestone" in asked:
            contest = milestones.find(request.user, self.competition, asked["milestone"])
        elif "tournament" in asked:
            slug = names.joined(names.own_part(asked["tournament"]), self.competition)
            contest = Tournament.objects.find(request.user, slug)
        return StreamingHttpResponse(
            export.sources(request.user, self.competition, contest),
            "application/zip",
            headers=attachment(f"{contest or self.competition}-sources.zip"),
        )


class Archive(OfACompetition):
    acts = dict.fromkeys(["POST", "DELETE"], Act.PUT_AWAY)

    @extend_schema(request=None, responses=CompetitionSerializer)
    def post(self, request: Request, competition: str) -> Response:
        """Once it has finished. All can still be read, and nothing changed."""
        archived = lifecycle.archive(request.user, self.competition)
        return Response(CompetitionSerializer(archived, context={"request": request}).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, competition: str) -> Response:
        """Take it out of the archive."""
        lifecycle.reopen(request.user, self.competition)
        return Response(status=204)


class CopySerializer(serializers.Serializer):
    slug = serializers.CharField(max_length=names.LONGEST_COMPETITION)
    title = serializers.CharField(max_length=120, required=False, allow_blank=True)
    days_later = serializers.IntegerField(
        min_value=0, max_value=lifecycle.MOST_DAYS, help_text="364 keeps the days of the week."
    )


class Copy(OfACompetition):
    acts = {"POST": Act.PUT_AWAY}

    @extend_schema(request=CopySerializer, responses={201: CompetitionSerializer})
    def post(self, request: Request, competition: str) -> Response:
        """For next term: its settings, staff, reference bots and contests, with new deals."""
        given = valid(CopySerializer(data=request.data))
        made = lifecycle.copy(user_of(request), self.competition, **given)
        return Response(CompetitionSerializer(made, context={"request": request}).data, status=201)


ROUTES = {
    "overview/": Overview,
    "marks.csv": Marks,
    "export.zip": Export,
    "archive/": Archive,
    "copy/": Copy,
}
urlpatterns = [
    path(f"competitions/<str:competition>/{route}", view.as_view())
    for route, view in ROUTES.items()
]
