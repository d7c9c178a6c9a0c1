from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from ladder.bots.models import Bot
from ladder.ladders import rulings
from ladder.ladders.models import Ladder
from ladder.matches import disclosure, services
from ladder.matches.dispatch import why_waiting
from ladder.matches.models import Match
from ladder.tournaments import services as tournaments
from ladder.tournaments.models import Fixture
from ladder.web.forms.bots import ChallengeForm
from ladder.web.forms.contests import ReasonForm
from ladder.web.forms.matches import MatchFilterForm
from ladder.web.match_pages import match_page
from ladder.web.standalone import board_for
from ladder.web.views.common import (
    is_poll,
    organisers_only,
    posted,
    refusal_as_message,
    refusal_on,
    user_of,
    valid,
)
from ladder.web.views.games import require_game

MATCHES_A_PAGE = 30
NAMES_SUGGESTED = 500


def matches(request: HttpRequest) -> HttpResponse:
    form = MatchFilterForm(request.GET)
    page = match_page(MATCHES_A_PAGE, **form.filters()) if form.is_valid() else None
    return render(request, "matches/list.html", {"form": form, "page": page})


def match(request: HttpRequest, match_id: int) -> HttpResponse:
    match = get_object_or_404(Match.objects.with_seats(), pk=match_id)
    # A waiting page polls. There is something to watch now, and the viewer needs a fresh page.
    watchable = match.status != Match.Status.QUEUED and not match.withheld
    if watchable and is_poll(request):
        return HttpResponseClientRefresh()
    lines = {line.seat: line for line in match.ledger.all()}
    seats = sorted(match.seats.all(), key=lambda seat: seat.place or 0)
    context = {
        "match": match,
        "seats": [(seat, lines.get(seat.number)) for seat in seats],
        "rated": bool(lines),
        "has_logs": any(seat.bot.is_managed_by(request.user) for seat in seats),
        "waiting_for": why_waiting(match, timezone.now()),
        "board": board_for(match.game),
        "void": any(line.void for line in lines.values()),
        "ruling": match.rulings.select_related("organiser").first(),
        "fixture": Fixture.objects.select_related("table__round").filter(match=match).first(),
    }
    return render(request, "matches/match.html", context)


@login_required
def logs(request: HttpRequest, match_id: int) -> HttpResponse:
    match = get_object_or_404(Match.objects.with_seats(), pk=match_id)
    context = {"match": match, "logs": disclosure.logs_for(request.user, match)}
    return render(request, "matches/logs.html", context)


@login_required
def challenge(request: HttpRequest, game_id: str) -> HttpResponse:
    require_game(game_id)
    first = request.GET.get("bot") or f"{game_id}-random"
    initial = {"seat0": first, "seat1": f"{game_id}-greedy"}
    form = ChallengeForm(game_id, posted(request), initial=initial)
    if form.is_valid():
        with refusal_on(form):
            options = form.cleaned_data["options"]
            match = services.challenge(user_of(request), game_id, form.bots(), options)
            return redirect("match", match.pk)
    able = Bot.objects.filter(game=game_id).exclude(active_version=None).order_by("pk")
    names = able.values_list("name", flat=True)[:NAMES_SUGGESTED]
    context = {"form": form, "game": game_id, "names": names}
    return render(request, "matches/challenge.html", context)


@require_POST
@organisers_only
def cancel(request: HttpRequest, match_id: int) -> HttpResponse:
    with refusal_as_message(request):
        services.cancel(get_object_or_404(Match, pk=match_id))
        messages.success(request, f"Match {match_id} is cancelled.")
    return redirect("match", match_id)


@require_POST
@organisers_only
def void(request: HttpRequest, match_id: int) -> HttpResponse:
    match = get_object_or_404(Match, pk=match_id)
    ladder = get_object_or_404(Ladder, slug=match.contest)
    with refusal_as_message(request):
        reason = valid(ReasonForm(request.POST))["reason"]
        rulings.void_match(ladder, match, reason, user_of(request))
        messages.success(request, "The ratings now stand as if it had not been played.")
    return redirect("match", match_id)


@require_POST
@organisers_only
def play_again(request: HttpRequest, match_id: int) -> HttpResponse:
    fixture = get_object_or_404(Fixture, match=match_id)
    with refusal_as_message(request):
        again = tournaments.play_again(fixture.table.round.tournament, match_id)
        messages.success(request, f"This match takes the place of match {match_id}.")
        return redirect("match", again.pk)
    return redirect("match", match_id)
