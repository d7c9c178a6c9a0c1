"""Plays a format to its end with made-up results, and brute force to check it against."""

from itertools import combinations

from ladder.pairing.formats import next_rounds
from ladder.pairing.points import finishing_order, match_points
from ladder.pairing.rounds import PlayedRound, Result

# (table size, the game's smallest table)
TABLES = [(2, 2), (3, 2), (4, 2), (5, 2), (3, 3), (4, 3), (5, 3)]


def fields(smallest=2):
    """Every size up to 64. A game that cannot seat pairs differs only in small fields and byes."""
    return range(2, 65) if smallest == 2 else range(smallest, 21)


def play_round(paired, chance=None):
    """Places are drawn at random, ties included; with no `chance`, the better seed wins."""
    results = []
    for table in paired.tables:
        points = match_points(
            {seat: chance.randint(1, 6) if chance else seat for seat in table.seats}
        )
        order = tuple(finishing_order([points]))
        earned = tuple(points[seat] for seat in order)
        results.append(Result(order, earned, table.advance, table.bracket))
    return PlayedRound(tuple(results), paired.byes)


def play_out(rules, entrants, chance=None):
    history = []
    while paired := next_rounds(rules, entrants, history):
        history += [play_round(one, chance) for one in paired]
        assert len(history) < 200
    return history


def pairs_in(tables):
    return [pair for table in tables for pair in combinations(sorted(table), 2)]


def orders(played):
    return [result.order for result in played.results]


def present(played):
    return sorted([*played.byes, *(seat for order in orders(played) for seat in order)])


def seatings(field, sizes, met=frozenset()):
    """Every way to split the field into tables of these sizes that avoids the pairs in `met`."""
    if not field:
        yield []
        return
    for size in set(sizes):
        others = list(sizes)
        others.remove(size)
        for mates in combinations(field[1:], size - 1):
            table = (field[0], *mates)
            if met.isdisjoint(pairs_in([table])):
                rest = [entrant for entrant in field if entrant not in table]
                yield from ([table, *more] for more in seatings(rest, others, met))
