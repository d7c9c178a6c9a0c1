from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import routers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from ladder.access import Act
from ladder.accounts.api import user_of
from ladder.api.bodies import valid
from ladder.api.views import Visible
from ladder.matches import challenges, disclosure, services
from ladder.matches.filter_api import FilteredPages
from ladder.matches.models import Match
from ladder.matches.serializers import (
    ChallengeSerializer,
    LiveSerializer,
    LogSerializer,
    MatchDetailSerializer,
    MatchSerializer,
)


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
        mark = f"-{match.annulled}" if match.annulled else ""
        return FileResponse(
            disclosure.replay_file(request.user, match).open(),
            as_attachment=True,
            filename=f"match-{match.pk}{mark}.jsonl.gz",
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


router = routers.SimpleRouter()
router.register("matches", Matches)
urlpatterns = router.urls
