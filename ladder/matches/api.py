from django.core.exceptions import ValidationError
from django.http import FileResponse, StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import routers
from rest_framework.decorators import action, api_view, throttle_classes
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from ladder.access import Act
from ladder.accounts.api import user_of
from ladder.api.bodies import valid
from ladder.api.views import Visible
from ladder.matches import challenges, disclosure, downloads, services, summary
from ladder.matches.filter_api import FilteredPages, filter_parameters
from ladder.matches.filters import MatchFilters
from ladder.matches.models import Match
from ladder.matches.serializers import (
    ChallengeSerializer,
    LiveSerializer,
    LogSerializer,
    MatchDetailSerializer,
    MatchSerializer,
)
from ladder.matches.summary_serializers import SummarySerializer

A_ZIP = {(200, "application/zip"): OpenApiTypes.BINARY}
BEFORE = OpenApiParameter("before", int, description="Only matches with a lower id.")


class Matches(Visible):
    queryset = Match.objects.with_seats()
    pagination_class = FilteredPages
    lookup_value_regex = "[0-9]{1,18}"
    acts = {"create": Act.CHALLENGE, "logs": Act.INSPECT_BOT, "cancel": Act.CANCEL_MATCH}

    def get_serializer_class(self) -> type[Serializer]:
        return MatchSerializer if self.action == "list" else MatchDetailSerializer

    @extend_schema(request=ChallengeSerializer, responses={201: MatchDetailSerializer})
    def create(self, request: Request) -> Response:
        """Challenge: unrated games among any bots. The answer is the first, with its `series`."""
        given = valid(ChallengeSerializer(data=request.data, context={"request": request}))
        match = challenges.challenge(user_of(request), **given)
        return Response(self.get_serializer(self.get_queryset().get(pk=match.pk)).data, status=201)

    @extend_schema(responses={(200, "application/gzip"): OpenApiTypes.BINARY})
    @action(detail=True)
    def replay(self, request: Request, pk: str) -> FileResponse:
        match = self.get_object()
        return FileResponse(
            disclosure.replay_file(request.user, match).open(),
            as_attachment=True,
            filename=downloads.file_name(match),
            content_type="application/gzip",
        )

    @extend_schema(responses=LiveSerializer)
    @action(detail=True)
    def live(self, request: Request, pk: str) -> Response:
        """The public side of a running match, a second or two behind the play."""
        match = self.get_object()
        position = disclosure.live_position(request.user, match)
        return Response({"status": match.status, "position": position})

    @extend_schema(responses=inline_serializer("Logs", {"seats": LogSerializer(many=True)}))
    @action(detail=True)
    def logs(self, request: Request, pk: str) -> Response:
        """What your bots printed, and why they forfeited."""
        return Response({"seats": disclosure.logs_for(request.user, self.get_object())})

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def cancel(self, request: Request, pk: str) -> Response:
        services.cancel(request.user, self.get_object())
        return Response(self.get_serializer(self.get_object()).data)


@extend_schema(
    operation_id="matches_zip", parameters=[*filter_parameters(), BEFORE], responses=A_ZIP
)
@api_view()
@throttle_classes([downloads.Throttle])
def matches_zip(request: Request) -> StreamingHttpResponse:
    """The replays of the matches that fit, newest first, with an index."""
    return downloads.response(request, request.query_params, "matches")


@extend_schema(parameters=filter_parameters(), responses=SummarySerializer)
@api_view()
def matches_summary(request: Request) -> Response:
    """How the first `bot` did in the latest of the matches that fit, and how it scored."""
    filters = MatchFilters(request.query_params, request.user)
    filters.require_valid()
    if "bot" not in filters.given():
        raise ValidationError({"bot": "Name the bot that this is about."})
    found = summary.summarise(request.user, filters.search) if filters.search else summary.Summary()
    return Response(SummarySerializer(vars(found) | {"warnings": filters.warnings}).data)


router = routers.SimpleRouter()
router.register("matches", Matches)
urlpatterns = [
    *router.urls,
    path("matches.zip", matches_zip),
    path("matches/summary/", matches_summary),
]
