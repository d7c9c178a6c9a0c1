import random
from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest

from ladder.pairing.formats import SWISS, Rules, expected_matches, next_rounds, rank
from ladder.pairing.rounds import Round, Table, table_sizes
from ladder.pairing.swiss import swiss_round
from tests.ladder.pairing.playing import (
    TABLES,
    fields,
    orders,
    pairs_in,
    play_out,
    play_round,
    present,
    seatings,
)


def after(entrants, *rounds):
    history = [play_round(Round(tuple(map(Table, tables)))) for tables in rounds]
    (paired,) = next_rounds(Rules(SWISS, 2, rounds=9), entrants, history)
    return pairs_in(table.seats for table in paired.tables)


def test_the_top_half_meets_the_bottom_half_and_then_winners_meet():
    first, second, third = play_out(Rules(SWISS, 2), 8)
    assert orders(first) == [(1, 5), (2, 6), (3, 7), (4, 8)]
    assert orders(second) == [(1, 3), (2, 4), (5, 7), (6, 8)]
    assert orders(third)[0] == (1, 2)


def test_the_only_clean_round_is_found():
    assert sorted(after(4, [(1, 2), (3, 4)], [(1, 3), (2, 4)])) == [(1, 4), (2, 3)]


def test_a_dead_end_costs_one_repeat_and_no_failure():
    rounds = [[(1 + n, 4 + (n + shift) % 3) for n in range(3)] for shift in range(3)]
    pairs = after(6, *rounds)
    assert len(pairs) == 3
    assert sum(low <= 3 < high for low, high in pairs) == 1


@pytest.mark.parametrize(("size", "smallest"), TABLES)
def test_every_field_is_seated_in_full_with_fair_byes_and_as_estimated(size, smallest):
    rules = Rules(SWISS, size, smallest, rounds=3)
    for entrants in fields(smallest):
        history = play_out(rules, entrants, random.Random(entrants))
        byes = Counter(dict.fromkeys(range(1, entrants + 1), 0))
        for played in history:
            assert present(played) == sorted(byes)
            assert all(smallest <= len(order) <= size for order in orders(played))
            byes.update(played.byes)
            assert max(byes.values()) - min(byes.values()) <= 1
        seats = [sum(map(len, orders(played))) for played in history]
        assert expected_matches(rules, entrants) == seats
        if entrants >= 2 * size**2:
            pairs = pairs_in(order for played in history for order in orders(played))
            assert len(pairs) == len(set(pairs))
        total = sum(row.points for row in rank(rules, entrants, history))
        assert total == Fraction(sum(seats), 2) + byes.total()


def clean_round_exists(byes, sizes, met):
    for resting in combinations(byes, len(byes) - sum(sizes)):
        counts = [had + (entrant in resting) for entrant, had in byes.items()]
        field = [entrant for entrant in byes if entrant not in resting]
        if max(counts) - min(counts) <= 1 and next(seatings(field, sizes, met), None):
            return True
    return False


@pytest.mark.parametrize(
    ("size", "smallest", "sweep", "rounds"),
    [
        (2, 2, range(3, 13), 11),
        (3, 2, range(4, 13), 6),
        (3, 3, range(4, 14), 6),
        (4, 3, [13, 16], 5),
    ],
)
def test_a_round_repeats_only_when_brute_force_finds_no_clean_one(size, smallest, sweep, rounds):
    repeated = 0
    for entrants in sweep:
        sizes = table_sizes(entrants, size, smallest)
        for seed in range(4):
            met, byes = set(), Counter(dict.fromkeys(range(1, entrants + 1), 0))
            rules = Rules(SWISS, size, smallest, rounds)
            for played in play_out(rules, entrants, random.Random(seed)):
                pairs = pairs_in(orders(played))
                if not met.isdisjoint(pairs):
                    repeated += 1
                    assert not clean_round_exists(byes, sizes, met)
                met.update(pairs)
                byes.update(played.byes)
                assert max(byes.values()) - min(byes.values()) <= 1
    assert repeated


@pytest.mark.parametrize("size", [2, 5])
def test_a_thousand_entrants_are_paired_cleanly_with_their_equals(size):
    history = play_out(Rules(SWISS, size, rounds=3), 1000, random.Random(1))
    points = {row.entrant: row.points for row in rank(Rules(SWISS, size), 1000, history)}
    pairs = pairs_in(table.seats for table in swiss_round(points, history, size).tables)
    assert set(pairs).isdisjoint(pairs_in(o for played in history for o in orders(played)))
    assert sum(abs(points[one] - points[other]) for one, other in pairs) / len(pairs) < 0.05


def test_the_withdrawn_are_not_paired_and_too_few_end_it():
    rules = Rules(SWISS, 3, 3, rounds=3)
    (paired,) = next_rounds(rules, 4, [], frozenset({2}))
    assert paired == Round((Table((1, 3, 4)),))
    assert next_rounds(rules, 4, [], frozenset({2, 3})) == []
