from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRefresh

from engines import get_game
from engines.house import usual_rival
from ladder import access
from ladder.access import Act
from ladder.bots.models import Bot
from ladder.matches import challenges, disclosure, services, waiting
from ladder.matches.models import Match
from ladder.milestones import rulings as on_milestones
from ladder.milestones.models import Game
from ladder.rulings.models import Ruling
from ladder.tournaments.models import Fixture
from ladder.tournaments.rulings import why_not_play_again
from ladder.web import studies
from ladder.web.forms.bots import ChallengeForm
from ladder.web.standalone import board_for
from ladder.web.views import rulings
from ladder.web.views.common import (
    button,
    is_poll,
    needs,
    posted,
    refusal_as_message,
    refusal_on,
    user_of,
)
from ladder.web.views.games import require_game

NAMES_SUGGESTED = 500


def match(request: HttpRequest, match_id: int) -> HttpResponse:
    match = Match.objects.with_seats().find(request.user, match_id)
    # A waiting page polls. The viewer needs a fresh page, and a new status changes all of it.
    watchable = match.status != Match.Status.QUEUED and not match.withheld
    has_moved_on = request.GET.get("shown", match.status) != match.status
    if is_poll(request) and (watchable or has_moved_on):
        return HttpResponseClientRefresh()
    lines = {line.seat: line for line in match.ledger.all()}
    seats = sorted(match.seats.all(), key=lambda seat: seat.place or 0)
    fixture = Fixture.objects.select_related("table__round__tournament").filter(match=match).first()
    game = Game.objects.select_related("run__version", "match").filter(match=match).first()
    may_play_again = fixture and not why_not_play_again(fixture)
    context = {
        "match": match,
        "game": game,
        "may_watch": disclosure.may_watch(request.user, match),
        "seats": [(seat, lines.get(seat.number)) for seat in seats],
        "points": [
            (row["cause"], [row["points"][seat.number] for seat in seats])
            for row in disclosure.points_for(request.user, match) or []
        ],
        "rated": bool(lines),
        "has_logs": any(access.may(request.user, Act.INSPECT_BOT, seat.bot) for seat in seats),
        "progress": waiting.of_match(match),
        "board": board_for(match.game),
        "fixture": fixture,
        "may_play_again": may_play_again or (game and not on_milestones.why_not_play_again(game)),
        "disqualified": _disqualified(match),
        **rulings.listed(request, match=match),
    }
    return render(request, "matches/match.html", context)


@studies.for_the_viewer
def positions(request: HttpRequest, match_id: int) -> HttpResponse:
    match = Match.objects.with_seats().find(request.user, match_id)
    return studies.positions(request, disclosure.replay_bytes(request.user, match))


def _disqualified(match: Match) -> QuerySet[Ruling]:
    """The disqualifications that bear on it."""
    return Ruling.objects.in_force().filter(
        kind=Ruling.Kind.DISQUALIFICATION,
        contest=match.contest_id,
        season=match.season,
        bot__in=[seat.bot_id for seat in match.seats.all()],
    )


@needs(Act.INSPECT_BOT)
def logs(request: HttpRequest, match_id: int) -> HttpResponse:
    match = Match.objects.with_seats().find(request.user, match_id)
    context = {"match": match, "logs": disclosure.logs_for(request.user, match)}
    return render(request, "matches/logs.html", context)


@needs(Act.CHALLENGE)
def challenge(request: HttpRequest, game_id: str) -> HttpResponse:
    require_game(game_id)
    first = request.GET.get("bot") or f"{game_id}-random"
    rival = f"{game_id}-{usual_rival(get_game(game_id))}"
    initial: dict[str, object] = {"seat0": first, "seat1": rival}
    visible = Bot.objects.visible_to(request.user)
    subject = visible.called(first).first() or Bot()
    if subject.competition:
        initial["options"] = subject.competition.options
    form = ChallengeForm(game_id, posted(request), initial=initial, user=request.user)
    if form.is_valid():
        with refusal_on(form):
            options = form.cleaned_data["options"]
            match = challenges.challenge(user_of(request), game_id, **form.cleaned_data)
            if (cap := match.options.get("round_cap", 0)) < int(options.get("round_cap") or 0):
                messages.warning(request, f"A challenge ends after {cap} rounds at the latest.")
            return redirect("match", match.pk)
    able = visible.beside(subject).filter(game=game_id).exclude(active_version=None).order_by("pk")
    names = able.values_list("name", flat=True)[:NAMES_SUGGESTED]
    context = {"form": form, "game": game_id, "names": names}
    return render(request, "matches/challenge.html", context)


@button(Act.CANCEL_MATCH)
def cancel(request: HttpRequest, match_id: int) -> HttpResponse:
    with refusal_as_message(request):
        services.cancel(request.user, Match.objects.find(request.user, match_id))
        messages.success(request, f"Match {match_id} is cancelled.")
    return redirect("match", match_id)
