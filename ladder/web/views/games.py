import json
from functools import cache

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from engines import game_ids, get_game
from engines.registry import why_missing
from ladder.ladders.models import Ladder
from ladder.web.rules import rules_of


def require_game(game_id: str) -> None:
    if game_id not in game_ids():
        raise Http404


def games(request: HttpRequest) -> HttpResponse:
    return render(request, "games/list.html", {"games": [get_game(id) for id in game_ids()]})


def game(request: HttpRequest, game_id: str) -> HttpResponse:
    if missing := why_missing(game_id):
        return render(request, "games/missing.html", {"why": missing}, status=404)
    context = {
        "game": get_game(game_id),
        "rules": rules_of(game_id),
        "schemas": _schemas(game_id),
        "ladders": Ladder.objects.visible_to(request.user).filter(game=game_id).order_by("pk")[:10],
    }
    return render(request, "games/game.html", context)


@cache
def _schemas(game_id: str) -> list[tuple[str, str]]:
    schemas = get_game(game_id).schemas()
    return [(name, json.dumps(schemas[name], indent=2, ensure_ascii=False)) for name in schemas]
