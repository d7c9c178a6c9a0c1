import pytest

from engines.manifest.moves import (
    ACCEPT,
    DONE,
    END_TURN,
    ROLL,
    ChooseShip,
    DeclineLoot,
    Defend,
    DefendAgain,
    GiveUp,
    Pay,
    PlaceShip,
    Push,
    Redeploy,
    Sail,
    Stow,
    UseAbility,
)
from tests.engines.manifest.support import (
    BOARD,
    arrange,
    card,
    is_acting,
    offered,
    pay,
    play,
    position,
    rig_dice,
    ship,
    use,
)

FIVE = card(None, move=5)
DEFENCE, DOUBLE = card("pirate_defence"), card("double_defence")
RESCUE, RENT = card("coast_guard_rescue"), card("rent_a_card")


def rolled_in_red_water(holds, dice, hand=()):
    state = arrange(position(), hand=[FIVE, *hand], ships=[ship("Naples", *holds)])
    rig_dice(state, *dice)
    play(state, Sail(0, "Alexandria"), Pay(FIVE), ROLL)
    return state


def attacked(ability, at="Biscay", hand=(), dice=(), **options):
    """Seat 0 has played the card against seat 1's only laden ship."""
    state = arrange(position(3, **options), hand=[card(ability)])
    arrange(state, 1, hand=hand, ships=[ship(at, "wool", "tea")])
    rig_dice(state, *dice)
    use(state, card(ability), 1, 0)
    return state


def victim(state):
    return state.companies[1].ships[0]


def test_a_one_and_a_four_take_only_the_token_in_hold_one():
    state = rolled_in_red_water(["wool", "tea", "tea"], [1, 4])
    assert state.supply["wool"] == 3
    state.apply(ACCEPT)
    assert state.companies[0].ships[0].holds == ((), ("tea",), ("tea",), ())
    assert state.supply["wool"] == 4


def test_a_lone_pirate_or_an_empty_hold_does_nothing():
    state = rolled_in_red_water(["wool"], ["pirate", 3])
    assert is_acting(state)
    assert state.companies[0].ships[0].cargo == ("wool",)


def test_the_owner_picks_from_a_stack_unless_both_dice_name_it():
    state = rolled_in_red_water([("tea", "wool")], [1, "blank"])
    play(state, ACCEPT, GiveUp(0, 1, "wool"))
    assert state.companies[0].ships[0].cargo == ("tea",)
    state = rolled_in_red_water([("tea", "wool")], [1, 1])
    state.apply(ACCEPT)
    assert state.companies[0].ships[0].cargo == ()


def test_two_pirates_sink_a_ship_which_may_return_to_any_port_on_a_later_turn():
    state = rolled_in_red_water(["wool", "tea"], ["pirate", "pirate"])
    state.apply(ACCEPT)
    assert state.companies[0].ships[0] == ship(None)
    assert (state.supply["wool"], state.supply["tea"]) == (4, 4)
    assert state.legal_moves() == [END_TURN]
    play(state, END_TURN, END_TURN, Redeploy(0))
    assert [move.at for move in state.legal_moves()] == list(BOARD.ports)
    state.apply(PlaceShip(0, "London"))
    assert Sail(0, "North Sea") in state.legal_moves()


@pytest.mark.parametrize("defence", [DEFENCE, DOUBLE, RESCUE])
@pytest.mark.parametrize("dice", [[1, 2], ["pirate", "pirate"]])
def test_a_defence_cancels_dice_already_rolled(defence, dice):
    state = rolled_in_red_water(["wool"], dice, [defence])
    state.apply(Defend(defence))
    assert is_acting(state)
    assert state.companies[0].ships[0].cargo == ("wool",)


def test_a_defence_spent_as_move_cannot_defend():
    state = arrange(position(), hand=[DEFENCE], ships=[ship("Naples", "wool")])
    pay(state, Sail(0, "Alexandria"), DEFENCE)
    assert not offered(state, Defend)


@pytest.mark.parametrize(
    ("ability", "at", "piracy"),
    [
        ("roaming_pirate", "Biscay", True),
        ("pirate_attack", "Biscay", True),
        ("dockside_theft", "Aden", True),
        ("rough_seas", "Biscay", False),
        ("storm", "Biscay", False),
        ("whirlpool", "Biscay", False),
        ("mutiny", "Aden", False),
    ],
)
def test_pirate_defence_stops_only_piracy_and_the_coast_guard_any_card(ability, at, piracy):
    state = attacked(ability, at, hand=[DEFENCE, RESCUE])
    assert (Defend(DEFENCE) in state.legal_moves()) == piracy
    state.apply(Defend(RESCUE))
    assert is_acting(state)
    assert victim(state) == ship(at, "wool", "tea")


def test_a_victim_is_asked_even_with_no_defence_in_hand():
    state = attacked("roaming_pirate", hand=[FIVE], dice=[1, 2])
    assert (state.to_act, state.legal_moves()) == (1, [ROLL])
    state.apply(ROLL)
    assert (state.to_act, state.legal_moves()) == (1, [ACCEPT])


def test_a_defender_draws_no_card_until_its_own_turn_ends():
    state = attacked("roaming_pirate", hand=[DEFENCE])
    play(state, Defend(DEFENCE), END_TURN)
    assert state.companies[1].hand == ()
    assert DEFENCE in state.deck.discards


@pytest.mark.parametrize(
    ("ability", "targets"),
    [
        ("roaming_pirate", [(1, 0), (3, 0)]),
        ("rough_seas", [(1, 0), (3, 0)]),
        ("dockside_theft", [(1, 1), (3, 1)]),
        ("storm", [(1, 0), (2, 0), (3, 0)]),
        ("whirlpool", [(1, 0), (2, 0), (3, 0)]),
        ("mutiny", [(seat, number) for seat in range(4) for number in (0, 1)]),
    ],
)
def test_each_card_reaches_only_its_kind_of_ship(ability, targets):
    state = position(5)
    for seat in (0, 1, 3):
        arrange(state, seat, ships=[ship("Biscay", "wool"), ship("Aden", "tea")])
    arrange(state, 2, ships=[ship("Biscay"), ship("Aden")])
    arrange(state, 4, ships=[ship(None), ship(None)])
    use(arrange(state, hand=[card(ability)]), card(ability))
    assert state.legal_moves() == [ChooseShip(*target) for target in targets]


def test_an_attack_without_a_target_cannot_be_played():
    assert not offered(arrange(position(), hand=[card("roaming_pirate")]), UseAbility)


@pytest.mark.parametrize(
    ("ability", "at"),
    [("roaming_pirate", "Biscay"), ("pirate_attack", "Biscay"), ("dockside_theft", "Aden")],
)
def test_loot_goes_free_to_a_distant_ship_that_keeps_its_move_or_to_the_supply(ability, at):
    state = attacked(ability, at, dice=[1, 2])
    arrange(state, ships=[ship(None), ship("Polynesia", "sugar")])
    thief = state.companies[0].ships[1]
    thief.move = 2
    play(state, ROLL, ACCEPT)
    assert state.legal_moves() == [DeclineLoot("wool"), *(Stow(1, n, "wool") for n in (2, 3, 4))]
    play(state, Stow(1, 3, "wool"), DeclineLoot("tea"))
    assert (thief.cargo, thief.move, victim(state).cargo) == (("sugar", "wool"), 2, ())
    assert (state.supply["wool"], state.supply["tea"]) == (4, 5)


def test_a_roaming_pirate_can_sink_its_victim_leaving_no_loot():
    state = attacked("roaming_pirate", dice=["pirate", "pirate"])
    play(state, ROLL, ACCEPT)
    assert (victim(state), state.supply["wool"], is_acting(state)) == (ship(None), 5, True)
    state.apply(END_TURN)
    assert Redeploy(0) in state.legal_moves()


@pytest.mark.parametrize(("ability", "at"), [("dockside_theft", "Aden"), ("rough_seas", "Biscay")])
def test_dockside_theft_and_rough_seas_never_sink(ability, at):
    state = attacked(ability, at, dice=["pirate", "pirate"])
    state.apply(ROLL)
    assert (victim(state), is_acting(state)) == (ship(at, "wool", "tea"), True)


def test_rough_seas_wash_cargo_back_to_the_supply():
    state = attacked("rough_seas", dice=[1, "blank"])
    play(state, ROLL, ACCEPT)
    assert (victim(state).cargo, state.supply["wool"], is_acting(state)) == (("tea",), 5, True)


def test_a_storm_pushes_one_leg_and_red_water_costs_no_roll():
    state = attacked("storm", "Caribbean Sea")
    state.apply(ACCEPT)
    assert state.to_act == 0
    assert state.legal_moves() == [Push(to) for to in BOARD.legs["Caribbean Sea"]]
    state.apply(Push("Panama"))
    assert (victim(state), is_acting(state)) == (ship("Panama", "wool", "tea"), True)


def test_a_whirlpool_pushes_one_or_two_legs_to_another_sea_spot():
    state = attacked("whirlpool")
    state.apply(ACCEPT)
    reached = ["Canaries", "North Atlantic", "North Sea", "Western Mediterranean"]
    assert state.legal_moves() == [Push(to) for to in reached]


def test_mutiny_moves_ones_own_ship_to_the_closest_sea_and_stops_it():
    own = ship("Valparaiso")
    own.move, own.wind, own.double_stacked = 3, "tail_wind", True
    state = arrange(position(), hand=[card("mutiny")], ships=[own])
    use(state, card("mutiny"), 0, 0)
    assert state.legal_moves() == [Push("Cape Horn"), Push("Humboldt Current")]
    state.apply(Push("Cape Horn"))
    assert own == ship("Cape Horn")


def test_mutiny_at_sea_never_leaves_a_ship_where_it_is():
    state = attacked("mutiny", "North Atlantic")
    state.apply(ACCEPT)
    assert victim(state).at == "Canaries"


def test_pirate_attacks_may_strike_again_at_anyone_once_the_first_is_over():
    state = attacked("pirate_attacks", dice=["blank", "blank"])
    arrange(state, 2, ships=[ship("Polynesia", "tea")])
    state.apply(ROLL)
    assert state.legal_moves() == [DONE, ChooseShip(1, 0), ChooseShip(2, 0)]


def test_pirate_defence_stops_one_attack_and_double_defence_two():
    state = attacked("pirate_attacks", hand=[DEFENCE])
    play(state, Defend(DEFENCE), ChooseShip(1, 0))
    assert state.legal_moves() == [ROLL]
    state = attacked("pirate_attacks", hand=[DOUBLE])
    play(state, Defend(DOUBLE), ChooseShip(1, 0), DefendAgain())
    assert (is_acting(state), state.companies[1].spare_defence) == (True, False)


def test_double_defence_covers_a_second_red_leg_but_not_a_later_turn():
    state = rolled_in_red_water(["wool"], [1, 1], [DOUBLE])
    state.apply(Defend(DOUBLE))
    later = state.clone()
    later.apply(END_TURN)
    assert not later.companies[0].spare_defence
    state.apply(Sail(0, "Aden"))
    assert DefendAgain() in state.legal_moves()


def test_the_coast_guard_stops_both_attacks_but_only_for_its_own_player():
    state = attacked("pirate_attacks", hand=[RESCUE])
    arrange(state, 2, ships=[ship("Polynesia", "tea")])
    state.apply(Defend(RESCUE))
    assert state.legal_moves() == [DONE, ChooseShip(2, 0)]


def test_renting_the_coast_guard_out_of_turn_leaves_market_and_hand_size_alone():
    state = attacked("pirate_attack", hand=[RENT], mode="expert")
    arrange(state, market=[RESCUE, None, None])
    state.apply(Defend(RENT, RESCUE))
    assert (victim(state), state.market) == (ship("Biscay", "wool", "tea"), [RESCUE, None, None])
    assert (len(state.companies[1].hand), state.companies[1].played) == (1, (RENT,))


def test_renting_the_coast_guard_in_ones_own_turn_draws_nothing():
    state = rolled_in_red_water(["wool"], [1, 1], [RENT])
    arrange(state, market=[RESCUE, None, None]).apply(Defend(RENT, RESCUE))
    assert (state.companies[0].hand, state.companies[0].ships[0].cargo) == ((), ("wool",))
