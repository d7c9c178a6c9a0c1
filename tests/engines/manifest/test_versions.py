"""Each way in which version 2 of the rules differs from version 1."""

import msgspec
import pytest

from engines.chance import Chance
from engines.manifest import GAME
from engines.manifest.moves import (
    BUY_CONTRACT,
    CYCLE,
    DONE,
    END_TURN,
    ROLL,
    Deliver,
    DeliverHalf,
    Donate,
    Keep,
    Load,
    Pay,
    Replace,
    Sail,
    Stow,
    UseAbility,
)
from tests.engines.manifest.support import (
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

WHAMMY, WIND, RENT = card("double_whammy", move=3), card("tail_wind"), card("rent_a_card")
SLOW, FAST = card("cash_crisis", move=1, money=4), card("get_a_wiggle_on", move=5, money=1)
DUAL = "emigrants and tea to Hong Kong"
LOAD_ENGINEERS = (Load(0, "engineers"), Stow(0, 1, "engineers"))


def greedy(state):
    return GAME.greedy(state.view(state.to_act), state.legal_moves(), Chance("x", "y"))


def greedy_turn(state):
    while state.current.seat == 0:
        state.apply(greedy(state))
    return state.companies[0]


def assert_imagined_alike(state):
    view = state.view(state.to_act)
    imagined = GAME.imagine(msgspec.json.decode(msgspec.json.encode(view)), "guess")
    # An arranged hand leaves the deck with the wrong number of cards.
    assert msgspec.structs.replace(imagined.view(state.to_act), deck_size=view.deck_size) == view
    assert imagined.legal_moves() == state.legal_moves()


# Double Whammy.


def in_london(rules, *hand):
    return arrange(position(rules=rules), hand=hand, ships=[ship("London")])


@pytest.mark.parametrize(("rules", "sails"), [(1, False), (2, True)])
def test_double_whammy_loads_a_ship_and_then_sails_it(rules, sails):
    state = in_london(rules, WHAMMY)
    use(state, WHAMMY, 0, 0)
    play(state, *LOAD_ENGINEERS)
    assert (Sail(0, "Biscay") in state.legal_moves()) == sails


def test_a_whammys_move_is_paid_once_to_one_ship_and_is_then_move_like_any_other():
    state = in_london(2, WHAMMY)
    use(state, WHAMMY)
    assert {move.ship for move in offered(state, Sail)} == {0, 1}
    assert_imagined_alike(state)
    pay(state, Sail(0, "North Sea"), WHAMMY)
    assert {move.ship for move in offered(state, Sail)} == {0}
    play(state, Sail(0, "London"), *LOAD_ENGINEERS)
    assert not offered(state, Sail)


def test_a_waiting_whammy_goes_before_its_twin_in_the_hand_and_lapses_with_the_turn():
    state = in_london(2, WHAMMY, WHAMMY)
    use(state, WHAMMY)
    pay(state, Sail(0, "Biscay"), WHAMMY)
    assert state.companies[0].hand == (WHAMMY,)
    use(state, WHAMMY)
    end_turn(state)
    assert not offered(state, Sail)


def test_a_rented_whammy_waits_too_even_if_it_leaves_the_market():
    state = arrange(position(mode="expert"), hand=[RENT], market=["Double Whammy", None, None])
    use(state, RENT, rented="Double Whammy")
    play(state, CYCLE, Replace(0), Sail(0, "Biscay"), Pay("Double Whammy"))
    assert (state.companies[0].ships[0].move, state.companies[0].played) == (2, (RENT,))


@pytest.mark.parametrize(("rules", "sails"), [(1, False), (2, True)])
def test_greedy_loads_and_sails_on_one_whammy(rules, sails):
    state = arrange(in_london(rules, WHAMMY), contracts=["engineers to Naples"])
    laden = greedy_turn(state).ships[0]
    assert ("engineers" in laden.cargo, laden.at != "London") == (True, sails)


# Paying more than the cost.


@pytest.mark.parametrize(("rules", "extras"), [(1, []), (2, [Pay(SLOW)])])
@pytest.mark.parametrize(
    "action",
    [[Sail(0, "Biscay"), Pay(FAST)], [LOAD_ENGINEERS[0], Pay(FAST), LOAD_ENGINEERS[1]]],
    ids=["a leg", "a purchase"],
)
def test_a_card_may_be_added_to_a_payment_but_never_just_discarded(rules, extras, action):
    state = in_london(rules, FAST, SLOW)
    assert not offered(state, Pay)
    play(state, *action)
    assert offered(state, Pay) == extras


def test_an_added_card_gives_what_the_latest_payment_took_and_is_replaced():
    state = arrange(in_london(2, FAST, SLOW, SLOW, SLOW), contract_deck=("rubber to Lisbon",))
    sailed = state.companies[0].ships[1]
    pay(state, Sail(1, "Biscay"), FAST, SLOW)
    assert (sailed.move, state.current.purse) == (5, 0)
    assert_imagined_alike(state)
    pay(state, BUY_CONTRACT, SLOW, SLOW)
    assert (sailed.move, state.current.purse) == (5, 7)
    assert [event.count for event in end_turn(state) if event.type == "drew_cards"] == [4]


def test_last_turns_payment_takes_no_more_cards():
    state = in_london(2, FAST)
    play(state, Sail(0, "Biscay"), Pay(FAST), END_TURN, END_TURN)
    assert not offered(state, Pay)


def test_a_card_added_for_a_ship_that_sank_gives_it_nothing():
    state = arrange(position(), hand=[FAST, SLOW], ships=[ship("Naples", "wool")])
    rig_dice(state, "pirate", "pirate")
    play(state, Sail(0, "Alexandria"), Pay(FAST), ROLL)
    play(state, state.default_move(), Pay(SLOW))
    assert state.companies[0].ships[0] == ship(None)


def test_greedy_rids_itself_of_slow_cards_only():
    slow = card("free_trade", move=2)
    state = in_london(2, FAST, FAST, slow)
    pay(state, Sail(0, "Biscay"), FAST)
    arrange(state, contract_deck=())
    assert greedy(state) == Pay(slow)
    state.apply(Pay(slow))
    assert greedy(state) == END_TURN


# Half of a dual contract.


def at_hong_kong(rules, hand, other, cargo="tea", **options):
    ships = [ship("Hong Kong", cargo), other]
    return arrange(position(rules=rules, **options), hand=hand, ships=ships, contracts=[DUAL])


@pytest.mark.parametrize(
    ("hand", "other", "cargo", "may_follow"),
    [
        ([FAST], ship("Shanghai"), "tea", False),
        ([FAST], ship("Lisbon", "emigrants"), "tea", False),
        ([SLOW], ship("Shanghai", "emigrants"), "tea", False),
        ([FAST], ship(None), "tea", False),
        ([SLOW], ship("Lisbon"), "emigrants", False),
        ([], ship("Hong Kong", "emigrants"), "tea", True),
        ([SLOW, SLOW], ship("Shanghai", "emigrants"), "tea", True),
        ([FAST, FAST, SLOW], ship("Lisbon"), "emigrants", True),
    ],
)
def test_half_a_dual_needs_the_other_half_within_reach(hand, other, cargo, may_follow):
    half = DeliverHalf(0, cargo)
    assert half in at_hong_kong(1, hand, other, cargo).legal_moves()
    assert (half in at_hong_kong(2, hand, other, cargo).legal_moves()) == may_follow


def test_a_wind_in_hand_counts_towards_the_reach_but_a_port_that_has_run_out_does_not():
    state = at_hong_kong(2, [WIND, SLOW], ship("Lisbon"), "emigrants")
    assert offered(state, DeliverHalf)
    assert not offered(arrange(state, supply=state.supply | {"tea": 0}), DeliverHalf)


def test_one_ship_lands_a_half_and_fetches_the_other_at_no_charge():
    state = at_hong_kong(2, [FAST, FAST, FAST], ship("Lisbon"), "emigrants")
    play(state, DeliverHalf(0, "emigrants"), Sail(0, "Shanghai"), Pay(FAST))
    play(state, Load(0, "tea"), Pay(FAST), Stow(0, 1, "tea"))
    play(state, Sail(0, "Hong Kong"), Pay(FAST), Deliver(DUAL), END_TURN)
    assert (state.companies[0].score, state.companies[0].debt) == (4, 0)


def abandon_half(rules, purse=0, cash_crisis=None):
    state = at_hong_kong(rules, [FAST], ship("Shanghai", "emigrants"))
    state.current.purse, state.companies[0].cash_crisis = purse, cash_crisis
    play(state, DeliverHalf(0, "tea"), END_TURN)
    return state


@pytest.mark.parametrize(
    ("rules", "purse", "cash_crisis", "next_purse"),
    [(1, 0, None, 0), (2, 0, None, -1), (2, 1, None, 0), (2, 1, SLOW, -1)],
)
def test_an_abandoned_half_costs_what_a_dump_does(rules, purse, cash_crisis, next_purse):
    state = abandon_half(rules, purse, cash_crisis)
    end_turn(state)
    assert state.current.purse == next_purse


def test_a_debt_is_public_and_lasts_until_it_is_paid_with_the_next_purchase():
    state = abandon_half(2)
    assert state.view(1).companies[0].debt == 1
    assert_imagined_alike(state)
    play(state, END_TURN, END_TURN, END_TURN)
    assert not offered(arrange(state, hand=[FAST]), Load)
    arrange(state, hand=[SLOW])
    play(state, Load(1, "tea"), Pay(SLOW), Stow(1, 2, "tea"))
    assert state.current.purse == 2
    end_turn(state)
    assert state.companies[0].debt == 0


def test_hedging_pays_a_debt_before_it_buys():
    state = arrange(position(mode="expert"), hand=[card("hedging")], ships=[ship("London")])
    state.current.purse = -1
    use(state, card("hedging"), 0, 0)
    play(state, *LOAD_ENGINEERS)
    assert (is_acting(state), state.current.purse) == (True, 0)


# Donations.


def donate(state, *piles):
    """Each seat in turn gives its first contract to the pile."""
    given = [company.contracts[0] for company in state.companies]
    play(state, *map(Donate, given, piles))
    return given


def test_donors_choose_among_the_empty_spaces_and_then_among_all_piles():
    assert {move.pile for move in GAME.under(1).start(5, "x").legal_moves()} == {msgspec.UNSET}
    for before, piles in [([], {0, 1, 2}), ([2], {0, 1}), ([2, 0], {1}), ([2, 0, 1, 2], {0, 1, 2})]:
        state = GAME.start(5, "x")
        donate(state, *before)
        assert {move.pile for move in state.legal_moves()} == piles
        assert_imagined_alike(state)


@pytest.mark.parametrize(
    ("piles", "display"),
    [([2, 0], [[1], ["deck"], [0]]), ([2, 0, 1, 2, 2], [[1], [2], [0, 3, 4]])],
)
def test_donations_are_turned_up_where_they_were_put(piles, display):
    state = GAME.start(len(piles), "x")
    given = {"deck": state.contract_deck[0], **dict(enumerate(donate(state, *piles)))}
    while state.turn == 0:
        state.apply(state.default_move())
    assert state.display == [tuple(given[who] for who in pile) for pile in display]


def test_greedy_donates_to_the_pile_that_will_be_uncovered_first():
    state = GAME.start(4, "x")
    for pile, price in enumerate([3, 1, 2]):
        state.apply(
            next(
                move
                for move in state.legal_moves()
                if (move.pile, GAME.board.points[move.contract]) == (pile, price)
            )
        )
    assert greedy(state).pile == 1


# Cycling the market.


def cycling(rules, move):
    state = arrange(position(rules=rules, mode="expert"), hand=[card("on_the_level")])
    state.current.purse = 1
    state.apply(move)
    return state


def test_version_1_asks_about_each_slot_in_its_turn():
    state = cycling(1, CYCLE)
    for slot in range(3):
        assert state.legal_moves() == [Keep(slot), Replace(slot)]
        state.apply(Keep(slot))
    assert is_acting(state)


def test_a_cycle_replaces_each_slot_once_in_any_order_until_it_is_stopped():
    state = cycling(2, CYCLE)
    arrival = state.deck.draw[0]
    state.apply(Replace(2))
    assert (state.market[2], state.legal_moves()) == (arrival, [DONE, Replace(0), Replace(1)])
    assert_imagined_alike(state)
    state.apply(DONE)
    assert is_acting(state)


def test_on_the_level_replaces_each_slot_twice_in_any_order():
    state = cycling(2, UseAbility(card("on_the_level")))
    play(state, Replace(1), Replace(1), Replace(0))
    assert state.legal_moves() == [DONE, Replace(0), Replace(2)]
    play(state, Replace(2), Replace(0), Replace(2))
    assert is_acting(state)


def test_greedy_replaces_the_worst_card_first_and_keeps_a_good_one():
    state = cycling(2, CYCLE)
    sixes = card("hit_on_all_sixes")
    arrange(state, market=[sixes, card("renegotiate", move=2, money=3), card("bank_draft")])
    state.deck.draw = (sixes, sixes)
    assert greedy(state) == Replace(2)
    state.apply(Replace(2))
    assert greedy(state) == DONE
