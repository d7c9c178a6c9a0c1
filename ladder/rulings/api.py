from contextlib import suppress
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, routers, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import ParseError, UnsupportedMediaType
from rest_framework.request import Request
from rest_framework.response import Response

from ladder import access
from ladder.access import Act
from ladder.accounts.api import user_of
from ladder.accounts.models import User
from ladder.api.bodies import valid
from ladder.bots.models import Bot
from ladder.bots.serializers import BotSerializer
from ladder.rulings import benching
from ladder.rulings.models import Ruling
from ladder.rulings.record import NO_REASON
from ladder.rulings.serializers import OptionalReasonSerializer, ReasonSerializer, RulingSerializer


def reason_in(request: Request) -> str:
    return valid(ReasonSerializer(data=request.data))["reason"]


class Rulings(mixins.ListModelMixin, viewsets.GenericViewSet):
    """The rulings of a ladder, a tournament or a bot, the latest first."""

    queryset = Ruling.objects.to_show()
    serializer_class = RulingSerializer
    lookup_value_regex = "[0-9]{1,18}"
    acts = {"reverse": Act.RULE}

    def undo(self, user: User, ruling: Ruling, reason: str) -> None:
        raise NotImplementedError

    @extend_schema(request=ReasonSerializer)
    @action(["post"], detail=True)
    def reverse(self, request: Request, **kwargs: Any) -> Response:
        """Undo the ruling. It stays on record, with your reason."""
        ruling = self.get_object()
        access.require(request.user, Act.RULE, ruling.subject)
        self.undo(user_of(request), ruling, reason_in(request))
        return Response(self.get_serializer(ruling).data)


@extend_schema(parameters=[OpenApiParameter("name", str, "path")])
class BenchRulings(Rulings):
    """The times that an organiser has benched the bot."""

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        bot = Bot.objects.find(self.request.user, self.kwargs["name"])
        return queryset.filter(bot=bot, kind=Ruling.Kind.BENCH)

    def undo(self, user: User, ruling: Ruling, reason: str) -> None:
        benching.reverse(user, ruling, reason)


class Benches(viewsets.GenericViewSet):
    queryset = Bot.objects.all()
    lookup_field = "name"
    acts = {"bench": Act.RULE, "unbench": Act.CHANGE_BOT}

    @extend_schema(request=ReasonSerializer, responses=RulingSerializer)
    @action(["post"], detail=True)
    def bench(self, request: Request, name: str) -> Response:
        """Keep the bot off every ladder, until an organiser brings it back."""
        bot = Bot.objects.find(request.user, name, Act.RULE)
        ruling = benching.bench(user_of(request), bot, reason_in(request))
        return Response(RulingSerializer(ruling).data)

    @extend_schema(request=OptionalReasonSerializer, responses=BotSerializer)
    @action(["post"], detail=True)
    def unbench(self, request: Request, name: str) -> Response:
        """Let the ladders pair it again. Only an organiser lifts an organiser's bench."""
        bot = Bot.objects.find(request.user, name)
        reason = NO_REASON
        # 1.0.0 ignored any body.
        with suppress(ParseError, UnsupportedMediaType):
            if isinstance(request.data, dict) and request.data.get("reason"):
                reason = reason_in(request)
        benching.unbench(user_of(request), bot, reason)
        bot.refresh_from_db()
        return Response(BotSerializer(bot).data)


router = routers.SimpleRouter()
router.register("bots", Benches, basename="bench")
router.register(r"bots/(?P<name>[^/.]+)/rulings", BenchRulings, basename="bot-ruling")
urlpatterns = router.urls
