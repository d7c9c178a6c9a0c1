from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ladder.ladders.models import Ladder
from ladder.matches.models import Match
from ladder.tournaments.models import Tournament
from ladder.web.match_pages import match_page
from ladder.web.views.ladders import with_leaders
from ladder.web.views.tournaments import OVER


def home(request: HttpRequest) -> HttpResponse:
    context = {
        "ladders": with_leaders(Ladder.objects.order_by("pk").prefetch_related("seasons")[:6]),
        "live": match_page(4, status=Match.Status.RUNNING).matches,
        "recent": match_page(6, status=Match.Status.FINISHED).matches,
        "tournaments": Tournament.objects.exclude(status__in=OVER).order_by("starts_at")[:4],
    }
    return render(request, "home.html", context)
