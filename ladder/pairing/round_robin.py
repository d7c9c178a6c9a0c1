"""Round robins: Berger's tables for pairs, and meetings as even as can be at larger tables."""

import random
from itertools import cycle, islice
from math import comb

import numpy as np

from ladder.pairing.designs import perfect_schedule
from ladder.pairing.rounds import Round, Table, table_sizes
from ladder.pairing.seating import Integers, Seating, seat_in_order, tables_of

# A pair's cost is the cube of its meetings, and this much more if it never meets.
NEVER_MET = 40
# How many times a round may be seated afresh in search of a better schedule of one length.
EFFORT = 600


def round_robin(
    entrants: int, size: int, smallest: int = 2, rounds: int | None = None, effort: int = EFFORT
) -> list[Round]:
    """The rounds for entrants 1 to `entrants`: `rounds` of them, or enough for all to meet."""
    sizes = table_sizes(entrants, size, smallest)
    if sizes[0] == 2:
        schedule = berger(entrants)
    elif design := perfect_schedule(entrants, sizes[0]):
        schedule = [
            Round(tuple(Table(tuple(index + 1 for index in table)) for table in tables))
            for tables in design
        ]
    else:
        return _search(entrants, sizes, rounds, effort)
    return list(islice(cycle(schedule), rounds or len(schedule)))


def fewest_rounds(entrants: int, size: int, smallest: int = 2) -> int:
    """No shorter schedule lets every pair meet."""
    pairs_per_round = sum(comb(seats, 2) for seats in table_sizes(entrants, size, smallest))
    return -(-comb(entrants, 2) // pairs_per_round)


def berger(entrants: int) -> list[Round]:
    """FIDE's Berger tables. In an odd field, whoever would meet the missing seed has a bye."""
    last = entrants + entrants % 2
    ring = last - 1
    schedule = []
    for number in range(ring):
        pivot = number * (last // 2)
        lead = pivot % ring + 1
        pairs = [(last, lead) if number % 2 else (lead, last)]
        pairs += [((pivot + n) % ring + 1, (pivot - n) % ring + 1) for n in range(1, last // 2)]
        tables = tuple(Table(pair) for pair in pairs if max(pair) <= entrants)
        schedule.append(Round(tables, (lead,) if last > entrants else ()))
    return schedule


def _search(entrants: int, sizes: list[int], rounds: int | None, effort: int) -> list[Round]:
    # Each step costs more in a large field, where it also gains less.
    effort = min(effort, effort * 32**2 // entrants**2)
    draft = _Draft(entrants, sizes)
    for _ in range(rounds or fewest_rounds(entrants, sizes[0], sizes[-1])):
        draft.add_round()
    draft.improve(effort)
    while rounds is None and draft.strangers():
        draft.add_round()
        # Searching hard pays only once it might save a round.
        draft.improve(effort if draft.strangers() < entrants else effort // 10)
    return draft.rounds()


class _Draft:
    """A schedule improved one round at a time, with the other rounds held still."""

    def __init__(self, entrants: int, sizes: list[int]) -> None:
        self.entrants = entrants
        self.sizes = sizes
        self.random = random.Random(entrants)
        self.meetings = np.zeros((entrants, entrants), dtype=np.int64)
        self.seated: list[Integers] = []
        self.table_of: list[Integers] = []

    def add_round(self) -> None:
        # Byes pass round the field in turn, from the last seed up.
        byes = self.entrants - sum(self.sizes)
        resting = {(-1 - len(self.seated) * byes - n) % self.entrants for n in range(byes)}
        seated = [index for index in range(self.entrants) if index not in resting]
        self.random.shuffle(seated)
        self.seated.append(np.array(seated))
        self.table_of.append(seat_in_order(self.sizes))
        self._count(-1, +1)
        self._reseat(-1, shakes=0)

    def improve(self, effort: int) -> None:
        for step in range(effort):
            apart = self.meetings[np.triu_indices(self.entrants, 1)] if step % 16 == 0 else None
            if apart is not None and apart.max() - apart.min() <= 1:
                return
            self._reseat(step % len(self.seated), shakes=2)

    def strangers(self) -> int:
        return (int(np.count_nonzero(self.meetings == 0)) - self.entrants) // 2

    def rounds(self) -> list[Round]:
        schedule = []
        for seated, table_of in zip(self.seated, self.table_of, strict=True):
            numbers = (seated + 1).tolist()
            tables = sorted(tuple(sorted(table)) for table in tables_of(table_of, numbers))
            byes = sorted(set(range(1, self.entrants + 1)).difference(numbers))
            schedule.append(Round(tuple(map(Table, tables)), tuple(byes)))
        return schedule

    def _count(self, number: int, sign: int) -> None:
        seated, table_of = self.seated[number], self.table_of[number]
        together = table_of[:, None] == table_of
        np.fill_diagonal(together, False)
        self.meetings[seated[:, None], seated] += sign * together

    def _reseat(self, number: int, shakes: int) -> None:
        """Shake a round up, let it settle by the best swaps, and keep it unless it is worse."""
        self._count(number, -1)
        seated = self.seated[number]
        met = self.meetings[seated[:, None], seated]
        cost = (met + 1) ** 3 - met**3 - NEVER_MET * (met == 0)
        np.fill_diagonal(cost, 0)
        seating = Seating(self.table_of[number], cost)
        before = seating.own_costs().sum()
        everyone = np.arange(len(seated))
        for _ in range(shakes):
            seating.swap(*self.random.sample(range(len(seated)), 2))
        while (changes := seating.swap_costs(everyone)).min() < 0:
            seating.swap(*divmod(self.random.choice(_lowest(changes)), len(seated)))
        if seating.own_costs().sum() <= before:
            self.table_of[number] = seating.table_of
        self._count(number, +1)


def _lowest(values: Integers) -> list[int]:
    return np.flatnonzero(values == values.min()).tolist()
