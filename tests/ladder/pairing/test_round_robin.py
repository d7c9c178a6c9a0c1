from collections import Counter
from itertools import combinations_with_replacement
from math import comb

import pytest

from ladder.pairing.formats import ROUND_ROBIN, Rules, expected_matches
from ladder.pairing.round_robin import berger, round_robin
from ladder.pairing.rounds import table_sizes
from tests.ladder.pairing.playing import TABLES, fields, pairs_in, seatings

# FIDE C.05, annex 1.
BERGER = {
    4: "14 23|43 12|24 31",
    6: "16 25 34|64 53 12|26 31 45|65 14 23|36 42 51",
    8: "18 27 36 45|85 64 73 12|28 31 47 56|86 75 14 23|38 42 51 67|87 16 25 34|48 53 62 71",
}


def meetings(schedule):
    return Counter(pairs_in(table.seats for one in schedule for table in one.tables))


@pytest.mark.parametrize("entrants", BERGER)
def test_pairs_follow_the_published_berger_tables(entrants):
    written = (" ".join("{}{}".format(*t.seats) for t in one.tables) for one in berger(entrants))
    assert "|".join(written) == BERGER[entrants]


def test_in_an_odd_field_the_missing_seed_is_the_bye():
    assert [one.byes for one in berger(5)] == [(1,), (4,), (2,), (5,), (3,)]


@pytest.mark.parametrize(
    ("entrants", "size", "rounds"),
    [(15, 3, 7), (16, 4, 5), (9, 3, 4), (25, 5, 6), (27, 3, 13), (64, 4, 21), (5, 5, 1)],
)
def test_everyone_meets_exactly_once_as_in_the_optimal_schedules(entrants, size, rounds):
    schedule = round_robin(entrants, size)
    assert len(schedule) == rounds
    assert Counter(meetings(schedule).values()) == {1: comb(entrants, 2)}


@pytest.mark.parametrize(("size", "smallest"), TABLES)
def test_every_field_meets_in_full_with_even_byes_and_close_to_the_estimate(size, smallest):
    for entrants in fields(smallest):
        sizes = table_sizes(entrants, size, smallest)
        schedule = round_robin(entrants, size, smallest, effort=max(30 - entrants, 0))
        byes = Counter(dict.fromkeys(range(1, entrants + 1), 0))
        for one in schedule:
            seated = [seat for table in one.tables for seat in table.seats]
            assert sorted([*seated, *one.byes]) == sorted(byes)
            assert sorted(len(table.seats) for table in one.tables) == sorted(sizes)
            byes.update(one.byes)
            assert max(byes.values()) - min(byes.values()) <= 1
        met = meetings(schedule)
        assert len(met) == comb(entrants, 2)
        assert max(met.values()) <= (1 if size == 2 else 5)
        estimate = expected_matches(Rules(ROUND_ROBIN, size, smallest), entrants)
        assert abs(len(estimate) - len(schedule)) <= max(2, len(schedule) / 4)


@pytest.mark.parametrize(("entrants", "size"), [(4, 3), (5, 3), (6, 3), (7, 4), (8, 4)])
def test_small_fields_meet_as_evenly_as_brute_force_can_manage(entrants, size):
    schedule = round_robin(entrants, size)
    field = list(range(1, entrants + 1))
    possible = [pairs_in(tables) for tables in seatings(field, table_sizes(entrants, size))]

    def unevenness(met):
        return comb(entrants, 2) - len(met), sum(times**2 for times in met.values())

    best = min(
        unevenness(Counter(pair for pairs in (possible[0], *others) for pair in pairs))
        for others in combinations_with_replacement(possible, len(schedule) - 1)
    )
    assert unevenness(meetings(schedule)) == best


def test_a_set_number_of_rounds_cuts_or_repeats_the_schedule():
    assert set(meetings(round_robin(4, 2, rounds=6)).values()) == {2}
    short = round_robin(20, 4, rounds=3)
    assert len(short) == 3
    assert set(meetings(short).values()) == {1}
