"""The API's account of what a bot can be written for: the games, and this site's languages."""

from functools import cache
from typing import Any

import msgspec
from django.conf import settings
from django.http import Http404
from django.urls import path
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from engines import Game, SetupError, game_ids, get_game
from ladder.api.bodies import valid
from ladder.api.paging import whole_list
from ladder.bots import fleet


class GameSerializer(serializers.Serializer):
    id = serializers.CharField()
    title = serializers.CharField()
    summary = serializers.CharField()
    players = serializers.ListField(child=serializers.IntegerField())
    rules_version = serializers.IntegerField(help_text="The newest, unless another was asked for.")
    rules_versions = serializers.ListField(child=serializers.IntegerField())
    options = serializers.DictField(help_text="Each option's default.")


class GameDetailSerializer(GameSerializer):
    components = serializers.DictField()
    schemas = serializers.DictField(
        help_text="JSON Schemas of `options`, `components`, `view`, `move` and `event`."
    )


class GameQuerySerializer(serializers.Serializer):
    rules_version = serializers.IntegerField(required=False, help_text="By default, the newest.")


class SiteSerializer(serializers.Serializer):
    gateway = serializers.CharField(help_text="The address that remote bots dial.")
    languages = serializers.DictField(child=serializers.CharField(), help_text="With versions.")
    packages = serializers.DictField(
        child=serializers.CharField(), help_text="What hosted Python bots may import."
    )
    builders = serializers.ListField(
        child=serializers.CharField(), help_text="What projects can be built with."
    )
    uploads_refused = serializers.CharField(help_text="Why; empty while uploads are taken.")
    quotas = serializers.DictField(child=serializers.IntegerField())


@cache
def _facts(game: Game) -> dict[str, Any]:
    return {
        "id": game.id,
        "title": game.title,
        "summary": game.summary,
        "players": list(game.player_counts),
        "rules_version": game.rules_version,
        "rules_versions": game.rules_versions,
        "options": msgspec.to_builtins(game.parse_options({})),
        "components": msgspec.to_builtins(game.components),
        "schemas": game.schemas(),
    }


@extend_schema(
    operation_id="games_list",
    responses=inline_serializer(
        "GameList",
        {
            "next": serializers.URLField(allow_null=True),
            "previous": serializers.URLField(allow_null=True),
            "results": GameSerializer(many=True),
        },
    ),
)
@api_view()
def games(request: Request) -> Response:
    return whole_list(GameSerializer, [_facts(get_game(game_id)) for game_id in game_ids()])


@extend_schema(parameters=[GameQuerySerializer], responses=GameDetailSerializer)
@api_view()
def game(request: Request, id: str) -> Response:
    asked = valid(GameQuerySerializer(data=request.query_params))
    try:
        return Response(_facts(get_game(id, **asked)))
    except SetupError as error:
        raise Http404(str(error)) from None


@extend_schema(responses=SiteSerializer)
@api_view()
def site(request: Request) -> Response:
    hosting = fleet.hosting()
    return Response(
        {
            "gateway": settings.GATEWAY_ADDRESS,
            "languages": hosting.languages,
            "packages": hosting.packages,
            "builders": sorted(hosting.builders),
            "uploads_refused": hosting.problem,
            "quotas": {
                "bots": settings.BOTS_PER_OWNER,
                "upload_mb": settings.UPLOAD_MB,
                "uploads_per_hour": settings.UPLOADS_PER_HOUR,
                "stored_mb": settings.STORED_MB_PER_OWNER,
                "challenges_per_hour": settings.CHALLENGES_PER_HOUR,
                "comparison_games_per_day": settings.COMPARISON_GAMES_PER_DAY,
            },
        }
    )


urlpatterns = [path("games/", games), path("games/<str:id>/", game), path("site/", site)]
