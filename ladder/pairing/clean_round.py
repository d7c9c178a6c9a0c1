"""Exhaustive search for a round of larger tables at which nobody has met before.

The problem is NP-hard, so above a small field the search gives up after a fixed number of steps.
Sets of entrants are bit masks.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import inf

EXHAUSTIVE_UP_TO = 24
STEPS = 30_000


def find_clean_round(
    field: Sequence[int],
    sizes: Sequence[int],
    may_rest: Sequence[int],
    met: Counter[tuple[int, int]],
) -> list[tuple[int, ...]] | None:
    """Tables of the given sizes with no repeat, leaving out only entrants in `may_rest`."""
    strangers = [
        sum(1 << index for index, other in enumerate(field) if other != one and not met[one, other])
        for one in field
    ]
    steps = inf if len(field) <= EXHAUSTIVE_UP_TO else STEPS
    search = _Search(strangers, {field.index(entrant) for entrant in may_rest}, steps)
    tables = search.seat((1 << len(field)) - 1, tuple(sizes))
    if tables is None:
        return None
    return [tuple(field[index] for index in _members(table)) for table in tables]


def _members(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class _Search:
    def __init__(self, strangers: list[int], may_rest: set[int], steps: float) -> None:
        self.strangers = strangers
        self.may_rest = may_rest
        self.steps = steps
        self.dead_ends: set[tuple[int, tuple[int, ...]]] = set()

    def seat(self, free: int, sizes: tuple[int, ...]) -> list[int] | None:
        if not sizes:
            return [] if self.may_rest.issuperset(_members(free)) else None
        if self.steps <= 0 or (free, sizes) in self.dead_ends:
            return None
        self.steps -= free.bit_count()
        # Whoever has the fewest possible table-mates goes first, so that dead ends show early.
        first = min(_members(free), key=lambda one: (self.strangers[one] & free).bit_count())
        for size in sorted(set(sizes)):
            at = sizes.index(size)
            for table in self._tables(1 << first, self.strangers[first] & free, size - 1):
                if (rest := self.seat(free ^ table, sizes[:at] + sizes[at + 1 :])) is not None:
                    return [table, *rest]
        if first in self.may_rest and free.bit_count() > sum(sizes):
            rest = self.seat(free ^ (1 << first), sizes)
            if rest is not None:
                return rest
        self.dead_ends.add((free, sizes))
        return None

    def _tables(self, seated: int, candidates: int, missing: int) -> Iterator[int]:
        if not missing:
            yield seated
            return
        for one in _members(candidates):
            self.steps -= 1
            if self.steps <= 0 or candidates.bit_count() < missing:
                return
            candidates ^= 1 << one
            yield from self._tables(
                seated | 1 << one, candidates & self.strangers[one], missing - 1
            )
