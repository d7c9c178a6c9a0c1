import pytest

from engines.manifest.events import DrewCards
from engines.manifest.moves import (
    ACCEPT,
    DONE,
    END_TURN,
    BuyContract,
    ChooseVictim,
    Dump,
    GiveUp,
    Load,
    Pay,
    PutContract,
    Sail,
    Stow,
    SwapContract,
    Trade,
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
    ship,
    use,
)

FOUR_DOLLARS, WIND = card("cash_crisis", money=4), card("tail_wind")
CONFUSION, STACKED = card("contract_confusion"), card("double_stacked")
A, B, C, D = list(BOARD.contracts)[:4]


def load_up(state, cargo, count):
    for _ in range(count):
        state.apply(Load(0, cargo))
        while not is_acting(state):
            state.apply(Pay(FOUR_DOLLARS) if offered(state, Pay) else state.default_move())


def test_the_first_sample_turn_loads_engineers_and_digs_out_their_contract():
    wanted, renegotiate = "engineers to Georgetown", card("renegotiate")
    hand = [FOUR_DOLLARS, CONFUSION, renegotiate, WIND]
    state = arrange(position(), hand=hand, ships=[ship("London")], contracts=[D])
    arrange(state, display=[(A, wanted), (B,), (C,)])
    load_up(state, "engineers", 4)
    use(state, CONFUSION)
    play(state, PutContract(wanted, 0), PutContract(A, 0), PutContract(B, 0))
    play(state, PutContract(C, 1), UseAbility(renegotiate), SwapContract(D, wanted))
    company = state.companies[0]
    assert (company.contracts, company.hand, state.display[0][0]) == ((wanted,), (WIND,), D)
    assert company.ships[0].cargo == ("engineers",) * 4
    assert state.view(1).companies[0].known_contracts == (wanted,)
    end_turn(state)
    assert DrewCards(0, 3, None) in state.events(1)


def test_the_second_sample_turn_takes_seven_tokens_from_los_angeles_to_valparaiso():
    refuel, two, three = card("refuel"), card(None, move=2), card(None, move=3)
    turakina = ship("Los Angeles", "wool", "wool", "wool")
    state = arrange(position(), hand=[refuel, STACKED, FOUR_DOLLARS, WIND], ships=[turakina])
    state.deck.draw = (two, three, *state.deck.draw)
    use(state, refuel)
    assert len(state.companies[0].hand) == 5
    use(state, STACKED, 0, 0)
    load_up(state, "motorcycles", 4)
    use(state, WIND, 0, 0)
    pay(state, Sail(0, "East Pacific"), two)
    play(state, Sail(0, "Humboldt Current"), Pay(three), Sail(0, "Valparaiso"))
    assert (turakina.at, turakina.doubled_move, len(turakina.cargo)) == ("Valparaiso", 0, 7)
    assert len(state.companies[0].played) == 6
    end_turn(state)
    assert DrewCards(0, 4, None) in state.events(1)


def test_a_hand_that_refuel_has_overfilled_is_kept():
    state = arrange(position(), hand=[card("refuel"), WIND, WIND, WIND])
    use(state, card("refuel"))
    end_turn(state)
    assert len(state.companies[0].hand) == 5


def test_played_cards_cannot_be_drawn_again_in_the_same_turn():
    state = arrange(position(), hand=[card("refuel")])
    state.deck.draw = ()
    use(state, card("refuel"))
    assert state.companies[0].hand == ()


def test_a_cash_crisis_blocks_every_payment_for_one_turn_but_nothing_free():
    state = arrange(position(3), hand=[FOUR_DOLLARS, FOUR_DOLLARS])
    arrange(state, 1, hand=[card("contract_up"), WIND], ships=[ship("London", "tea")])
    play(state, UseAbility(FOUR_DOLLARS), ChooseVictim(1), ACCEPT, UseAbility(FOUR_DOLLARS))
    assert state.to_act == 2, "seat 1 is already in crisis"
    play(state, ACCEPT, END_TURN)
    assert not offered(state, Load | Dump | BuyContract)
    assert UseAbility(card("contract_up")) in state.legal_moves()
    assert (len(state.companies[1].hand), state.deck.discards) == (2, ())
    end_turn(state)
    assert (state.companies[1].cash_crisis, state.deck.discards) == (None, (FOUR_DOLLARS,))


def displays_reached(state):
    if is_acting(state):
        return {tuple(state.display)}
    reached = set()
    for move in state.legal_moves():
        twin = state.clone()
        twin.apply(move)
        reached |= displays_reached(twin)
    return reached


@pytest.mark.parametrize(
    ("display", "earlier", "most_empty", "arrangements"),
    [
        ([(A,), (B,), (C,)], 0, 1, 42),
        ([(A,), (B,), (C,)], 1, 2, 60),
        ([(A,), (B,), (C,)], 2, 2, 60),
        ([(A, B), (), ()], 0, 1, 6),
        ([(), (A,), ()], 0, 2, 3),
    ],
)
def test_confusion_allows_any_order_and_one_empty_space_for_each_card(
    display, earlier, most_empty, arrangements
):
    state = arrange(position(), hand=[CONFUSION], display=list(display))
    state.current.confusions = earlier
    use(state, CONFUSION)
    reached = displays_reached(state)
    assert max(piles.count(()) for piles in reached) == most_empty
    assert len(reached) == arrangements


def test_contract_up_takes_the_top_contract_free_unless_three_are_held():
    up = card("contract_up")
    state = arrange(position(), hand=[up, up], contracts=[A, B], contract_deck=(C, D))
    use(state, up)
    assert state.companies[0].contracts == (A, B, C)
    assert not offered(state, UseAbility)


def test_double_stacking_holds_eight_across_turns_until_the_ship_leaves_port():
    perth = ship("Perth", "tea", "tea", "tea", "sugar")
    state = arrange(position(4), hand=[STACKED], ships=[perth, ship("Biscay")])
    use(state, STACKED)
    for _ in range(4):
        end_turn(state)
    five = card(None, move=5)
    load_up(arrange(state, hand=[FOUR_DOLLARS, five]), "wool", 4)
    assert (len(perth.cargo), offered(state, Load)) == (8, [])
    perth.remove(1, "tea")
    state.current.purse = 1
    play(state, Sail(0, "Timor Sea"), Pay(five), Sail(0, "Perth"))
    assert not offered(state, Load)


def test_free_trade_swaps_tokens_in_place_stacks_included_while_the_supply_lasts():
    perth = ship("Perth", ("sugar", "tea"), None, "wool", "tea")
    state = arrange(position(), hand=[card("free_trade")], ships=[perth, ship("Aden", "tea")])
    state.supply["wool"] = 2
    use(state, card("free_trade"))
    play(state, Trade(1, "tea", "wool"), Trade(1, "sugar", "wool"))
    assert is_acting(state)
    assert perth.holds == (("wool", "wool"), (), ("wool",), ("tea",))
    assert (state.supply["wool"], state.supply["sugar"]) == (0, 4)


def test_free_trade_can_stop_after_one_token():
    perth = ship("Perth", "tea", "tea")
    state = arrange(position(), hand=[card("free_trade")], ships=[perth])
    play(state, UseAbility(card("free_trade")), Trade(2, "tea", "wool"), DONE)
    assert perth.cargo == ("tea", "wool")


@pytest.mark.parametrize("ability", ["get_a_wiggle_on", "hit_on_all_sixes", "bank_draft"])
def test_some_cards_are_only_their_move_and_money(ability):
    state = arrange(position(), hand=[card(ability)], ships=[ship("London")])
    values = BOARD.cards[card(ability)]
    assert not offered(state, UseAbility)
    assert bool(offered(state, Sail)) == (values.move > 0)
    assert bool(offered(state, Load)) == (values.money > 0)


def test_the_crash_costs_everyone_with_cargo_a_token_of_their_choice_its_player_first():
    crash = card("stock_market_crash")
    state = arrange(position(3), hand=[crash], ships=[ship("Biscay", "tea", "wool")])
    arrange(state, 2, hand=[card("coast_guard_rescue")], ships=[ship("Aden", "tea", "sugar")])
    play(state, UseAbility(crash), GiveUp(0, 2, "wool"))
    assert (state.to_act, state.legal_moves()) == (2, [GiveUp(0, 1, "tea"), GiveUp(0, 2, "sugar")])
    state.apply(GiveUp(0, 1, "tea"))
    assert [c.ships[0].cargo for c in state.companies] == [("tea",), (), ("sugar",)]


def test_hedging_buys_two_tokens_and_restows_the_whole_ship_in_stacks():
    perth = ship("Perth", "tea", None, "sugar")
    state = arrange(position(), hand=[card("hedging")], ships=[perth])
    use(state, card("hedging"), 0, 0)
    play(state, Load(0, "wool"), Load(0, "wool"), Stow(0, 4, "wool"), Stow(0, 4, "wool"))
    assert Stow(0, 4, "tea") not in state.legal_moves()
    play(state, Stow(0, 2, "tea"), Stow(0, 2, "sugar"))
    assert perth.holds == ((), ("sugar", "tea"), (), ("wool", "wool"))
    assert state.current.purse == 0


def test_hedging_works_at_sea_and_its_unspent_dollars_join_the_purse():
    biscay = ship("Biscay", "tea")
    state = arrange(position(), hand=[card("hedging")], ships=[biscay])
    use(state, card("hedging"), 0, 0)
    state.apply(Stow(0, 3, "tea"))
    assert (biscay, state.current.purse) == (ship("Biscay", None, None, "tea"), 2)


def test_hedging_stops_at_eight_tokens():
    perth = ship("Perth", ("tea", "tea"), ("tea", "tea"), ("sugar", "sugar"), "sugar")
    state = arrange(position(), hand=[card("hedging")], ships=[perth])
    use(state, card("hedging"), 0, 0)
    state.apply(Load(0, "wool"))
    assert not offered(state, Load)
