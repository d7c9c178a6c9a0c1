from engines.manhattan_project import moves as m
from tests.engines.manhattan_project.support import (
    give,
    go,
    idle_turn,
    play,
    position,
)


def test_five_dollars_repair_up_to_three_points_split_freely():
    state = position(buildings=["mine-1", "mine-2"], damage={"mine-1": 1, "mine-2": 3})
    go(state, "repair")
    play(state, m.Repair("mine-2", 0), m.Repair("mine-1", 0), m.Repair("mine-2", 0))
    assert (state.nations[0].money, state.nations[0].damage) == (5, {"mine-2": 1})
    assert list(state.legal_moves()) == [m.UseBuilding("mine-1"), m.END_TURN]


def test_a_rival_pays_two_then_three_then_five_and_gets_no_fourth_repair():
    state = position()
    rival = give(state, 1, money=30, buildings=["mine-1"], damage={"mine-1": 4})
    go(state, "repair")
    for price, spent in ((2, 2), (3, 5), (5, 10)):
        assert list(state.legal_moves()) == [m.Repair("mine-1", price), m.DONE_REPAIRING]
        state.apply(m.Repair("mine-1", price))
        assert rival.money == 30 - spent
    assert (state.to_act, rival.damage) == (0, {"mine-1": 1})


def test_rivals_repair_clockwise_each_from_two_dollars_before_the_placer_goes_on():
    state = position(4)
    idle_turn(state)
    for seat, card, money in ((0, "mine-1", 4), (2, "mine-2", 2), (3, "mine-3", 1)):
        give(state, seat, money=money, buildings=[card], damage={card: 2})
    go(state, "repair")
    assert (state.to_act, state.nations[1].money) == (2, 5)
    state.apply(m.Repair("mine-2", 2))
    assert state.to_act == 0
    state.apply(m.Repair("mine-1", 2))
    assert (state.to_act, state.decision) == (1, "turn")


def test_a_repair_may_be_passed_up():
    state = position(buildings=["mine-1"], damage={"mine-1": 1})
    go(state, "repair")
    state.apply(m.DONE_REPAIRING)
    assert (state.decision, state.nations[0].damage) == ("turn", {"mine-1": 1})
