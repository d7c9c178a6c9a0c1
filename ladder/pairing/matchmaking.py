"""Continuous matchmaking: the next table, from whoever is free now.

Owners take turns to lead a table, so entering more bots buys no more of the ladder's capacity.
The leader is joined by near ratings that it has not just met, and house bots fill what is left.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from scipy.optimize import linear_sum_assignment

# What makes an opponent less welcome, each as the rating gap that would be as bad.
REPEAT_COST = 60.0  # for each recent meeting with someone at the table
HOUSE_COST = 150.0
UNDER_WAY_COST = 2000.0  # already playing someone at the table, whom a slow bot would tie up
CHANCE_COST = 200.0  # at most; it keeps distant parts of the field linked by results
REMEMBERED_OPPONENTS = 12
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


def next_table(
    candidates: Sequence[Candidate],
    size: int,
    chance: random.Random,
    *,
    one_per_owner: bool = True,
    placements_only: bool = False,
) -> list[Candidate]:
    """Choose a table, in seat order, or raise NoTable.

    Pass busy bots too: their owners have had a turn. House bots lead only if nobody else can.
    """
    house = [bot for bot in candidates if bot.is_house]
    queue = _owners_by_wait(candidates, chance)
    if not house:
        _check_enough(queue, size, one_per_owner)
    table = [_leader(queue or [house], chance, placements_only)]

    # Owners who have just played sit this one out, if there are enough others.
    rested = queue[: max(len(queue) // 2, 2 * size)]
    pool = [bot for bots in rested for bot in bots[: 1 if one_per_owner else size]] + house
    while len(table) < size:
        owners = {bot.owner for bot in table if one_per_owner and not bot.is_house}
        seated = {bot.bot for bot in table}
        pool = [bot for bot in pool if bot.bot not in seated and bot.owner not in owners]
        table.append(min(pool or house, key=lambda bot: _cost(bot, table, chance)))
    return _even_seats(table, chance)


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


def _owners_by_wait(
    candidates: Sequence[Candidate], chance: random.Random
) -> list[list[Candidate]]:
    """Each owner's free bots. Owners, and then their bots, are in order of longest wait."""
    owned = defaultdict(list)
    for bot in candidates:
        if not bot.is_house:
            owned[bot.owner].append(bot)
    for bots in owned.values():
        bots.sort(key=lambda bot: bot.last_table)
    queue = sorted(owned.values(), key=lambda bots: (bots[-1].last_table, chance.random()))
    return [free for bots in queue if (free := [bot for bot in bots if bot.room > 0])]


def _check_enough(queue: list[list[Candidate]], size: int, one_per_owner: bool) -> None:
    free = sum(map(len, queue))
    if free < size:
        raise NoTable(f"A table needs {size} free bots; the ladder has {free}, and no house bots.")
    if one_per_owner and len(queue) < size:
        raise NoTable(
            f"A table needs bots of {size} different owners; "
            f"the free bots belong to {len(queue)}, and the ladder has no house bots."
        )


def _leader(
    queue: list[list[Candidate]], chance: random.Random, placements_only: bool
) -> Candidate:
    placing = [new for bots in queue if (new := [bot for bot in bots if bot.placements_left])]
    if placements_only and not placing:
        raise NoTable("No new version is free to be placed.")
    if placing and (placements_only or chance.random() < PLACEMENT_SHARE):
        queue = placing
    return min(queue[0], key=lambda bot: bot.last_table)


def _cost(bot: Candidate, table: Sequence[Candidate], chance: random.Random) -> float:
    gap = sum(abs(bot.rating - other.rating) for other in table)
    repeats = sum(other.recent_opponents.count(bot.bot) for other in table)
    return (
        (gap + REPEAT_COST * repeats) / len(table)
        + HOUSE_COST * bot.is_house
        + UNDER_WAY_COST * any(bot.bot in other.playing_with for other in table)
        + CHANCE_COST * chance.random()
    )


def _even_seats(table: list[Candidate], chance: random.Random) -> list[Candidate]:
    """Give each bot, as far as possible, the seat that it has had least."""
    chance.shuffle(table)
    # House bots play far more than others, and give way to them.
    costs = [
        [count * (0.001 if bot.is_house else 1) for count in _seat_counts(bot, len(table))]
        for bot in table
    ]
    _, positions = linear_sum_assignment(costs)
    return [table[index] for index in positions.argsort()]


def _seat_counts(bot: Candidate, size: int) -> list[int]:
    return bot.seat_counts if len(bot.seat_counts) == size else [0] * size
