from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import Any

from django.contrib import messages
from django.db.models import Count, Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from ladder import access
from ladder.access import Act
from ladder.bots.models import Bot
from ladder.competitions import people
from ladder.matches import extensions
from ladder.tournaments import estimates, services
from ladder.tournaments.models import Entry, Fixture, Table, TableSeat, Tournament
from ladder.tournaments.standings import Standing, standings, winner
from ladder.web import bracket, charts
from ladder.web.forms.milestones import ExtensionForm
from ladder.web.views import rulings
from ladder.web.views.common import (
    back,
    button,
    bylines,
    chosen_bot,
    page_of,
    refusal_as_message,
    user_of,
    valid,
)

TOURNAMENTS = Tournament.objects.select_related("competition")
IN_THE_CROSSTABLE = 20
# The bracket leaves out early rounds that have more tables than this.
TALLEST_ROUND = 32
TABLES_A_PAGE = 24
# A field above this size takes long to rank, so its page asks less often.
LARGE_FIELD = 128
STEPS = {"pause": services.pause, "resume": services.resume, "cancel": services.cancel}


def tournaments(request: HttpRequest) -> HttpResponse:
    visible = TOURNAMENTS.visible_to(request.user)
    coming = visible.exclude(status__in=Tournament.OVER).order_by("starts_at", "pk")
    over = visible.filter(status__in=Tournament.OVER).order_by("-starts_at", "pk")
    context = {"coming": page_of(request, coming, 24, "coming"), "over": page_of(request, over, 24)}
    return render(request, "tournaments/list.html", context)


def tournament(request: HttpRequest, slug: str) -> HttpResponse:
    related = ["source_ladder", "source_tournament", "previous", "next_edition"]
    tournament = Tournament.objects.select_related(*related).find(request.user, slug)
    context: dict[str, Any] = {"tournament": tournament}
    context |= rulings.listed(request, contest=tournament.contest_id)
    context |= (_play if tournament.started_at else _registration)(request, tournament)
    if not tournament.is_over:
        context["estimate"] = estimates.estimate(tournament)
    return render(request, "tournaments/tournament.html", context)


def _registration(request: HttpRequest, tournament: Tournament) -> dict[str, Any]:
    entries = (
        tournament.entries.listed()
        .select_related("bot__owner", "bot__team", "bot__competition")
        .order_by("pk")
    )
    team = tournament.competition and people.team_of(request.user, tournament.competition)
    team_id = team.pk if team else None
    closed = tournament.why_registration_is_closed(timezone.now(), team_id)
    context = {
        "entrants": page_of(request, entries.with_choice(tournament)),
        "closed": closed,
        "own_deadline": extensions.deadline_of(tournament, team_id),
        "extensions": extensions.in_force(tournament).select_related("team").order_by("due_at"),
        "refresh_seconds": 5,
    }
    if request.user.is_authenticated and not tournament.is_over:
        user = user_of(request)
        bots = Bot.objects.visible_to(user).listed().beside(tournament)
        if not access.may(user, Act.RUN_CONTESTS, tournament):
            bots = bots.owned_by(user)
        if not closed or access.may(user, Act.ENTER_UNINVITED, tournament):
            outside = bots.filter(game=tournament.game, kind__in=tournament.kinds).exclude(
                pk__in=entries.values("bot")
            )
            context["to_enter"] = outside.order_by("name").values_list("name", flat=True)
    return context


def _play(request: HttpRequest, tournament: Tournament) -> dict[str, Any]:
    rows = standings(tournament)
    page = page_of(request, rows)
    rounds = list(
        tournament.paired_rounds.order_by("number").annotate(
            size=Count("tables"),
            done=Count("tables", filter=Q(tables__status=Table.Status.FINISHED)),
            stuck=Count("tables", filter=Q(tables__status=Table.Status.PAUSED)),
        )
    )
    context: dict[str, Any] = {
        "standings": page,
        **bylines(request, tournament, (row.owner for row in page)),
        "entrants": page,
        "winner": winner(tournament, rows),
        "any_result": any(one.done for one in rounds),
        "may_withdraw": _may_withdraw(request, tournament, page),
        "rounds": rounds,
        "stuck": sum(one.stuck for one in rounds),
        "left_out": tournament.entries.listed().filter(seeding=None).select_related("bot"),
        "refresh_seconds": 30 if len(rows) > LARGE_FIELD else 3,
    }
    if not rounds:
        return context
    asked = [one for one in rounds if str(one.number) == request.GET.get("round")]
    shown = [*asked, *(one for one in rounds if one.done < one.size), rounds[-1]][0]
    fixtures = Prefetch("fixtures", Fixture.objects.select_related("match"))
    tables = _tables().filter(round=shown).prefetch_related(fixtures)
    context |= {
        "round": shown,
        "tables": page_of(request, tables, TABLES_A_PAGE, "tables"),
        "byes": shown.byes.select_related("bot").order_by("seeding"),
    }
    if tournament.eliminates:
        first = 1 + max((one.number for one in rounds if one.size > TALLEST_ROUND), default=0)
        drawn = _tables().filter(round__tournament=tournament, round__number__gte=first)
        context["bracket"] = (
            bracket.lay_out(list(drawn), _byes(tournament, first)) if drawn else None
        )
    else:
        context["matrix"] = _crosstable(tournament, [row.bot for row in page][:IN_THE_CROSSTABLE])
    return context


def _may_withdraw(
    request: HttpRequest, tournament: Tournament, rows: Iterable[Standing]
) -> set[str]:
    """Those of these bots that are still playing, and are the reader's to withdraw."""
    if tournament.is_over or not access.might(request.user, Act.ENTER):
        return set()
    still_in = [
        row.bot for row in rows if row.status == Entry.Status.ACTIVE and not row.out_in_round
    ]
    if access.may(request.user, Act.RUN_CONTESTS, tournament):
        return set(still_in)
    bots = Bot.objects.filter(name__in=still_in).select_related("competition")
    return {bot.name for bot in bots if access.may(request.user, Act.ENTER, bot)}


def _tables() -> QuerySet[Table]:
    seats = Prefetch("seats", TableSeat.objects.select_related("entry__bot"))
    tables = Table.objects.select_related("round").prefetch_related(seats)
    return tables.order_by("round__number", "number")


def _byes(tournament: Tournament, from_round: int) -> dict[int, list[Entry]]:
    byes = Prefetch("byes", Entry.objects.select_related("bot").order_by("seeding"))
    rounds = tournament.paired_rounds.filter(number__gte=from_round).prefetch_related(byes)
    return {one.number: list(one.byes.all()) for one in rounds}


def _crosstable(tournament: Tournament, names: Sequence[str]) -> Any:
    """The points that each of these bots took at the tables it shared with each other one."""
    seats = TableSeat.objects.filter(entry__tournament=tournament, entry__bot__name__in=names)
    tables = defaultdict(list)
    for table, name, points in seats.values_list("table", "entry__bot__name", "points"):
        if points is not None:
            tables[table].append((name, points))
    taken: dict[tuple[str, str], float] = defaultdict(float)
    for seated in tables.values():
        for (name, points), (other, _) in permutations(seated, 2):
            taken[name, other] += points
    cells = {}
    for (name, other), points in taken.items():
        theirs = taken[other, name]
        text, share = (
            f"{round(points, 2):g}",
            points / (points + theirs) if points + theirs else 0.5,
        )
        cells[name, other] = charts.Cell(
            text, f"{name} {text}, {other} {round(theirs, 2):g}", share
        )
    return charts.matrix(names, cells)


@button(Act.ENTER)
def enter(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = Tournament.objects.find(request.user, slug).as_seen(request.POST)
    with refusal_as_message(request):
        entry = services.enter(user_of(request), tournament, chosen_bot(request))
        messages.success(request, f"{entry.bot} is entered.")
    return redirect("tournament", slug)


@button(Act.ENTER)
def withdraw(request: HttpRequest, slug: str) -> HttpResponse:
    with refusal_as_message(request):
        bot = chosen_bot(request)
        tournament = Tournament.objects.find(request.user, slug).as_seen(request.POST)
        services.withdraw(request.user, get_object_or_404(tournament.entries, bot=bot))
        messages.success(request, f"{bot} is withdrawn.")
    return back(request)


@button(Act.RUN_CONTESTS)
def step(request: HttpRequest, slug: str, step: str) -> HttpResponse:
    tournament = Tournament.objects.find(request.user, slug).as_seen(request.POST)
    with refusal_as_message(request):
        STEPS[step](request.user, tournament)
        tournament.refresh_from_db()
        messages.success(request, f"{tournament} is {tournament.status}.")
    return redirect("tournament", slug)


@button(Act.RUN_CONTESTS)
def extend(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = Tournament.objects.find(request.user, slug, Act.RUN_CONTESTS)
    with refusal_as_message(request):
        granted = services.extend(request.user, tournament, **valid(ExtensionForm(request.POST)))
        messages.success(request, f"{granted.team} has its new deadline.")
    return redirect(tournament)
