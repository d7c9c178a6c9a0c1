import copy
import random
import statistics
from collections import Counter

import pytest

from ladder.pairing.matchmaking import Candidate, NoTable, Turns, next_table, seat

PLENTY = 10**6


def field(count, **traits):
    return [Candidate(n, owner=n, rating=1500, room=PLENTY, **traits) for n in range(count)]


def house(count):
    return [Candidate(1000 + n, owner=None, rating=1500) for n in range(count)]


@pytest.fixture(params=[1, 50], ids="{} to a tick".format)
def run(request):
    """The turns are worked out afresh at each tick, and kept within it."""

    def run(bots, size, tables, **rules):
        chance = random.Random(7)
        formed = []
        for number in range(tables):
            if number % request.param == 0:
                turns = Turns(bots, chance)
            formed.append(turns.next_table(size, **rules))
            turns.seat(formed[-1], number + 1)
        return formed

    return run


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_house_bots_fill_the_seats_around_a_lone_bot(run, size):
    for table in run(field(1) + house(2), size, 20):
        assert len(table) == size
        assert [bot.bot for bot in table].count(0) == 1
        assert len({bot.bot for bot in table}) == min(size, 3)


def test_house_bots_play_each_other_when_nobody_else_can(run):
    assert {bot.bot for bot in run(house(2), 4, 1)[0]} == {1000, 1001}


def test_two_bots_of_one_owner_meet_only_where_that_is_allowed(run):
    bots = [Candidate(n, owner=n % 3, rating=1500, room=PLENTY) for n in range(9)]
    assert all(len({bot.owner for bot in table}) == 3 for table in run(bots, 3, 100))
    with pytest.raises(NoTable, match="4 different owners; the free bots belong to 3"):
        run(bots, 4, 1)
    assert len({bot.bot for bot in run(bots, 4, 1, one_per_owner=False)[0]}) == 4


def test_a_bot_is_not_seated_beyond_its_room(run):
    bots = field(3)
    bots[0].room = 2
    assert sum(bots[0] in table for table in run(bots, 2, 30)) == 2
    with pytest.raises(NoTable, match="needs 3 free bots; the ladder has 2"):
        run(bots, 3, 1)


@pytest.mark.parametrize("size", [2, 4])
def test_entering_many_bots_buys_no_more_than_double_the_share(run, size):
    chance = random.Random(3)
    bots = [Candidate(n, min(n, 20), chance.gauss(1500, 200), PLENTY) for n in range(70)]
    tables = run(bots, size, 600)
    shares = Counter(bot.owner for table in tables for bot in table)
    even = 600 * size / 21
    assert even / 2 < min(shares.values()) <= max(shares.values()) < even * 2
    assert len({bot.bot for table in tables for bot in table}) == 70


def test_opponents_are_near_in_rating_and_varied(run):
    bots = [Candidate(n, n, 1000 + 25 * n, PLENTY) for n in range(40)]
    tables = run(bots, 2, 800)
    # Uniform pairing would average a gap of 342.
    assert statistics.fmean(abs(a.rating - b.rating) for a, b in tables) < 170
    for bot in bots:
        assert len({other.bot for table in tables if bot in table for other in table}) > 7


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_every_bot_gets_every_seat_about_equally(run, size):
    bots = field(9) + house(2)
    run(bots, size, 300)
    assert all(max(bot.seat_counts) - min(bot.seat_counts) <= 3 for bot in bots[:9])


def test_a_new_version_is_placed_in_a_burst_that_leaves_room_for_others(run):
    bots = field(50)
    bots[0].placements_left = 20
    seen = [bots[0] in table for table in run(bots, 2, 200)]
    assert sum(seen[:60]) >= 20
    assert not all(seen[:20])
    assert sum(seen[100:]) <= 8


def test_placement_tables_end_with_the_placements(run):
    bots = field(5)
    bots[3].placements_left = 4
    assert all(bots[3] in table for table in run(bots, 2, 4, placements_only=True))
    with pytest.raises(NoTable, match="No new version"):
        run(bots, 2, 1, placements_only=True)


class Steady(random.Random):
    def random(self):
        return 0.25

    def shuffle(self, table):
        pass


@pytest.mark.parametrize("one_per_owner", [True, False])
def test_turns_that_are_kept_give_the_tables_of_turns_worked_out_afresh(one_per_owner):
    chance = random.Random(5)
    bots = house(2) + [
        Candidate(
            n, n % 25, chance.gauss(1500, 200), chance.randint(0, 9), chance.choice([0, 0, 3])
        )
        for n in range(60)
    ]
    twins = copy.deepcopy(bots)
    turns = Turns(bots, Steady())
    for number in range(1, 100):
        kept = turns.next_table(3, one_per_owner=one_per_owner)
        afresh = next_table(twins, 3, Steady(), one_per_owner=one_per_owner)
        turns.seat(kept, number)
        seat(afresh, number)
        assert kept == afresh
