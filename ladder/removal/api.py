from typing import Any

from django.db import transaction
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import routers, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from ladder.access import Act
from ladder.accounts import passwords
from ladder.accounts.api import user_of
from ladder.api.bodies import valid
from ladder.bots import api
from ladder.bots.serializers import BotChangeSerializer, BotSerializer
from ladder.bots.services import describe, open_to_challenges, open_to_people
from ladder.competitions.api import OfACompetition
from ladder.matches.serializers import VersionWithProgressSerializer
from ladder.removal import bots, competitions, people, versions


class Bots(api.Bots):
    acts = api.Bots.acts | {"partial_update": Act.CHANGE_BOT, "destroy": Act.REMOVE}

    @extend_schema(request=BotChangeSerializer)
    def partial_update(self, request: Request, name: str) -> Response:
        """Change its name, its description, or whom it is open to."""
        bot = self.get_object()
        changes = valid(BotChangeSerializer(bot, data=request.data, partial=True))
        with transaction.atomic():
            if "name" in changes:
                bot = bots.rename(request.user, bot, changes["name"])
            describe(request.user, bot, changes.get("description", bot.description))
            open_to_challenges(
                request.user, bot, changes.get("open_to_challenges", bot.open_to_challenges)
            )
            open_to_people(request.user, bot, changes.get("open_to_people", bot.open_to_people))
        return Response(BotSerializer(bot).data)

    def destroy(self, request: Request, name: str) -> Response:
        """Delete it for good, with its sources and logs. Its results stay."""
        bots.delete(request.user, self.get_object())
        return Response(status=204)


class Versions(api.Versions):
    serializer_class = VersionWithProgressSerializer
    acts = api.Versions.acts | {"destroy": Act.REMOVE}

    def destroy(self, request: Request, **kwargs: Any) -> Response:
        """Remove its source, which frees that much of the quota."""
        versions.remove(request.user, self.get_object())
        return Response(status=204)


class PasswordSerializer(serializers.Serializer):
    password = serializers.CharField(max_length=passwords.LONGEST, trim_whitespace=False)


class EraseMe(APIView):
    acts = {"POST": Act.USE_ACCOUNT}

    @extend_schema(request=PasswordSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Erase yourself and your bots, for good."""
        given = valid(PasswordSerializer(data=request.data))
        people.erase_self(user_of(request), given["password"], request._request)
        return Response(status=204)


class EraseUser(APIView):
    acts = {"DELETE": Act.MANAGE_USERS}

    @extend_schema(responses={204: None})
    def delete(self, request: Request, name: str) -> Response:
        """Erase a person and their bots, for good."""
        people.erase(request.user, people.find(name))
        return Response(status=204)


class ConfirmationSerializer(serializers.Serializer):
    slug = serializers.CharField(max_length=100, help_text="The competition's, once more.")


class EraseCompetition(OfACompetition):
    acts = {"POST": Act.PUT_AWAY}

    @extend_schema(request=ConfirmationSerializer, responses={204: None})
    def post(self, request: Request, competition: str) -> Response:
        """Erase a finished competition and all that is in it, for good."""
        typed = valid(ConfirmationSerializer(data=request.data))["slug"]
        competitions.erase(request.user, self.competition, typed)
        return Response(status=204)


router = routers.SimpleRouter()
router.register("bots", Bots)
router.register(r"bots/(?P<name>[^/.]+)/versions", Versions)
urlpatterns = [
    path("me/erase/", EraseMe.as_view()),
    path("users/<str:name>/", EraseUser.as_view()),
    path("competitions/<str:competition>/erase/", EraseCompetition.as_view()),
    *router.urls,
]
