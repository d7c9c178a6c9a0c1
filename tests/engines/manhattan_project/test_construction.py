import pytest

from engines.manhattan_project import events as e
from engines.manhattan_project import moves as m
from tests.engines.manhattan_project.support import (
    can_use,
    give,
    go,
    listed,
    position,
)


def shopping(worker, money, bribes=0):
    state = position(workers="LLLLES", money=money)
    state.bribes = bribes
    go(state, "construction", worker)
    return state


@pytest.mark.parametrize(("worker", "cheapest"), [("L", [2, 3]), ("S", [2, 3]), ("E", [0, 0])])
def test_prices_rise_along_the_market_and_an_engineer_gets_the_first_two_free(worker, cheapest):
    state = shopping(worker, money=20)
    prices = zip(state.market, [*cheapest, 5, 7, 10, 14, 20], strict=True)
    assert list(state.legal_moves()) == [*(m.Buy(*offer) for offer in prices), m.DECLINE]


@pytest.mark.parametrize(
    ("slot", "money", "bribes"),
    [(0, 22, 0), (1, 17, 4), (2, 15, 4), (3, 13, 4), (4, 10, 5), (5, 6, 5), (6, 0, 5)],
)
def test_the_cheapest_slot_takes_the_bribes_and_the_dearest_three_add_one(slot, money, bribes):
    state = shopping("L", money=20, bribes=4)
    state.apply(state.legal_moves()[slot])
    assert (state.nations[0].money, state.bribes) == (money, bribes)


def test_the_bribes_cannot_fund_the_purchase_but_an_engineer_collects_them():
    assert not shopping("L", money=1, bribes=4).nations[0].buildings
    assert not listed(shopping("L", money=1, bribes=4), m.Buy)
    state = shopping("E", money=1, bribes=4)
    state.apply(m.Buy(state.market[0], 0))
    assert (state.nations[0].money, state.bribes) == (5, 0)


def test_the_market_slides_left_and_a_new_card_enters_on_the_right():
    state = shopping("L", money=5)
    before, top = state.market, state.building_deck[0]
    state.apply(m.Buy(before[2], 5))
    assert state.market == (*before[:2], *before[3:], top)
    assert e.MarketDealt((top,)) in state.events(None)
    assert state.nations[0].buildings == (before[2],)


def test_the_market_shrinks_once_the_deck_is_empty_and_nobody_has_a_building_limit():
    state = shopping("L", money=2)
    before = state.market
    nation = give(state, 0, buildings=state.building_deck)
    state.building_deck = ()
    state.apply(m.Buy(before[0], 2))
    assert (state.market, len(nation.buildings)) == (before[1:], 44)


def test_construction_is_open_to_the_penniless_even_with_an_empty_market():
    state = position(money=0)
    state.market = ()
    go(state, "construction")
    assert list(state.legal_moves()) == [m.END_TURN]


def test_a_building_can_be_used_in_the_turn_it_is_bought():
    state = shopping("L", money=20)
    state.apply(next(move for move in listed(state, m.Buy) if move.building == "mine-1"))
    assert can_use(state, "mine-1")
