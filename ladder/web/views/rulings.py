"""An organiser's rulings and their reversals, each with its reason."""

from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from ladder import access
from ladder.access import Act
from ladder.bots.models import Bot
from ladder.ladders import rulings as on_ladders
from ladder.ladders.models import Ladder
from ladder.matches.models import Contest, Match
from ladder.milestones import rulings as on_milestones
from ladder.milestones.models import Milestone
from ladder.rulings import benching
from ladder.rulings.models import Ruling
from ladder.rulings.record import NO_REASON
from ladder.tournaments import rulings as on_tournaments
from ladder.tournaments.models import Tournament
from ladder.web.forms.contests import DisqualifyForm, ReasonForm
from ladder.web.views.common import back, button, page_of, refusal_as_message, user_of, valid

REVERSALS = {
    Contest.Kind.LADDER.value: on_ladders.reverse,
    Contest.Kind.TOURNAMENT.value: on_tournaments.reverse,
}


PLAYS_AGAIN: dict[str, tuple[Any, Any]] = {
    Match.Purpose.TOURNAMENT: (Tournament, on_tournaments.play_again),
    Match.Purpose.MILESTONE: (Milestone, on_milestones.play_match_again),
}


def listed(request: HttpRequest, **about: object) -> dict[str, Any]:
    """For parts/rulings.html."""
    found = Ruling.objects.visible_to(request.user).filter(**about).to_show()
    page = page_of(request, found, 10, "rulings")
    allowed = [one for one in page if access.may(request.user, Act.RULE, one.subject)]
    return {"rulings": page, "reversible": [one for one in allowed if _reversible(one)]}


def _reversible(ruling: Ruling) -> bool:
    if ruling.reversed_at:
        return False
    of_tournament = ruling.contest and ruling.contest.kind == Contest.Kind.TOURNAMENT
    return not (of_tournament and on_tournaments.why_not_reverse(ruling))


def _reason(request: HttpRequest, optional: bool = False) -> str:
    if optional and "reason" not in request.POST:
        return NO_REASON
    return valid(ReasonForm(request.POST))["reason"]


@button(Act.RULE)
def void(request: HttpRequest, match_id: int) -> HttpResponse:
    match = Match.objects.find(request.user, match_id, Act.RULE)
    ladder = get_object_or_404(Ladder, contest=match.contest_id)
    with refusal_as_message(request):
        ruling = on_ladders.void_match(user_of(request), ladder, match, _reason(request))
        messages.success(request, str(ruling))
    return redirect(match)


@button(Act.PLAY_AGAIN)
def play_again(request: HttpRequest, match_id: int) -> HttpResponse:
    match = Match.objects.find(request.user, match_id, Act.PLAY_AGAIN)
    model, replace = PLAYS_AGAIN.get(match.purpose, PLAYS_AGAIN[Match.Purpose.TOURNAMENT])
    contest = get_object_or_404(model, contest=match.contest_id)
    with refusal_as_message(request):
        reason = _reason(request, optional=True)
        again = replace(user_of(request), contest, match_id, reason)
        messages.success(request, f"This match takes the place of match {match_id}.")
        return redirect(again)
    return redirect(match)


@button(Act.RULE)
def disqualify_in_season(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    ladder = Ladder.objects.find(request.user, slug, Act.RULE)
    season = get_object_or_404(ladder.seasons, number=number)
    _disqualify(request, on_ladders.disqualify, season.entries.all(), season)
    return redirect(season)


@button(Act.RULE)
def disqualify_in_tournament(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = Tournament.objects.find(request.user, slug, Act.RULE)
    _disqualify(request, on_tournaments.disqualify, tournament.entries.listed(), tournament)
    return redirect(tournament)


def _disqualify(request: HttpRequest, rule: Any, entries: QuerySet, where: object) -> None:
    with refusal_as_message(request):
        given = valid(DisqualifyForm(request.POST, user=request.user))
        if entry := entries.filter(bot=given["bot"]).first():
            messages.success(request, str(rule(request.user, entry, given["reason"])))
        else:
            messages.error(request, f"{given['bot']} has no part in {where}.")


@button(Act.RULE)
def bench(request: HttpRequest, name: str) -> HttpResponse:
    bot = Bot.objects.find(request.user, name, Act.RULE)
    with refusal_as_message(request):
        messages.success(request, str(benching.bench(user_of(request), bot, _reason(request))))
    return redirect(bot)


@button(Act.CHANGE_BOT)
def unbench(request: HttpRequest, name: str) -> HttpResponse:
    bot = Bot.objects.find(request.user, name).as_seen(request.POST)
    with refusal_as_message(request):
        benching.unbench(user_of(request), bot, _reason(request, optional=True))
        messages.success(request, f"{bot} is off the bench.")
    return redirect(bot)


@button(Act.RULE)
def reverse(request: HttpRequest, ruling_id: int) -> HttpResponse:
    ruling = Ruling.objects.find(request.user, ruling_id)
    access.require(request.user, Act.RULE, ruling.subject)
    undo = REVERSALS[ruling.contest.kind] if ruling.contest else benching.reverse
    with refusal_as_message(request):
        undo(user_of(request), ruling, _reason(request))
        messages.success(request, f"The ruling is reversed: {ruling.summary}.")
    return back(request)
