import pytest

from engines.manhattan_project import GAME
from engines.manhattan_project import moves as m
from tests.engines.manhattan_project.support import (
    idle_turn,
    supply_of,
)


@pytest.mark.parametrize(
    ("players", "goal", "counters"),
    [(2, 70, (6, 0)), (3, 60, (8, 4, 0)), (4, 50, (6, 4, 2, 0)), (5, 45, (8, 6, 4, 2, 0))],
)
def test_the_goal_the_counters_and_the_bomb_row_follow_the_player_count(players, goal, counters):
    view = GAME.start(players, "a").view(None)
    assert (view.goal, view.test_counters) == (goal, counters)
    assert (len(view.bomb_row), view.bomb_deck_size) == (players + 1, 29 - players)


def test_the_first_player_starts_with_four_laborers_ten_dollars_and_two_aircraft():
    view = GAME.start(2, "a").snapshot()
    first = view.nations[view.first_player]
    assert first.workers == {"laborer": 4, "engineer": 0, "scientist": 0}
    assert first.unrecruited == {"laborer": 0, "engineer": 4, "scientist": 4}
    assert (first.money, first.fighters, first.bombers) == (10, 1, 1)
    assert not any([first.yellowcake, first.uranium, first.plutonium, first.spies, first.score])
    assert not any([first.buildings, first.hand, first.bombs, *first.contractors.values()])


@pytest.mark.parametrize("players", GAME.player_counts)
def test_four_contractors_of_each_kind_wait_beside_an_empty_bribe_pile(players):
    view = GAME.start(players, "a").view(None)
    assert (view.contractors, view.bribes) == ({"laborer": 4, "engineer": 4, "scientist": 4}, 0)


def test_any_seat_may_be_first_and_play_goes_clockwise():
    states = {state.to_act: state for state in (GAME.start(3, str(n)) for n in range(30))}
    assert set(states) == {0, 1, 2}
    state, order = states[2], []
    for _ in range(4):
        order.append(state.to_act)
        idle_turn(state)
    assert order == [2, 0, 1, 2]


def test_the_fourth_and_fifth_players_pick_a_specialist_after_the_deal():
    state = GAME.start(5, "a")
    order = [(state.first_player + place) % 5 for place in range(5)]
    view = state.view(order[3])
    assert (view.to_act, view.turn, view.building_deck_size, len(view.bomb_row)) == (
        order[3],
        0,
        43,
        6,
    )
    assert list(state.legal_moves()) == [m.TakeBonus("engineer"), m.TakeBonus("scientist")]
    state.apply(m.TakeBonus("scientist"))
    assert state.to_act == order[4]
    state.apply(m.TakeBonus("engineer"))
    nations = [state.nations[seat] for seat in order]
    assert [nation.money for nation in nations] == [10, 12, 14, 12, 14]
    assert list(map(supply_of, nations)) == ["LLLL", "LLLL", "LLLL", "LLLLS", "LLLLE"]
    assert (state.to_act, state.turn) == (order[0], 1)


def test_the_market_opens_with_the_shuffled_starting_buildings_and_one_other():
    starting = {f"{kind}-{n}" for kind in ("factory", "mine", "university") for n in (1, 2)}
    markets = [GAME.start(2, seed).market for seed in "abcd"]
    assert all(set(market[:6]) == starting and len(set(market)) == 7 for market in markets)
    assert len({market[:6] for market in markets}) > 1
    assert len({market[6] for market in markets}) > 1
