"""How a bot has done in its latest matches, and where its points came from."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import islice
from statistics import fmean
from typing import Any

from django.db.models import Case, Value, When

from ladder.access import Actor
from ladder.bots.models import Bot
from ladder.matches import disclosure, points
from ladder.matches.models import Match, Seat
from ladder.matches.search import RESULTS, Result, Search

WINDOW = 200
# Each costs a replay played through, so a reading works out only so many old matches' points.
MOST_WORKED_OUT = 3
# The values that a telling match has. The rest were trials, or do not count.
TELLING: dict[str, list[Any]] = {
    "status": [Match.Status.FINISHED],
    "purpose": [
        purpose
        for purpose in Match.Purpose
        if purpose not in (Match.Purpose.VALIDATION, Match.Purpose.COMPARISON)
    ],
    "annulled": [""],
    "seed_was_chosen": [False],
}
# Each seat has just one of these.
DISJOINT = (Result.WON, Result.TIED, Result.LOST)

Row = dict[str, Any]


@dataclass(frozen=True)
class Summary:
    """`summary_serializers` describes the rows."""

    window: int = WINDOW
    matches: int = 0
    by_opponent: list[Row] = field(default_factory=list)
    by_seat: list[Row] = field(default_factory=list)
    by_version: list[Row] = field(default_factory=list)
    matches_with_points: int = 0
    points: list[Row] = field(default_factory=list)


@dataclass(frozen=True)
class Showing:
    """One seat of the bot's."""

    match: Match
    seat: Seat
    result: str

    @property
    def rivals(self) -> list[Seat]:
        return [seat for seat in self.match.seats.all() if seat.bot_id != self.seat.bot_id]


def summarise(user: Actor, search: Search) -> Summary:
    """Of the search's first bot."""
    showings = _showings(user, search)
    explained = _with_points(user, showings)
    by_seat = _grouped(showings, lambda each: (len(each.match.seats.all()), each.seat.number))
    by_version = _grouped(showings, lambda each: each.seat.version.number)
    return Summary(
        matches=len({each.match for each in showings}),
        by_opponent=_by_opponent(showings),
        by_seat=[
            {"players": players, "seat": seat, **_tally(group)}
            for (players, seat), group in by_seat
        ],
        by_version=[{"version": number, **_tally(group)} for number, group in by_version[::-1]],
        matches_with_points=len({each.match for each in explained}),
        points=_by_cause(explained),
    )


def _showings(user: Actor, search: Search) -> list[Showing]:
    columns = dict(search.columns)
    for name, values in TELLING.items():
        columns[name] = [value for value in values if value in columns.get(name, values)]
    if not all(columns.values()):
        return []
    among = Match.objects.visible_to(user).with_seats()
    matches = replace(search, columns=columns).page(among, WINDOW).matches
    result = Case(*(When(RESULTS[each], then=Value(each.value)) for each in DISJOINT))
    own = Seat.objects.filter(search.seat_fits(), bot=search.bots[0], match__in=matches)
    results = dict(own.annotate(result=result).values_list("pk", "result"))
    return [
        Showing(match, seat, results[seat.pk])
        for match in matches
        for seat in match.seats.all()
        if seat.pk in results
    ]


def _grouped(
    showings: Iterable[Showing], key: Callable[[Showing], Any]
) -> list[tuple[Any, list[Showing]]]:
    groups = defaultdict(list)
    for each in showings:
        groups[key(each)].append(each)
    return sorted(groups.items())


def _tally(showings: list[Showing]) -> Row:
    results = Counter(each.result for each in showings)
    return {
        "played": len(showings),
        **{result.value: results[result] for result in DISJOINT},
        "forfeited": sum(bool(each.seat.fault) for each in showings),
        "score": fmean(each.seat.score or 0 for each in showings),
    }


def _by_opponent(showings: list[Showing]) -> list[Row]:
    """The most met first. A house bot's versions are apart, as a later one is another yardstick."""
    meetings = defaultdict(list)
    for each in showings:
        for rival in each.rivals:
            version = rival.version.number if rival.bot.kind == Bot.Kind.HOUSE else None
            meetings[rival.bot.name, version].append((each.seat, rival))
    rows = [_against(*opponent, pairs) for opponent, pairs in sorted(meetings.items())]
    return sorted(rows, key=lambda row: -row["met"])


def _against(opponent: str, version: int | None, pairs: list[tuple[Any, Any]]) -> Row:
    return {
        "opponent": opponent,
        "version": version,
        "met": len(pairs),
        "ahead": sum(own.place < rival.place for own, rival in pairs),
        "level": sum(own.place == rival.place for own, rival in pairs),
        "behind": sum(own.place > rival.place for own, rival in pairs),
        "margin": fmean(own.score - rival.score for own, rival in pairs),
    }


def _with_points(user: Actor, showings: list[Showing]) -> list[Showing]:
    watched = [each for each in showings if each.rivals and disclosure.is_open_to(user, each.match)]
    for due in islice((each for each in watched if points.are_due(each.match)), MOST_WORKED_OUT):
        points.of_match(due.match)
    return [each for each in watched if each.match.points]


def _by_cause(showings: list[Showing]) -> list[Row]:
    own: defaultdict[str, float] = defaultdict(float)
    rivals: defaultdict[str, float] = defaultdict(float)
    for each in showings:
        others = [seat.number for seat in each.rivals]
        for row in each.match.points or []:
            own[row["cause"]] += row["points"][each.seat.number]
            rivals[row["cause"]] += fmean(row["points"][seat] for seat in others)
    return [
        {
            "cause": cause,
            "own": own[cause] / len(showings),
            "rivals": rivals[cause] / len(showings),
            "difference": (own[cause] - rivals[cause]) / len(showings),
        }
        for cause in own
    ]
