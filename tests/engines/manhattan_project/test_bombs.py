import pytest

from engines.manhattan_project import GAME
from engines.manhattan_project import moves as m
from engines.manhattan_project.position import Worker
from tests.engines.manhattan_project.support import (
    can_use,
    give,
    go,
    listed,
    play,
    position,
    stand,
    supply_of,
    work,
)


def test_building_and_loading_a_uranium_bomb():
    state = position(workers="EES", uranium=5, money=3, hand=["U11", "U15"])
    nation = state.nations[0]
    go(state, "U11")
    assert (nation.score, nation.hand, len(nation.placed["U11"])) == (22, ("U15",), 3)
    state.apply(m.LoadBomb("U11"))
    assert (nation.score, nation.uranium, nation.money, nation.bombers) == (27, 0, 0, 0)


@pytest.mark.parametrize("card", GAME.components.bombs, ids=lambda card: card.id)
def test_every_bomb_needs_exactly_its_crew_and_its_fuel(card):
    crew = "e" * card.engineers + "S" * card.scientists
    fuel, hand = {card.fuel: card.fuel_needed}, [card.id]
    assert not can_use(position(workers="LLLL" + crew[1:], hand=hand, **fuel), card.id)
    short = {"uranium": 8, "plutonium": 8, card.fuel: card.fuel_needed - 1}
    assert not can_use(position(workers=crew, hand=hand, **short), card.id)
    state = position(workers="L" + crew, hand=hand, **fuel)
    go(state, card.id)
    nation = state.nations[0]
    assert (supply_of(nation), getattr(nation, card.fuel), nation.score) == ("L", 0, card.points)


def test_neither_owner_nor_spy_can_staff_a_finished_bomb():
    state = position(workers="LLSS", uranium=8, hand=["U01"])
    give(state, 1, bombs=["U02"])
    go(state, "U01")
    work(state, "espionage")
    assert list(state.legal_moves()) == [m.LoadBomb("U01"), m.END_TURN]


def test_bomb_actions_come_at_any_point_and_leave_the_main_board_open():
    state = position(workers="LLSS", uranium=6, hand=["U01", "U02"], buildings=["mine-1"])
    go(state, "U01")
    assert m.END_TURN in state.legal_moves()
    state.apply(m.LoadBomb("U01"))
    work(state, "bomber-factory")
    go(state, "U02")
    assert not listed(state, m.UseSpace)
    work(state, "mine-1")
    state.apply(m.LoadBomb("U02"))
    assert state.nations[0].score == 29


@pytest.mark.parametrize("move", [m.LoadBomb("P01"), m.TestBomb("P01")])
def test_loading_or_testing_commits_the_turn_to_placing_a_worker(move):
    state = position(bombs=["P01"])
    stand(state, "mine-right", 0, "E")
    assert m.RETRIEVE in state.legal_moves()
    state.apply(move)
    assert not listed(state, m.Retrieve, m.EndTurn)
    assert can_use(state, "construction")


def test_a_bomb_action_cannot_interrupt_another_action():
    state = position(bombs=["P01"])
    go(state, "bomber-factory")
    assert not listed(state, m.LoadBomb, m.TestBomb)


@pytest.mark.parametrize("lack", [{"money": 4}, {"bombers": 0}, {"loaded": ["U15"]}])
def test_loading_needs_the_money_a_bomber_and_an_unloaded_bomb(lack):
    assert listed(position(bombs=["U15"], money=5), m.LoadBomb)
    assert not listed(position(bombs=["U15"], **lack), m.LoadBomb)


def test_a_loaded_bomber_can_neither_strike_nor_be_shot():
    state = position(bombs=["U01"], fighters=0)
    give(state, 1, buildings=["mine-1"], fighters=0)
    state.apply(m.LoadBomb("U01"))
    go(state, "air-strike-left")
    play(state, m.DONE_OFFERING, m.END_TURN)
    give(state, 1, fighters=1)
    go(state, "air-strike-right")
    state.apply(m.DONE_OFFERING)
    assert state.decision == "turn"


def test_more_than_ten_bombs_can_be_loaded():
    state = position(5, bombs=["U01"])
    for seat in range(1, 5):
        cards = [f"P{number:02}" for number in range(seat, 13, 4)]
        give(state, seat, loaded=cards).bombs = tuple(cards)
    assert m.LoadBomb("U01") in state.legal_moves()


@pytest.mark.parametrize(("bomb", "score"), [("P01", 38), ("P13", 26)])
def test_a_test_trades_a_bomb_for_the_best_counter_and_may_lower_the_score(bomb, score):
    state = position(3, bombs=["P01", "P13"], loaded=["P01"])
    nation, deck = state.nations[0], state.bomb_deck
    assert nation.score == 29
    state.apply(m.TestBomb(bomb))
    assert (nation.score, nation.money, nation.bombers, supply_of(nation)) == (score, 10, 1, "LLLL")
    assert not listed(state, m.TestBomb)
    assert (state.test_counters, state.bomb_deck) == ((4, 0), deck)


def test_only_a_built_plutonium_bomb_can_be_tested():
    assert not listed(position(bombs=["U01"], hand=["P01"]), m.TestBomb)


def test_workers_on_a_tested_bomb_move_to_the_counter():
    state = position(workers="Es", plutonium=4, hand=["P01"])
    go(state, "P01")
    state.apply(m.TestBomb("P01"))
    test = state.view(None).nations[0].test
    assert test.workers == (Worker("engineer", 0), Worker("scientist", None))
    assert (test.bomb, test.points, supply_of(state.nations[0])) == ("P01", 6, "")


def test_even_the_zero_counter_raises_earlier_and_later_plutonium_bombs_only():
    state = position(workers="EES", plutonium=4, bombs=["P01", "P02", "U01"], hand=["P03"])
    state.test_counters = (0,)
    state.apply(m.TestBomb("P01"))
    assert state.nations[0].score == 14 + 9
    go(state, "P03")
    assert [bomb.points for bomb in state.view(None).nations[0].bombs] == [14, 9, 15]
    assert state.nations[0].score == 38


@pytest.mark.parametrize(
    ("players", "bombs"),
    [
        (2, ["U15", "U13", "U01"]),
        (3, ["U15", "U07", "U02"]),
        (4, ["U15", "U07"]),
        (5, ["U15", "U02"]),
    ],
)
def test_reaching_the_goal_wins_at_once_in_the_middle_of_a_turn(players, bombs):
    state = position(players, bombs=bombs)
    state.apply(m.LoadBomb("U15"))
    outcome = state.outcome()
    assert (state.to_act, outcome.reason, outcome.scores[0]) == (None, "goal", state.goal)
    assert outcome.places == [1] + [2] * (players - 1)


def test_one_point_short_of_the_goal_plays_on():
    state = position(5, bombs=["U15", "U01"])
    state.apply(m.LoadBomb("U15"))
    assert (state.nations[0].score, state.to_act) == (44, 0)


def test_a_test_that_throws_away_the_last_hope_ends_a_dead_game():
    state = position(5, bombs=["P15"], hand=["U10"])
    state.bomb_row = ()
    state.apply(m.TestBomb("P15"))
    assert state.outcome().reason == "goal-unreachable"
