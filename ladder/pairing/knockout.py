"""Knockout, where the best of each table go through, and double elimination for pairs.

Each function reads the rounds played so far and gives the next, or None when there is a winner.
"""

from collections.abc import Sequence
from fractions import Fraction

from ladder.pairing.rounds import (
    History,
    Result,
    Round,
    Table,
    choose_byes,
    count_byes,
    count_meetings,
    spread,
    table_sizes,
)
from ladder.pairing.swiss import pair_off

UPPER, LOWER, FINAL = "upper", "lower", "final"


def default_advance(size: int) -> int:
    return size // 2


def knockout_round(
    entrants: int, history: History, size: int, smallest: int = 2, advance: int | None = None
) -> Round | None:
    field = list(range(1, entrants + 1))
    for played in history:
        field = _survivors(field, played.results)
    if len(field) == 1:
        return None
    if len(field) <= size:
        return Round((Table(tuple(field), 1, FINAL),))
    if size == 2:
        return _bracket(field)

    sizes = table_sizes(len(field), size, smallest)
    byes = choose_byes(field, len(field) - sum(sizes), count_byes(history))
    through = advance or default_advance(size)
    # More go through when the next round could not otherwise fill a table.
    while len(byes) + sum(min(through, seats - 1) for seats in sizes) < smallest:
        through += 1
    playing = [entrant for entrant in field if entrant not in byes]
    tables = spread(playing, sizes, count_meetings(history))
    return Round(tuple(Table(seats, min(through, len(seats) - 1), UPPER) for seats in tables), byes)


def double_elimination_round(entrants: int, history: History) -> Round | None:
    upper = list(range(1, entrants + 1))
    lower: list[int] = []
    # The losers of each upper round wait here until the lower bracket is down to their number.
    waves: list[list[int]] = []
    for played in history:
        fallen = [result.order[1] for result in played.results if result.order[1] in upper]
        beaten = {result.order[1] for result in played.results}
        above = [result for result in played.results if set(result.order).issubset(upper)]
        upper = [entrant for entrant in _survivors(upper, above) if entrant not in beaten]
        lower = [entrant for entrant in lower if entrant not in beaten]
        if fallen:
            waves.append(fallen)
        while waves and len(lower) <= len(waves[0]):
            lower = waves.pop(0) + lower

    left = upper + lower
    if len(left) == 1:
        return None
    if len(left) == 2 and lower:
        # An unbeaten finalist has to lose twice, so the final may be played again.
        return Round((Table(tuple(left), 1, FINAL),))
    top = _bracket(upper) if len(upper) > 1 else Round(())
    bottom = _lower_bracket(lower, history) if len(lower) > 1 else Round(())
    return Round(top.tables + bottom.tables, top.byes + bottom.byes)


def _survivors(field: Sequence[int], results: Sequence[Result]) -> list[int]:
    """Who is left, in bracket order: a table's best take over the best positions it had."""
    position = {entrant: index for index, entrant in enumerate(field)}
    for result in results:
        places = sorted(position.pop(entrant) for entrant in result.order)
        position.update(zip(result.order[: result.advance], places, strict=False))
    return sorted(position, key=position.__getitem__)


def _bracket(field: Sequence[int]) -> Round:
    """The usual seeded bracket. Byes for the best seeds leave a power of two for the next round."""
    slots = [0]
    while len(slots) < len(field):
        slots = [slot for best in slots for slot in (best, 2 * len(slots) - 1 - best)]
    tables = tuple(
        Table((field[best], field[worst]), 1, UPPER)
        for best, worst in zip(slots[::2], slots[1::2], strict=True)
        if worst < len(field)
    )
    return Round(tables, tuple(field[: len(slots) - len(field)]))


def _lower_bracket(field: Sequence[int], history: History) -> Round:
    """Newcomers from the upper bracket meet the survivors, avoiding rematches where possible."""
    had = count_byes(history)
    bye = choose_byes(field, len(field) % 2, had)
    may_rest = [entrant for entrant in field if bye and had[entrant] == had[bye[0]]]
    playing = [entrant for entrant in field if entrant not in bye]
    level = dict.fromkeys(field, Fraction(0))
    pairs = pair_off(playing, bye, may_rest, level, count_meetings(history))
    resting = set(field).difference(*pairs)
    return Round(tuple(Table(pair, 1, LOWER) for pair in pairs), tuple(resting))
