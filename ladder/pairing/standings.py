"""A tournament's order of merit, with the tie-breaks of each format."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations

from ladder.pairing.tables import History, count_byes

ZERO = Fraction(0)


@dataclass
class Standing:
    entrant: int
    points: Fraction = ZERO
    tables: int = 0
    byes: int = 0
    head_to_head: Fraction = ZERO
    buchholz: Fraction = ZERO
    sonneborn_berger: Fraction = ZERO
    out_in_round: int | None = None


def round_robin_standings(entrants: int, history: History) -> list[Standing]:
    """By points, head-to-head, Sonneborn-Berger and seed.

    A bye earns nothing, but whoever has more byes than others is given its own average for each.
    """
    rows = _tally(entrants, history)
    fewest = min(row.byes for row in rows.values())
    for row in rows.values():
        if row.tables:
            row.points += (row.byes - fewest) * row.points / row.tables
    _add_tie_breaks(rows, history)
    return sorted(
        rows.values(), key=lambda r: (-r.points, -r.head_to_head, -r.sonneborn_berger, r.entrant)
    )


def swiss_standings(entrants: int, history: History) -> list[Standing]:
    """By points, Buchholz, head-to-head, Sonneborn-Berger and seed. A bye earns a full point."""
    rows = _tally(entrants, history)
    for row in rows.values():
        row.points += row.byes
        row.buchholz = row.byes * row.points
    _add_tie_breaks(rows, history)
    return sorted(
        rows.values(),
        key=lambda r: (-r.points, -r.buchholz, -r.head_to_head, -r.sonneborn_berger, r.entrant),
    )


def knockout_standings(entrants: int, history: History, lives: int = 1) -> list[Standing]:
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

    def merit(row: Standing) -> tuple[tuple[int, int, Fraction], int]:
        still_in = (-len(history) - 1, losses[row.entrant], -row.points)
        return exits.get(row.entrant, still_in), row.entrant

    return sorted(rows.values(), key=merit)


def _tally(entrants: int, history: History) -> dict[int, Standing]:
    byes = count_byes(history)
    rows = {seed: Standing(seed, byes=byes[seed]) for seed in range(1, entrants + 1)}
    for played in history:
        for result in played.results:
            for entrant, points in zip(result.order, result.points, strict=True):
                rows[entrant].points += points
                rows[entrant].tables += 1
    return rows


def _encounters(history: History) -> Iterator[tuple[int, int, Fraction, Fraction, bool]]:
    """(entrant, opponent, 1 or 1/2 or 0 for the entrant, the opponent's weight, walkover)."""
    for played in history:
        for result in played.results:
            weight = Fraction(1, len(result.order) - 1)
            seats = zip(result.order, result.points, strict=True)
            for (one, mine), (other, theirs) in permutations(seats, 2):
                score = Fraction((mine > theirs) + (mine >= theirs), 2)
                yield one, other, score, weight, result.walkover


def _add_tie_breaks(rows: dict[int, Standing], history: History) -> None:
    among_equals = defaultdict(list)
    for one, other, score, weight, walkover in _encounters(history):
        row = rows[one]
        # A table that was not played says nothing of the opponent: it counts as one's own equal.
        strength = weight * (row.points if walkover else rows[other].points)
        row.buchholz += strength
        row.sonneborn_berger += score * strength
        if row.points == rows[other].points:
            among_equals[one].append(2 * score - 1)
    for entrant, outcomes in among_equals.items():
        rows[entrant].head_to_head = sum(outcomes, ZERO)
