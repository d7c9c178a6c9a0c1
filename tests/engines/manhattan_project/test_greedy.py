import pytest

from benchmarks.balance_manhattan_project import beats_random, play
from engines.chance import Chance
from engines.manhattan_project import GAME
from engines.manhattan_project import moves as m
from tests.engines.manhattan_project.support import V1, V2, go, position, stand


def greedy(state):
    return GAME.greedy(state.view(state.to_act), state.legal_moves(), Chance("a", "test"))


@pytest.mark.parametrize("players", GAME.player_counts)
def test_greedy_reaches_the_goal_and_beats_random(players):
    for number, game in enumerate([V1, V2]):
        assert play(game, players, str(number), range(players)).outcome().reason == "goal"
        assert beats_random(game, players, number)


def test_greedy_fetches_its_crew_once_a_bomb_is_fuelled():
    state = position(uranium=3, hand=["U01"])
    stand(state, "reactor", 0, "S")
    assert greedy(state) == m.RETRIEVE


def test_greedy_tests_its_smaller_bomb_and_never_its_only_one():
    assert greedy(position(3, bombs=["P01", "P13"])) == m.TestBomb("P01")
    assert greedy(position(3, bombs=["P13"])) == m.LoadBomb("P13")


@pytest.mark.parametrize(
    "asset",
    [
        {"uranium": 2},
        {"yellowcake": 4},
        {"hand": ["U11"]},
        {"buildings": ["mine-7"]},
        {"workers": "LLLLS"},
    ],
)
def test_evaluate_counts_what_has_not_scored_yet(asset):
    ahead, behind = GAME.evaluate(position(**asset))
    assert ahead > behind


def test_evaluate_rises_with_building_and_loading_and_only_a_win_reaches_the_goal():
    state = position(5, workers="LLLLEES", uranium=8, money=50, hand=["U11"], bombs=["U10"])
    values = [GAME.evaluate(state)[0]]
    go(state, "U11")
    values.append(GAME.evaluate(state)[0])
    state.apply(m.LoadBomb("U11"))
    assert values[0] < values[1] < state.goal <= GAME.evaluate(state)[0]
