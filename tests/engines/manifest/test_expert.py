import pytest

from engines.manifest import GAME
from engines.manifest.events import Reshuffled
from engines.manifest.moves import (
    CYCLE,
    DONE,
    END_TURN,
    BuyCard,
    Cycle,
    Discard,
    Pay,
    PutContract,
    Replace,
    Sail,
    Upgrade,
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
    use,
)

A, B, C, D, E, F = BOARD.upgrades
RENT, DRAFT, SIXES = card("rent_a_card"), card("bank_draft"), card("hit_on_all_sixes")
KNEES, HEDGING, MUTINY = card("bees_knees"), card("hedging"), card("mutiny")


def expert(hand, market=(SIXES, KNEES, MUTINY), arrivals=None, purse=0, **table):
    state = arrange(position(mode="expert"), hand=hand, market=list(market), **table)
    state.current.purse = purse
    if arrivals is not None:
        state.deck.draw = tuple(arrivals)
    return state


def test_each_player_draws_three_of_six_starters_and_three_of_28_cards_go_on_sale():
    state = GAME.start(3, "x", {"mode": "expert"})
    while state.turn == 0:
        state.apply(state.default_move())
    view = state.view(None)
    assert (len(view.market), view.deck_size) == (3, 25)
    for company in view.companies:
        assert (company.hand_size, set(company.hand_and_deck)) == (3, {A, B, C, D, E, F})


def test_a_turn_ends_with_a_choice_of_discards_before_drawing_up_to_three():
    state = expert([A, B, C])
    company = state.companies[0]
    company.deck.draw = (D, E, F)
    play(state, END_TURN, Discard(B), DONE)
    assert (set(company.hand), company.deck.discards) == ({A, C, D}, (B,))


def test_all_six_starters_are_reshuffled_after_two_full_turns():
    state = expert([A, B, C])
    state.companies[0].deck.draw = (D, E, F)
    assert not any(e.type == "reshuffled" for e in play(state, END_TURN, *map(Discard, [A, B, C])))
    end_turn(state)
    assert Reshuffled(0, 6) in play(state, END_TURN, *map(Discard, [D, E, F]))


def test_a_card_costs_three_is_replaced_at_once_and_cannot_be_used_this_turn():
    state = expert([], arrivals=[HEDGING], purse=3)
    state.apply(BuyCard(SIXES))
    assert (state.market, state.legal_moves()) == ([HEDGING, KNEES, MUTINY], [END_TURN])
    end_turn(state)
    assert state.companies[0].deck.discards == (SIXES,)


def test_only_one_card_of_a_type_is_bought_in_a_turn():
    state = expert([], arrivals=[SIXES], purse=6)
    state.apply(BuyCard(SIXES))
    assert offered(state, BuyCard) == [BuyCard(KNEES), BuyCard(MUTINY)]


def test_the_market_has_gaps_once_its_cards_run_out():
    state = expert([], arrivals=[], purse=3)
    state.apply(BuyCard(KNEES))
    assert state.market == [SIXES, None, MUTINY]


def test_four_dollars_cycle_the_market_and_buy_a_new_arrival():
    state = expert([DRAFT], arrivals=[HEDGING, SIXES])
    play(state, CYCLE, Pay(DRAFT), Replace(1), DONE, BuyCard(HEDGING))
    assert (state.market, state.deck.discards) == ([SIXES, SIXES, MUTINY], (KNEES,))
    assert state.current.purse == 0


def test_the_markets_discards_are_reshuffled_when_its_deck_is_out():
    state = expert([], arrivals=[HEDGING], purse=1)
    assert Reshuffled(None, 2) in play(state, CYCLE, Replace(0), Replace(1))


def test_on_the_level_cycles_twice_for_nothing():
    state = expert([D])
    use(state, D)
    play(state, *map(Replace, [0, 1, 2, 0, 1, 2]))
    assert is_acting(state)
    assert not offered(state, Cycle)


def test_a_starters_own_money_counts_towards_its_upgrade():
    state = expert([A, D, E])
    company = state.companies[0]
    company.deck.draw = (B, C, F)
    pay(state, Upgrade(A), D)
    assert (company.hand, state.current.purse) == ((E,), 0)
    assert offered(state, Sail)
    end_turn(state)
    assert set(company.deck.discards) == {BOARD.upgrades[A], D}
    assert A not in company.hand + company.deck.draw


def test_only_a_starter_in_hand_is_upgraded_even_if_it_takes_the_whole_hand():
    state = expert([D, KNEES, HEDGING])
    assert offered(state, Upgrade) == [Upgrade(D)]
    pay(state, Upgrade(D), KNEES, HEDGING)
    end_turn(state)
    assert set(state.companies[0].deck.discards) == {RENT, KNEES, HEDGING}


def test_upgrades_need_five_dollars_each_and_are_not_limited_in_number():
    assert not offered(expert([D, F]), Upgrade)
    state = expert([D, F], purse=6)
    play(state, Upgrade(D), Upgrade(F))
    assert state.companies[0].played == (RENT, BOARD.upgrades[F])


@pytest.mark.parametrize(("ability", "dollars"), [("on_the_up_and_up", 0), ("bees_knees", 2)])
def test_the_up_and_up_draws_a_card_and_the_bees_knees_adds_two_dollars(ability, dollars):
    state = expert([card(ability)])
    top = state.companies[0].deck.draw[0]
    use(state, card(ability))
    assert (state.companies[0].hand, state.current.purse) == ((top,), dollars)


def test_the_bees_knees_has_no_move_and_hit_on_all_sixes_has_six():
    assert not offered(expert([KNEES]), Sail)
    state = expert([SIXES])
    pay(state, Sail(0, "Biscay"), SIXES)
    assert state.companies[0].ships[0].move == 5


def test_contract_shuffle_draws_a_fourth_contract_and_then_one_must_go_to_an_empty_space():
    *held, new, public = list(BOARD.contracts)[:5]
    shuffle = card("contract_shuffle")
    state = expert([shuffle], contracts=held, contract_deck=(new,), display=[(public,), (), ()])
    use(state, shuffle)
    assert set(state.legal_moves()) == {PutContract(name, 1) for name in (*held, new)}


def test_contract_shuffle_tops_any_pile_of_a_full_display_even_from_an_empty_hand():
    new, *public = list(BOARD.contracts)[:4]
    shuffle = card("contract_shuffle")
    state = expert([shuffle], contract_deck=(new,), display=[(name,) for name in public])
    play(state, UseAbility(shuffle), PutContract(new, 2))
    assert (state.display[2], state.companies[0].contracts) == ((new, public[2]), ())


def test_rent_a_card_borrows_move_which_a_wind_doubles():
    state = expert([RENT, card("tail_wind")])
    use(state, card("tail_wind"), 0, 0)
    play(state, Sail(0, "Biscay"), Pay(RENT, SIXES))
    assert (state.companies[0].ships[0].doubled_move, state.market[0]) == (11, SIXES)


def test_rent_a_card_borrows_an_ability():
    state = expert([RENT])
    use(state, RENT, rented=KNEES)
    assert (len(state.companies[0].hand), state.current.purse, state.market[1]) == (1, 2, KNEES)


def test_rented_money_can_buy_the_rented_card():
    state = expert([RENT], market=[DRAFT, KNEES, MUTINY])
    state.apply(BuyCard(DRAFT))
    assert state.legal_moves() == [Pay(RENT), Pay(RENT, DRAFT)], "the Bee's Knees is too little"
    state.apply(Pay(RENT, DRAFT))
    assert (state.companies[0].played, state.current.purse) == ((RENT, DRAFT), 1)
