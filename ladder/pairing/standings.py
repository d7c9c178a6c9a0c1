"""A tournament's order of merit, with the tie-breaks of each format."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, permutations
from math import lcm
from typing import Any

from ladder.pairing.rounds import History, count_byes

ZERO = Fraction(0)


@dataclass
class Merit:
    entrant: int
    points: Fraction = ZERO
    tables: int = 0
    byes: int = 0
    head_to_head: int = 0
    buchholz: Fraction = ZERO
    sonneborn_berger: Fraction = ZERO
    out_in_round: int | None = None
    # What put it behind the entrant above, if the two are level on the first criterion.
    split_by: str = ""


# By name, in the order that they apply. The lower value is the better.
Criteria = dict[str, Callable[[Merit], Any]]
# Entrants that rank after all others, whatever they earned; and a higher number after a lower.
Demotions = Mapping[int, int]

POINTS: Criteria = {"points": lambda row: -row.points}
BUCHHOLZ: Criteria = {"buchholz": lambda row: -row.buchholz}
LAST_RESORTS: Criteria = {
    "head-to-head": lambda row: -row.head_to_head,
    "sonneborn-berger": lambda row: -row.sonneborn_berger,
}


def round_robin_standings(
    entrants: int, history: History, demoted: Demotions | None = None
) -> list[Merit]:
    """By points, head-to-head, Sonneborn-Berger and seed.

    A bye earns nothing, but whoever has more byes than others is given its own average for each.
    """
    rows = _tally(entrants, history)
    fewest = min(row.byes for row in rows.values())
    for row in rows.values():
        if row.tables:
            row.points += (row.byes - fewest) * row.points / row.tables
    _add_tie_breaks(rows, history)
    return _ranked(rows, POINTS | LAST_RESORTS, demoted)


def swiss_points(entrants: int, history: History) -> dict[int, Fraction]:
    """A bye earns a full point."""
    return {entrant: row.points + row.byes for entrant, row in _tally(entrants, history).items()}


def swiss_standings(
    entrants: int, history: History, demoted: Demotions | None = None
) -> list[Merit]:
    """By points, Buchholz, head-to-head, Sonneborn-Berger and seed."""
    rows = _tally(entrants, history)
    for row in rows.values():
        row.points += row.byes
        row.buchholz = row.byes * row.points
    _add_tie_breaks(rows, history)
    return _ranked(rows, POINTS | BUCHHOLZ | LAST_RESORTS, demoted)


def knockout_standings(
    entrants: int, history: History, lives: int = 1, demoted: Demotions | None = None
) -> list[Merit]:
    """By how long each lasted, then its place and its points at the table it left, then seed."""
    rows = _tally(entrants, history)
    _add_tie_breaks(rows, history)
    losses: Counter[int] = Counter()
    exits: dict[int, tuple[int, int, Fraction]] = {}
    for number, played in enumerate(history, start=1):
        for result in played.results:
            for place in range(result.advance, len(result.order)):
                entrant = result.order[place]
                losses[entrant] += 1
                if losses[entrant] == lives:
                    rows[entrant].out_in_round = number
                    exits[entrant] = (-number, place, -result.points[place])

    def lasted(row: Merit) -> tuple[int, int, Fraction]:
        return exits.get(row.entrant, (-len(history) - 1, losses[row.entrant], -row.points))

    criteria: Criteria = {
        "round": lambda row: lasted(row)[0],
        "place": lambda row: lasted(row)[1],
        "points": lambda row: lasted(row)[2],
    }
    return _ranked(rows, criteria, demoted)


def _ranked(rows: dict[int, Merit], criteria: Criteria, demoted: Demotions | None) -> list[Merit]:
    names = [*criteria, "seeding"]
    keys = {
        entrant: ((demoted or {}).get(entrant, 0), *(of(row) for of in criteria.values()), entrant)
        for entrant, row in rows.items()
    }
    order = sorted(rows, key=keys.__getitem__)
    for above, below in pairwise(order):
        if keys[above][:2] == keys[below][:2]:
            compared = zip(names, keys[above][1:], keys[below][1:], strict=True)
            rows[below].split_by = next(name for name, one, other in compared if one != other)
    return [rows[entrant] for entrant in order]


def _tally(entrants: int, history: History) -> dict[int, Merit]:
    byes = count_byes(history)
    rows = {n: Merit(n, byes=byes[n]) for n in range(1, entrants + 1)}
    for played in history:
        for result in played.results:
            for entrant, points in zip(result.order, result.points, strict=True):
                rows[entrant].points += points
                rows[entrant].tables += 1
    return rows


def _add_tie_breaks(rows: dict[int, Merit], history: History) -> None:
    """Each opponent counts by its share of the table, so that a larger table weighs no more."""
    results = [result for played in history for result in played.results]
    # Summed as whole numbers of tiny units, which is exact and far quicker than fractions.
    per_point = lcm(*(row.points.denominator for row in rows.values()))
    per_table = lcm(*(len(result.order) - 1 for result in results))
    total = {entrant: int(row.points * per_point) for entrant, row in rows.items()}
    faced: Counter[int] = Counter()
    beaten_twice: Counter[int] = Counter()
    for result in results:
        share = per_table // (len(result.order) - 1)
        seats = zip(result.order, map(float, result.points), strict=True)
        for (one, mine), (other, theirs) in permutations(seats, 2):
            halves = (mine > theirs) + (mine >= theirs)
            # A table that was not played says nothing of the opponent: it counts as an equal.
            strength = share * total[one if result.walkover else other]
            faced[one] += strength
            beaten_twice[one] += halves * strength
            if total[one] == total[other]:
                rows[one].head_to_head += halves - 1
    for entrant, row in rows.items():
        row.buchholz += Fraction(faced[entrant], per_point * per_table)
        row.sonneborn_berger = Fraction(beaten_twice[entrant], 2 * per_point * per_table)
