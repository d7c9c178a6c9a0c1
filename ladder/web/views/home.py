from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ladder.matches.models import Match
from ladder.tournaments.models import Tournament
from ladder.web.match_pages import match_page
from ladder.web.views.ladders import LADDERS, with_leaders
from ladder.web.views.tournaments import TOURNAMENTS


def home(request: HttpRequest) -> HttpResponse:
    coming = TOURNAMENTS.visible_to(request.user).exclude(status__in=Tournament.OVER)
    context = {
        "ladders": with_leaders(LADDERS.visible_to(request.user)[:6]),
        "live": match_page(request.user, 4, status=Match.Status.RUNNING).matches,
        "recent": match_page(request.user, 6, status=Match.Status.FINISHED).matches,
        "tournaments": coming.order_by("starts_at")[:4],
    }
    return render(request, "home.html", context)
