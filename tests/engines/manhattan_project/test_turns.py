import pytest

from engines.manhattan_project import events as e
from engines.manhattan_project import moves as m
from engines.manhattan_project.position import Worker
from tests.engines.manhattan_project.support import (
    V1,
    V2,
    can_use,
    give,
    go,
    idle_turn,
    listed,
    position,
    stand,
    supply_of,
    work,
)


def test_a_turn_cannot_be_passed_or_ended_before_a_worker_is_placed():
    assert {move.type for move in position().legal_moves()} == {"use_space"}


def test_placing_rules_out_retrieving_and_retrieving_ends_the_turn():
    state = position()
    work(state, "fighter-factory")
    assert list(state.legal_moves()) == [m.END_TURN]
    state.apply(m.END_TURN)
    idle_turn(state)
    state.apply(m.RETRIEVE)
    assert state.to_act == 1


def test_with_no_worker_in_supply_the_only_move_is_to_retrieve():
    state = position(workers="", bombs=["P01"])
    stand(state, "construction", 0, "LLLL")
    assert list(state.legal_moves()) == [m.RETRIEVE]


def test_a_lone_contractor_is_enough_to_place():
    state = position(workers="l")
    stand(state, "construction", 0, "LLLL")
    assert can_use(state, "mine-middle")


def test_one_main_board_placement_comes_before_buildings_in_any_order():
    state = position(buildings=["mine-1", "factory-1"])
    work(state, "fighter-factory")
    assert not listed(state, m.UseSpace)
    work(state, "factory-1")
    work(state, "mine-1")
    assert supply_of(state.nations[0]) == "L"


def test_using_a_building_skips_the_main_board_for_good():
    state = position(buildings=["mine-1"])
    work(state, "mine-1")
    assert list(state.legal_moves()) == [m.END_TURN]


def test_retrieving_needs_a_permanent_worker_to_come_back():
    state = position(workers="LLLLe")
    stand(state, "mine-middle", 0, "l")
    assert m.RETRIEVE not in state.legal_moves()


@pytest.mark.parametrize("site", ["U01", "test-counter"])
def test_a_worker_on_a_bomb_or_the_test_counter_is_reason_enough_to_retrieve(site):
    state = position(bombs=["U01"], tested_bomb="P01")
    stand(state, site, 0, "S", host=0)
    stand(state, site, 0, "e", host=0)
    state.apply(m.RETRIEVE)
    assert (supply_of(state.nations[0]), state.nations[0].placed) == ("LLLLS", {})
    assert state.contractors["engineer"] == 4


def test_the_rulebooks_retrieval_example():
    state = position(workers="Ls", buildings=["mine-1", "mine-6"])
    red, blue = state.nations[0], give(state, 1, workers="LLL", buildings=["factory-1"])
    stand(state, "mine-middle", 0, "L")
    stand(state, "construction", 0, "L")
    stand(state, "factory-1", 0, "L", host=1)
    stand(state, "mine-1", 1, "L", host=0)
    stand(state, "mine-6", 0, "e", host=0)
    stand(state, "fighter-factory", 1, "l")
    state.apply(m.RETRIEVE)
    assert (supply_of(red), supply_of(blue)) == ("LLLL", "LLLL")
    assert e.WorkersReturned(permanent=(3, 1), contractors=3) in state.events(None)
    assert red.unrecruited == {"laborer": 0, "engineer": 4, "scientist": 4}
    assert not any([state.board, red.placed, blue.placed])


def test_contractors_on_a_rivals_buildings_or_in_their_supply_stay():
    state = position(workers="LLL")
    blue = give(state, 1, workers="LLLLe", buildings=["mine-2"])
    stand(state, "mine-2", 0, "Ll", host=1)
    state.apply(m.RETRIEVE)
    assert (supply_of(blue), blue.placed) == ("LLLLe", {"mine-2": (Worker("laborer", None),)})
    assert not can_use(state, "mine-2")


def test_the_design_space_stays_closed_until_its_last_worker_leaves():
    state = position(workers="LLLES")
    stand(state, "construction", 0, "L")
    stand(state, "design-bomb", 1, "Es")
    state.apply(m.RETRIEVE)
    idle_turn(state)
    assert state.board["design-bomb"] == (Worker("engineer", 1),)
    assert not can_use(state, "design-bomb")


def test_the_round_cap_ends_the_game_after_the_last_seat():
    state = position(3, options={"round_cap": 2})
    for _ in range(6):
        assert state.outcome().reason == "unfinished"
        idle_turn(state)
    assert (state.to_act, state.outcome().reason) == (None, "round-cap")


@pytest.mark.parametrize(("game", "places"), [(V1, [2, 1, 2, 4]), (V2, [1, 1, 1, 1])])
def test_the_cap_draws_the_game_where_version_1_ranks_by_points_and_then_fuel(game, places):
    state = position(4, game, options={"round_cap": 1}, uranium=3)
    give(state, 1, bombs=["U01"])
    give(state, 2, uranium=1, plutonium=2)
    give(state, 3, yellowcake=20, plutonium=2)
    for _ in range(4):
        idle_turn(state)
    assert (state.outcome().places, state.outcome().scores) == (places, [0, 9, 0, 0])


def test_a_forfeited_seat_buys_nothing_and_retrieves_when_it_can():
    state, played = position(), []
    for _ in range(7):
        played.append(state.default_move())
        state.apply(played[-1])
    assert played == [m.UseSpace("construction"), m.DECLINE, m.END_TURN] * 2 + [m.RETRIEVE]


def test_a_forfeited_seat_makes_no_deal_and_no_strike():
    state = position()
    go(state, "air-strike-left")
    assert state.default_move() == m.DONE_OFFERING
    state.apply(m.OfferTruce(1))
    assert state.default_move() == m.REJECT
    state.apply(m.REJECT)
    assert state.default_move() == m.DONE_STRIKING
