"""What every tournament format speaks of: tables, rounds, results, table sizes and byes.

An entrant is its seeding: a whole number, with 1 the strongest.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations


@dataclass(frozen=True)
class Table:
    seats: tuple[int, ...]
    advance: int = 0  # How many go through; 0 where nobody is knocked out.
    bracket: str = ""  # "upper", "lower" or "final", in the knockout formats.


@dataclass(frozen=True)
class Round:
    tables: tuple[Table, ...]
    byes: tuple[int, ...] = ()


@dataclass(frozen=True)
class Result:
    """A finished table."""

    order: tuple[int, ...]  # Best first, with ties already broken.
    points: tuple[Fraction, ...]  # In the same order.
    advance: int = 0
    bracket: str = ""
    walkover: bool = False


@dataclass(frozen=True)
class PlayedRound:
    results: tuple[Result, ...]
    byes: tuple[int, ...] = ()


History = Sequence[PlayedRound]


def table_sizes(entrants: int, size: int, smallest: int = 2) -> list[int]:
    """The fewest tables, alike in size, that seat as many entrants as the game allows.

    Tables shrink from `size` as far as `smallest` before anybody is left with a bye.
    """
    if not 2 <= smallest <= size:
        raise ValueError(f"Tables of {size} are impossible when the smallest seats {smallest}.")
    if entrants < smallest:
        raise ValueError(f"{entrants} entrants cannot fill a table of {smallest}.")
    count = min(-(-entrants // size), entrants // smallest)
    each, larger = divmod(min(entrants, count * size), count)
    return [each + 1] * larger + [each] * (count - larger)


def count_byes(history: History) -> Counter[int]:
    return Counter(entrant for played in history for entrant in played.byes)


def count_meetings(history: History) -> Counter[tuple[int, int]]:
    """How often each two entrants have shared a table, under both orders of the pair."""
    return Counter(
        pair
        for played in history
        for result in played.results
        for pair in permutations(result.order, 2)
    )


def choose_byes(preference: Sequence[int], count: int, byes: Counter[int]) -> tuple[int, ...]:
    """The first `count` in order of preference among those with the fewest byes so far."""
    return tuple(sorted(preference, key=lambda entrant: byes[entrant])[:count])


def spread(
    ranked: Sequence[int], sizes: Sequence[int], met: Counter[tuple[int, int]]
) -> list[tuple[int, ...]]:
    """Deal entrants to the tables back and forth, so that the tables are alike in strength.

    Within each pass, an entrant skips the tables that hold someone it has met, if it can.
    """
    tables: list[list[int]] = [[] for _ in sizes]
    waiting = iter(ranked)
    for seat in range(max(sizes)):
        # The best seeds lead the smaller tables.
        free = [table for table, size in zip(tables, sorted(sizes), strict=True) if size > seat]
        if seat % 2:
            free.reverse()
        while free:
            entrant = next(waiting)
            repeats = []
            for table in free:
                repeats.append(sum(met[entrant, other] for other in table))
                if not repeats[-1]:
                    break
            free.pop(repeats.index(min(repeats))).append(entrant)
    return [tuple(table) for table in tables]
