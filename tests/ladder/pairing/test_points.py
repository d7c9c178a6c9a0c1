from fractions import Fraction
from itertools import combinations_with_replacement

import pytest

from ladder.pairing.points import finishing_order, match_points, set_points, tied_at_the_cut
from ladder.pairing.rounds import PlayedRound, Result, table_sizes
from ladder.pairing.standings import round_robin_standings, swiss_standings
from tests.ladder.pairing.playing import TABLES

HALF = Fraction(1, 2)


@pytest.mark.parametrize(("size", "smallest"), TABLES)
def test_tables_shrink_before_anyone_gets_a_bye(size, smallest):
    for entrants in range(smallest, 20):
        possible = [
            sizes
            for count in range(1, 10)
            for sizes in combinations_with_replacement(range(size, smallest - 1, -1), count)
            if sum(sizes) <= entrants
        ]
        best = min(possible, key=lambda s: (-sum(s), len(s), max(s) - min(s)))
        assert table_sizes(entrants, size, smallest) == list(best)


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_the_average_seat_earns_half_a_point_at_any_table(size):
    for places in combinations_with_replacement(range(1, size + 1), size):
        assert sum(match_points(dict(enumerate(places))).values()) == size * HALF


def test_points_are_the_share_of_opponents_beaten_averaged_over_the_set():
    assert match_points({1: 1, 2: 2, 3: 2, 4: 4}) == {1: 1, 2: HALF, 3: HALF, 4: 0}
    assert set_points([{1: 1, 2: 2}, {1: 1, 2: 1}]) == {1: Fraction(3, 4), 2: Fraction(1, 4)}


def test_extra_sets_split_ties_without_undoing_the_first():
    first, extra = {1: HALF, 2: HALF, 3: 1, 4: 0}, {1: HALF, 2: 1, 3: 0, 4: HALF}
    assert [tied_at_the_cut([first], advance) for advance in range(4)] == [0, 0, 1, 0]
    assert finishing_order([first]) == [3, 1, 2, 4]
    assert finishing_order([first, extra]) == [3, 2, 1, 4]
    assert not tied_at_the_cut([first, extra], 2)


def test_buchholz_counts_an_unplayed_round_as_ones_own_score():
    # The example in the README of the `tiebreak` library, which follows FIDE's 2023 rules.
    history = [
        PlayedRound((Result((1, 3), (HALF, HALF)), Result((2, 4), (1, 0), walkover=True))),
        PlayedRound((Result((2, 1), (1, 0)),), byes=(3,)),
    ]
    rows = [(row.entrant, row.points, row.buchholz) for row in swiss_standings(4, history)]
    assert rows == [(2, 2, 2.5), (3, 1.5, 2), (1, 0.5, 3.5), (4, 0, 0)]


def test_a_round_robin_tie_goes_to_whoever_won_the_meeting():
    wins = [(2, 1), (1, 3), (1, 4), (2, 4), (3, 2), (4, 3)]
    history = [PlayedRound((Result(pair, (1, 0)),)) for pair in wins]
    rows = round_robin_standings(4, history)
    assert [(row.entrant, row.sonneborn_berger) for row in rows] == [(2, 3), (1, 2), (4, 1), (3, 2)]


def test_an_extra_bye_in_a_round_robin_is_worth_ones_own_average():
    history = [
        PlayedRound((Result((1, 2, 3), (1, HALF, 0)),), byes=(4,)),
        PlayedRound((Result((4, 1, 2), (1, HALF, 0)),), byes=(3,)),
    ]
    rows = round_robin_standings(4, history)
    assert [(row.entrant, row.points) for row in rows] == [(4, 2), (1, 1.5), (2, 0.5), (3, 0)]
