"""The house bot has reason to use the whole board, and no one-track bot gets the better of it."""

from statistics import mean

import pytest

from benchmarks.balance_manila import barred_bots, challenge, exploit_bots, first_greedy, play
from engines.manila import GAME, events
from tests.engines.manila.support import of_type


def habits(game):
    """The share of actions that catch fish, and each seat's count of tiles."""
    actions, tiles = [], []
    for seed in "abcd":
        state, seen = play(game, [game.greedy] * 3, seed)
        actions += [event.action for event in of_type(seen, events.ActionBegan)]
        tiles += [len(player.tiles) for player in state.seats]
    return actions.count("fish") / len(actions), tiles


def test_greedy_fishes_and_takes_tiles_under_version_2_as_it_did_not_before():
    (old_fishing, old_tiles), (fishing, tiles) = habits(GAME.under(1)), habits(GAME.under(2))
    assert old_fishing < 0.04 < fishing < 0.15
    assert mean(old_tiles) < 2.5 < mean(tiles)
    assert 0 < tiles.count(5) < len(tiles)


@pytest.mark.parametrize(
    "name", ["always manila", "always field", "fishes and sells", "fishes, sells and boosts"]
)
def test_a_bot_with_one_idea_loses_to_greedy(name):
    _, leads = challenge(GAME, exploit_bots(GAME.greedy)[name], GAME.greedy, players=2, deals=2)
    assert mean(leads) < 0


def test_pricing_moves_beats_trying_them_as_version_1_does():
    _, leads = challenge(GAME, first_greedy, GAME.greedy, players=2, deals=6)
    assert mean(leads) < 0


@pytest.mark.parametrize("name", ["does nothing", "fishes, sells and boosts"])
def test_a_table_that_dawdles_or_loops_the_boost_gets_no_longer_a_game(name):
    state, seen = play(GAME, [exploit_bots(GAME.greedy)[name]] * 2, "stall")
    assert state.turn == 2 * (1 + 22)
    assert len(of_type(seen, events.ActionBegan)) == 2 * 22


def test_the_benchmarks_bars_hold_back_even_bots_that_want_nothing_else():
    eager = exploit_bots(GAME.greedy)
    anglers, visitors = barred_bots(eager["always fish"]), barred_bots(eager["always manila"])
    bots = [
        anglers["never fishes"],
        visitors["stops at the first path"],
        visitors["stops at the fourth path"],
    ]
    state, seen = play(GAME, bots, "bars")
    assert "fish" not in [e.action for e in of_type(seen, events.ActionBegan) if e.seat == 0]
    assert [player.track for player in state.seats[1:]] == [2, 13]
