"""One round's seating under a cost per pair of table-mates, improved by swapping two entrants."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
FORBIDDEN = 2**60


class Seating:
    """Entrants are indices into `cost`, which is symmetric with a zero diagonal."""

    def __init__(self, table_of: Integers, cost: Integers) -> None:
        self.table_of = table_of.copy()
        self.cost = cost
        by_table = np.argsort(table_of, kind="stable")
        starts = np.searchsorted(table_of[by_table], np.arange(table_of.max() + 1))
        # What each entrant would cost at each table: [table, entrant].
        self.cost_at = np.add.reduceat(cost[by_table], starts)

    def own_costs(self) -> Integers:
        return self.cost_at[self.table_of, np.arange(len(self.table_of))]

    def swap_costs(self, movers: Integers) -> Integers:
        """How the total would change if a mover (row) swapped with any entrant (column)."""
        own, tables = self.own_costs(), self.table_of
        change = self.cost_at[:, movers][tables].T + self.cost_at[tables[movers]]
        change -= own[movers, None] + own + 2 * self.cost[movers]
        change[tables[movers, None] == tables] = FORBIDDEN
        return change

    def swap(self, one: int, other: int) -> None:
        here, there = self.table_of[one], self.table_of[other]
        difference = self.cost[other] - self.cost[one]
        self.cost_at[here] += difference
        self.cost_at[there] -= difference
        self.table_of[one], self.table_of[other] = there, here


def seat_in_order(sizes: Sequence[int]) -> Integers:
    """Each entrant's table when the tables are filled one after another."""
    return np.repeat(np.arange(len(sizes)), sizes)


def tables_of(table_of: Integers, entrants: Sequence[int]) -> list[tuple[int, ...]]:
    tables: dict[int, list[int]] = {}
    for entrant, table in zip(entrants, table_of.tolist(), strict=True):
        tables.setdefault(table, []).append(entrant)
    return [tuple(table) for table in tables.values()]
