"""Swiss rounds: entrants on like points meet, and nobody meets again while that can be avoided."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations

import numpy as np

from ladder.pairing.clean_round import find_clean_round
from ladder.pairing.rounds import (
    History,
    Round,
    Table,
    choose_byes,
    count_byes,
    count_meetings,
    spread,
    table_sizes,
)
from ladder.pairing.seating import FORBIDDEN, Integers, Seating, seat_in_order, tables_of

Meetings = Counter[tuple[int, int]]
Points = Mapping[int, Fraction]

# One repeat outweighs any gaps in points, which are counted in hundredths and squared.
REPEAT = 10**13
BYE = 0  # Stands in for the missing opponent; no entrant has this seed.


def default_rounds(entrants: int, size: int) -> int:
    """Enough rounds to single out a winner among pairs; a field that fits one table plays one."""
    return 1 if entrants <= size else (entrants - 1).bit_length()


def swiss_round(points: Points, history: History, size: int, smallest: int = 2) -> Round:
    """The next round for the entrants in `points`. Byes go to the lowest who had the fewest."""
    ranked = sorted(points, key=lambda entrant: (-points[entrant], entrant))
    sizes = table_sizes(len(ranked), size, smallest)
    met, had = count_meetings(history), count_byes(history)
    byes = choose_byes(ranked[::-1], len(ranked) - sum(sizes), had)
    playing = [entrant for entrant in ranked if entrant not in byes]
    # Another entrant may take a bye instead, if it has had no more than the one it replaces.
    most = max((had[entrant] for entrant in byes), default=-1)
    may_rest = [entrant for entrant in ranked if had[entrant] == most]
    owed = [entrant for entrant in byes if had[entrant] < most]

    if size == 2:
        tables = pair_off(playing, byes, may_rest, points, met)
    elif not met:
        tables = spread(playing, sizes, met)
    else:
        tables = _swap_out_repeats(playing, sizes, points, met)
        if _repeats(tables, met):
            field = [entrant for entrant in ranked if entrant not in owed]
            tables = find_clean_round(field, sizes, may_rest, met) or tables

    position = {entrant: index for index, entrant in enumerate(ranked)}
    in_order = sorted(sorted(position[entrant] for entrant in table) for table in tables)
    seated = {entrant for table in tables for entrant in table}
    return Round(
        tuple(Table(tuple(ranked[index] for index in table)) for table in in_order),
        tuple(entrant for entrant in ranked if entrant not in seated),
    )


def pair_off(
    ranked: Sequence[int],
    bye: Sequence[int],
    may_rest: Sequence[int],
    points: Points,
    met: Meetings,
) -> list[tuple[int, ...]]:
    """Pair from the top; if that leaves a repeat, match ever more of the bottom optimally.

    Once the part matched is twice as large as the number of rounds played it always has a clean
    pairing (Dirac's theorem), so a large field never needs the cubic matching as a whole.
    """
    folded = pairs = _fold(ranked, points, met)
    reopened = 0
    while _repeats(pairs, met) and reopened < len(folded):
        reopened = 2 * reopened or 4
        pool = [entrant for pair in folded[-reopened:] for entrant in pair]
        pairs = folded[:-reopened] + _match([*pool, *bye], may_rest, points, met)
    return pairs


def _repeats(tables: Sequence[tuple[int, ...]], met: Meetings) -> int:
    return sum(met[pair] for table in tables for pair in combinations(table, 2))


def _fold(ranked: Sequence[int], points: Points, met: Meetings) -> list[tuple[int, ...]]:
    """The top half of each group on equal points meets its bottom half."""
    waiting = list(ranked)
    level_with = Counter(points[entrant] for entrant in ranked)
    pairs: list[tuple[int, ...]] = []
    while waiting:
        group = level_with[points[waiting[0]]]
        half = max(group // 2, 1)
        choices = waiting[half:group] + waiting[half - 1 : 0 : -1] + waiting[group:]
        pair = (waiting[0], next((c for c in choices if not met[waiting[0], c]), choices[0]))
        for entrant in pair:
            waiting.remove(entrant)
            level_with[points[entrant]] -= 1
        pairs.append(pair)
    return pairs


def _match(
    pool: Sequence[int], may_rest: Sequence[int], points: Points, met: Meetings
) -> list[tuple[int, ...]]:
    # Here, as every process of a site loads this module, and few of them pair.
    import networkx

    score = {entrant: round(100 * points[entrant]) for entrant in pool}
    graph = networkx.Graph()
    for one, other in combinations(pool, 2):
        gap = score[one] - score[other]
        graph.add_edge(one, other, weight=-(REPEAT * met[one, other] + gap**2))
    if len(pool) % 2:
        for entrant in set(pool).intersection(may_rest):
            graph.add_edge(entrant, BYE, weight=-(score[entrant] ** 2))
    matching = networkx.max_weight_matching(graph, maxcardinality=True)
    return sorted(tuple(sorted(pair)) for pair in matching if BYE not in pair)


def _swap_out_repeats(
    ranked: Sequence[int], sizes: Sequence[int], points: Points, met: Meetings
) -> list[tuple[int, ...]]:
    """Fill the tables in order of rank, then swap entrants out of repeats (a tabu search)."""
    index = {entrant: position for position, entrant in enumerate(ranked)}
    scores = np.array([round(100 * points[entrant]) for entrant in ranked])
    cost = (scores[:, None] - scores) ** 2
    for (one, other), times in met.items():
        if one in index and other in index:
            cost[index[one], index[other]] += REPEAT * times
    seating = Seating(seat_in_order(sizes), cost)
    best, lowest = seating.table_of.copy(), seating.own_costs().sum()
    resting_until = np.zeros(len(ranked), dtype=np.int64)
    chance = random.Random(len(met))
    for step in range(8 * len(ranked) if len(sizes) > 1 else 0):
        movers = np.flatnonzero(seating.own_costs() >= REPEAT)[:32]
        if not len(movers):
            break
        changes = seating.swap_costs(movers)
        changes[:, resting_until > step] = FORBIDDEN
        changes[resting_until[movers] > step] = FORBIDDEN
        if changes.min() == FORBIDDEN:
            continue
        row, other = divmod(int(changes.argmin()), len(ranked))
        seating.swap(movers[row], other)
        resting_until[movers[row]] = step + chance.randint(2, 5)
        if (total := seating.own_costs().sum()) < lowest:
            best, lowest = seating.table_of.copy(), total
    return tables_of(_close_gaps(Seating(best, cost)), ranked)


def _close_gaps(seating: Seating) -> Integers:
    """Escaping a repeat may take an entrant far from its equals: make every swap that helps."""
    improving = True
    while improving:
        improving = False
        for mover in np.flatnonzero(seating.own_costs()):
            (changes,) = seating.swap_costs(np.array([mover]))
            if changes.min() < 0:
                seating.swap(int(mover), int(changes.argmin()))
                improving = True
    return seating.table_of
