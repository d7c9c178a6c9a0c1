"""Continuous matchmaking: the next table, from whoever is free now.

Owners take turns to lead a table, so entering more bots buys no more of the ladder's capacity.
The leader is joined by near ratings that it has not just met, and house bots fill what is left.
"""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

import scipy

# What makes an opponent less welcome, each as the rating gap that would be as bad.
REPEAT_COST = 20.0  # for each recent meeting with someone at the table
HOUSE_COST = 150.0
UNDER_WAY_COST = 2000.0  # already playing someone at the table, whom a slow bot would tie up
CHANCE_COST = 300.0  # at most; it keeps distant parts of the field linked by results
REMEMBERED_OPPONENTS = 12
# A version is paired by its fit once that has this many games, and by its bot's Elo until then.
GAMES_TO_PAIR_BY_FIT = 10
# While new versions are being placed, this share of the tables is theirs to lead.
PLACEMENT_SHARE = 0.5


class NoTable(Exception):
    """No table can be filled; the message says why."""


@dataclass
class Candidate:
    """A bot on the ladder. `seat` keeps its counts up to date from one table to the next."""

    bot: int
    owner: int | None
    """None for a house bot, which is always free and may hold several seats of a table."""
    rating: float
    room: int = 1
    """How many more matches it can take now."""
    placements_left: int = 0
    last_table: int = 0
    """The number of the last table it sat at; 0 if none."""
    recent_opponents: list[int] = field(default_factory=list)
    seat_counts: list[int] = field(default_factory=list)
    """How often it has had each seat."""
    playing_with: set[int] = field(default_factory=set)
    """The bots that it sits with in unfinished matches."""

    @property
    def is_house(self) -> bool:
        return self.owner is None


class Turns:
    """The owners of a field in order of longest wait, which is kept from one table to the next.

    Pass busy bots too: their owners have had a turn.
    """

    def __init__(self, candidates: Iterable[Candidate], chance: random.Random) -> None:
        self._chance = chance
        self._house: list[Candidate] = []
        self._owned: dict[int, list[Candidate]] = defaultdict(list)
        for bot in candidates:
            (self._house if bot.owner is None else self._owned[bot.owner]).append(bot)
        # The owners that have any, in order of turn: their free bots, and those being placed.
        self._free: dict[int | None, list[Candidate]] = {}
        self._placing: dict[int, list[Candidate]] = {}
        self._send_to_the_back(self._owned)

    def next_table(
        self, size: int, *, one_per_owner: bool = True, placements_only: bool = False
    ) -> list[Candidate]:
        """Choose a table, in seat order, or raise NoTable. House bots lead if nobody else can."""
        # Owners who have just played sit this one out, if there are enough others.
        rested = list(islice(self._free.values(), max(len(self._free) // 2, 2 * size)))
        if not self._house:
            _check_enough(rested[:size], size, one_per_owner)
        leader = self._leader(placements_only)
        if one_per_owner:
            leaders_own = self._free.get(leader.owner)
            pool = [bots[0] for bots in rested if bots is not leaders_own]
        else:
            pool = [bot for bots in rested for bot in bots[:size] if bot is not leader]
        pool += [bot for bot in self._house if bot is not leader]
        table = [leader]
        while len(table) < size:
            table.append(_take_most_welcome(pool or list(self._house), table, self._chance))
        return _even_seats(table, self._chance)

    def seat(self, table: Sequence[Candidate], number: int) -> None:
        """Note that the table has been formed. Its owners have had their turn."""
        seat(table, number)
        self._send_to_the_back({bot.owner for bot in table if bot.owner is not None})

    def _send_to_the_back(self, owners: Iterable[int]) -> None:
        def turn(owner: int) -> tuple[int, float, int]:
            return max(map(_last_table, self._owned[owner])), self._chance.random(), owner

        for owner in sorted(owners, key=turn):
            self._free.pop(owner, None)
            self._placing.pop(owner, None)
            if free := [bot for bot in self._owned[owner] if bot.room > 0]:
                free.sort(key=_last_table)
                self._free[owner] = free
            if placing := [bot for bot in free if bot.placements_left]:
                self._placing[owner] = placing

    def _leader(self, placements_only: bool) -> Candidate:
        first = next(iter(self._free.values()), self._house)
        placing = next(iter(self._placing.values()), None)
        placing = placing or [bot for bot in first if bot.placements_left]
        if placements_only and not placing:
            raise NoTable("No new version is free to be placed.")
        if placing and (placements_only or self._chance.random() < PLACEMENT_SHARE):
            first = placing
        return min(first, key=_last_table)


def next_table(
    candidates: Sequence[Candidate],
    size: int,
    chance: random.Random,
    *,
    one_per_owner: bool = True,
    placements_only: bool = False,
) -> list[Candidate]:
    """One table of a field whose `Turns` are not kept."""
    turns = Turns(candidates, chance)
    return turns.next_table(size, one_per_owner=one_per_owner, placements_only=placements_only)


def seat(table: Sequence[Candidate], number: int) -> None:
    """Note on its bots that the ladder's table of this number has been formed."""
    for position, bot in enumerate(table):
        bot.seat_counts = _seat_counts(bot, len(table))
        bot.seat_counts[position] += 1
    distinct = {bot.bot: bot for bot in table}
    for bot in distinct.values():
        met = [other for other in distinct if other != bot.bot]
        bot.recent_opponents = (bot.recent_opponents + met)[-REMEMBERED_OPPONENTS:]
        bot.last_table = number
        bot.room -= 1
        bot.placements_left = max(0, bot.placements_left - 1)


def _last_table(bot: Candidate) -> int:
    return bot.last_table


def _check_enough(queue: list[list[Candidate]], size: int, one_per_owner: bool) -> None:
    free = sum(map(len, queue))
    if free < size:
        raise NoTable(f"A table needs {size} free bots; the ladder has {free}, and no house bots.")
    if one_per_owner and len(queue) < size:
        raise NoTable(
            f"A table needs bots of {size} different owners; "
            f"the free bots belong to {len(queue)}, and the ladder has no house bots."
        )


def _take_most_welcome(
    pool: list[Candidate], table: Sequence[Candidate], chance: random.Random
) -> Candidate:
    best, lowest = 0, math.inf
    for index in range(len(pool)):
        luck = CHANCE_COST * chance.random()
        # No cost is negative, so luck alone rules out most of a large field.
        if luck < lowest and (cost := _cost(pool[index], table) + luck) < lowest:
            best, lowest = index, cost
    return pool.pop(best)


def _cost(bot: Candidate, table: Sequence[Candidate]) -> float:
    gap, repeats, under_way = 0.0, 0, False
    for other in table:
        gap += abs(bot.rating - other.rating)
        repeats += other.recent_opponents.count(bot.bot)
        under_way |= bot.bot in other.playing_with
    return (
        (gap + REPEAT_COST * repeats) / len(table)
        + HOUSE_COST * bot.is_house
        + UNDER_WAY_COST * under_way
    )


def _even_seats(table: list[Candidate], chance: random.Random) -> list[Candidate]:
    """Give each bot, as far as possible, the seat that it has had least."""
    chance.shuffle(table)
    # House bots play far more than others, and give way to them.
    costs = [
        [count * (0.001 if bot.is_house else 1) for count in _seat_counts(bot, len(table))]
        for bot in table
    ]
    _, positions = scipy.optimize.linear_sum_assignment(costs)
    return [table[index] for index in positions.argsort()]


def _seat_counts(bot: Candidate, size: int) -> list[int]:
    return bot.seat_counts if len(bot.seat_counts) == size else [0] * size
