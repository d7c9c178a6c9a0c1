import pytest

from engines.manifest.moves import (
    BUY_CONTRACT,
    END_TURN,
    ROLL,
    Defend,
    Deliver,
    Dump,
    Load,
    Pay,
    Sail,
    Stow,
    UseAbility,
)
from tests.engines.manifest.support import (
    BOARD,
    arrange,
    card,
    end_turn,
    is_acting,
    offered,
    pay,
    play,
    position,
    rig_dice,
    ship,
    use,
)

ONE, TWO, THREE, FIVE = (card(None, move=points) for points in (1, 2, 3, 5))
WIND, RITZ = card("tail_wind"), card("putting_on_the_ritz")


def test_havana_to_new_orleans_costs_two():
    havana = ship("Havana")
    pay(arrange(position(), hand=[FIVE], ships=[havana]), Sail(0, "New Orleans"), FIVE)
    assert (havana.at, havana.move) == ("New Orleans", 3)


def test_perth_to_melbourne_needs_all_four_points():
    state = arrange(position(), hand=[THREE], ships=[ship("Perth")])
    assert Sail(0, "Melbourne") not in state.legal_moves()
    pay(arrange(state, hand=[THREE, ONE]), Sail(0, "Melbourne"), THREE, ONE)
    assert state.companies[0].ships[0] == ship("Melbourne")


def test_move_runs_over_several_legs_but_serves_one_ship_and_one_turn():
    state = arrange(position(), hand=[FIVE])
    play(state, Sail(0, "Biscay"), Pay(FIVE), Sail(0, "London"), Sail(0, "North Sea"))
    assert {move.ship for move in offered(state, Sail)} == {0}
    end_turn(state)
    assert state.companies[0].ships[0] == ship("North Sea")


def test_the_two_edges_of_the_map_are_one_place():
    state = arrange(position(), hand=[FIVE], ships=[ship("Yokohama")])
    play(state, Sail(0, "North Pacific"), Pay(FIVE), Sail(0, "Honolulu"))
    assert state.companies[0].ships[0] == ship("Honolulu")


@pytest.mark.parametrize(
    "business",
    [
        [Load(0, "sugar"), Stow(0, 2, "sugar")],
        [Dump(0)],
        [Deliver("wool to Havana")],
        [UseAbility(card("free_trade"))],
    ],
)
def test_port_business_stops_that_ship_only_and_fresh_cards_move_it_on(business):
    ships = [ship("Havana", "wool"), ship("Biscay")]
    hand = [card("free_trade"), TWO]
    state = arrange(position(), hand=hand, ships=ships, contracts=["wool to Havana"])
    state.current.purse = 1
    for each in ships:
        each.move, each.doubled_move, each.wind = 1, 2, "tail_wind"
    play(state, *business)
    assert [(s.move, s.doubled_move, s.wind) for s in ships] == [(0, 0, None), (1, 2, "tail_wind")]
    pay(state, Sail(0, "New Orleans"), TWO)
    assert ships[0].at == "New Orleans"


def test_buying_a_contract_is_not_port_business():
    state = arrange(position(), hand=[FIVE], ships=[ship("Havana")])
    state.current.purse = 5
    play(state, Sail(0, "New Orleans"), Pay(FIVE), BUY_CONTRACT)
    assert state.companies[0].ships[0].move == 3


def test_tail_wind_doubles_later_cards_for_one_ship_and_doubled_points_go_first():
    state = arrange(position(), hand=[WIND, WIND, TWO, THREE])
    first, second = state.companies[0].ships
    pay(state, Sail(0, "Biscay"), TWO)
    use(state, WIND, 0, 0)
    pay(state, Sail(0, "London"), THREE)
    assert (first.move, first.doubled_move, second.wind) == (1, 4, None)
    use(state, WIND)
    assert second.wind == "tail_wind"
    end_turn(state)
    assert (first, second) == (ship("London"), ship("Lisbon"))


def test_the_ritz_doubles_one_card_and_offers_only_cards_that_finish_the_leg():
    perth = ship("Perth")
    state = arrange(position(), hand=[RITZ, ONE, TWO], ships=[perth])
    use(state, RITZ, 0, 0)
    pay(state, Sail(0, "Melbourne"), ONE, TWO)
    assert perth == ship("Melbourne")

    no_move = card("hedging")
    state = arrange(position(), hand=[RITZ, no_move, TWO], ships=[ship("Perth")])
    use(state, RITZ, 0, 0)
    state.apply(Sail(0, "Melbourne"))
    assert state.legal_moves() == [Pay(TWO)]


def test_double_whammy_moves_one_ship_doubled_by_wind_and_pays_for_another():
    whammy = card("double_whammy", move=3, money=2)
    state = arrange(position(), hand=[WIND, whammy], ships=[ship("Biscay"), ship("Perth")])
    use(state, WIND, 0, 0)
    use(state, whammy)
    play(state, Load(1, "wool"), Stow(1, 1, "wool"), Sail(0, "Lisbon"), Pay(whammy))
    assert (state.companies[0].ships[0].doubled_move, state.current.purse) == (5, 1)


def test_an_empty_ship_does_not_roll_in_red_water():
    assert BOARD.legs["Naples"]["Alexandria"].red
    state = arrange(position(), hand=[TWO], ships=[ship("Naples")])
    pay(state, Sail(0, "Alexandria"), TWO)
    assert is_acting(state)


def in_red_water(*hand):
    """One roll is owed, with a tail wind blowing and 8 doubled points in hand."""
    state = arrange(position(), hand=[WIND, FIVE, *hand], ships=[ship("Naples", "wool")])
    use(state, WIND, 0, 0)
    pay(state, Sail(0, "Alexandria"), FIVE)
    return state


def test_each_adjoining_red_leg_costs_a_roll_which_can_be_put_off():
    state = in_red_water()
    play(state, Sail(0, "Aden"), Sail(0, "Arabian Sea"), Sail(0, "Bombay"))
    rig_dice(state, *["blank"] * 6)
    play(state, ROLL, ROLL)
    assert not is_acting(state)
    state.apply(ROLL)
    assert is_acting(state)


def test_owed_rolls_come_before_everything_but_sailing_that_ship_on():
    whammy = card("double_whammy")
    state = in_red_water(whammy, card("refuel"))
    sailings = [Sail(0, to) for to in BOARD.legs["Alexandria"]]
    assert state.legal_moves() == [ROLL, *sailings, UseAbility(whammy)]
    use(state, whammy)
    assert state.legal_moves() == [ROLL, *sailings]


def test_a_roll_ends_the_wind_and_halves_the_doubled_points_only():
    state = in_red_water()
    laden = state.companies[0].ships[0]
    laden.move, laden.doubled_move = 2, 7
    rig_dice(state, "blank", "blank")
    state.apply(ROLL)
    assert (laden.move, laden.doubled_move, laden.wind) == (5, 0, None)


def test_a_defence_before_the_dice_saves_the_wind():
    state = in_red_water(card("pirate_defence"))
    state.apply(Defend(card("pirate_defence")))
    laden = state.companies[0].ships[0]
    assert (laden.doubled_move, laden.wind, is_acting(state)) == (8, "tail_wind", True)


def test_owed_rolls_lapse_once_the_ship_is_empty():
    state = in_red_water()
    rig_dice(state, 1, "blank")
    play(state, Sail(0, "Aden"), ROLL)
    state.apply(state.default_move())
    assert END_TURN in state.legal_moves()
