from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet, Window
from django.db.models.functions import RowNumber
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from engines import game_ids, get_game
from ladder import access
from ladder.access import Act, Actor
from ladder.bots.models import Bot
from ladder.ladders import services, standings
from ladder.ladders.matchmaker import why_not_pairing
from ladder.ladders.models import Entry, HeadToHead, Ladder, Season
from ladder.ladders.rulings import rebuild as rebuild_season
from ladder.ladders.standings import BY_ELO
from ladder.web import charts
from ladder.web.forms.terms import RulesField
from ladder.web.match_pages import match_page
from ladder.web.views import rulings
from ladder.web.views.common import (
    back,
    button,
    bylines,
    chosen_bot,
    page_of,
    refusal_as_message,
)

LADDERS = Ladder.objects.select_related("competition").order_by("pk").prefetch_related("seasons")
LEADERS = 5
IN_THE_MATRIX = 12
SEASON_STEPS: dict[str, Callable[..., Season]] = {
    "freeze": services.freeze_season,
    "close": services.close_season,
    "open": services.open_season,
}


def with_leaders(ladders: Iterable[Ladder]) -> list[tuple[Ladder, list[Entry]]]:
    """Each with the first rows of its standings, in one query. A closed season has no leaders."""
    seasons = [ladder.season for ladder in ladders]
    running = [season for season in seasons if not season.is_closed]
    rank = Window(RowNumber(), partition_by="season", order_by=BY_ELO)
    entries = Entry.objects.filter(season__in=running, status=Entry.Status.ACTIVE)
    leaders: dict[int, list[Entry]] = defaultdict(list)
    best = entries.annotate(rank=rank).filter(rank__lte=LEADERS).order_by("rank")
    for entry in best.select_related("bot"):
        leaders[entry.season_id].append(entry)
    return [(season.ladder, leaders[season.pk]) for season in seasons]


def ladders(request: HttpRequest) -> HttpResponse:
    page = page_of(request, LADDERS.visible_to(request.user), 24)
    return render(request, "ladders/list.html", {"page": page, "ladders": with_leaders(page)})


def _season(request: HttpRequest, slug: str, number: int | None) -> Season:
    ladder = LADDERS.find(request.user, slug)
    return ladder.season if number is None else get_object_or_404(ladder.seasons, number=number)


def ladder(request: HttpRequest, slug: str, number: int | None = None) -> HttpResponse:
    season = _season(request, slug, number)
    ladder = season.ladder
    page = page_of(request, standings.standings(season))
    ends = [end for row in page for end in (row.low, row.high) if end is not None]
    of_season: dict[str, Any] = {"contest": ladder.contest_id, "season": season.number}
    context = {
        "ladder": ladder,
        "season": season,
        "seasons": sorted(ladder.seasons.all(), key=lambda one: one.number),
        "newer_rules": _newer_rules(ladder),
        "standings": page,
        "axis": charts.Axis.covering(ends, 8) if ends else None,
        "several_groups": len({row.fit_group for row in page} - {None}) > 1,
        "matches": match_page(request.user, 8, **of_season).matches,
        **rulings.listed(request, **of_season),
        **bylines(request, ladder, (row.owner for row in page)),
        **_comparisons(season, [row.bot for row in page if row.games]),
    }
    if not season.is_closed:
        context["waiting_for"] = why_not_pairing(ladder, timezone.now())
        if request.user.is_authenticated:
            entered = season.entries.exclude(status=Entry.Status.WITHDRAWN).values("bot")
            own = _to_offer(request.user, ladder).filter(game=ladder.game, kind__in=ladder.kinds)
            context["to_enter"] = own.exclude(pk__in=entered).order_by("name")
    return render(request, "ladders/ladder.html", context)


def _newer_rules(ladder: Ladder) -> int | None:
    newest = get_game(ladder.game).rules_version if ladder.game in game_ids() else 0
    return newest if newest > ladder.rules_version else None


def _to_offer(user: Actor, ladder: Ladder) -> QuerySet[Bot]:
    """The reader's own bots; for a host, the reference bots."""
    bots = Bot.objects.listed().filter(competition=ladder.competition_id)
    if ladder.competition and access.may(user, Act.HOST, ladder):
        return bots.filter(team__of_hosts=True)
    return bots.owned_by(user)


def _comparisons(season: Season, names: Sequence[str]) -> dict[str, Any]:
    """The chart and the matrix, of the first few of these bots."""
    names = names[:IN_THE_MATRIX]
    found = season.entries.filter(bot__name__in=names).select_related("bot")
    entries = {entry.bot.name: entry for entry in found}
    name_of = {entry.pk: name for name, entry in entries.items()}
    cells = {}
    for record in HeadToHead.objects.filter(entry__in=name_of, opponent__in=name_of):
        if met := record.wins + record.ties + record.losses:
            name, other = name_of[record.entry_id], name_of[record.opponent_id]
            share = (record.wins + record.ties / 2) / met
            counts = f"{record.wins} ahead, {record.ties} level, {record.losses} behind"
            cells[name, other] = charts.Cell(
                f"{share:.0%}", f"{name} against {other}: {counts}", share
            )
    histories = {name: standings.history(entries[name]) for name in names[:LEADERS]}
    return {"chart": charts.rating_chart(histories), "matrix": charts.matrix(names, cells)}


@button(Act.ENTER)
def enter(request: HttpRequest, slug: str) -> HttpResponse:
    with refusal_as_message(request):
        entry = services.enter(
            request.user,
            Ladder.objects.find(request.user, slug).as_seen(request.POST),
            chosen_bot(request),
        )
        messages.success(request, f"{entry.bot} is on the ladder {slug}.")
    return back(request)


@button(Act.ENTER)
def withdraw(request: HttpRequest, slug: str) -> HttpResponse:
    with refusal_as_message(request):
        bot = chosen_bot(request)
        season = Ladder.objects.find(request.user, slug).as_seen(request.POST).season
        services.withdraw(request.user, get_object_or_404(season.entries, bot=bot))
        messages.success(request, f"{bot} is withdrawn. Matches already paired still count.")
    return back(request)


@button(Act.RUN_CONTESTS)
def step_season(request: HttpRequest, slug: str, step: str) -> HttpResponse:
    with refusal_as_message(request):
        ladder = Ladder.objects.find(request.user, slug).as_seen(request.POST)
        given = {}
        if step == "open":
            given["rules_version"] = RulesField(ladder.game).clean(
                request.POST.get("rules_version")
            )
        season = SEASON_STEPS[step](request.user, ladder, **given)
        messages.success(request, f"Season {season.number} is {season.status}.")
    return redirect("ladder", slug)


@button(Act.RUN_CONTESTS)
def rebuild(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    rebuild_season(request.user, _season(request, slug, number))
    messages.success(request, "The ratings are worked out again from the ledger.")
    return redirect("season", slug, number)
