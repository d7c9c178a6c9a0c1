from engines.manifest.events import Reshuffled
from engines.manifest.moves import (
    BUY_CONTRACT,
    DONE,
    END_TURN,
    BuyContract,
    Deliver,
    DeliverHalf,
    Dump,
    Load,
    Pay,
    Sail,
    Stow,
    Unload,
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
)

ONE, TWO, FOUR = (card(None, money=dollars) for dollars in (1, 2, 4))
WOOL, DUAL = "wool to Havana", "emigrants and tea to Hong Kong"
CHEAP = tuple(name for name, points in BOARD.points.items() if points == 1)


def test_a_hand_can_be_kept_but_not_discarded():
    state = arrange(position(), hand=[ONE, TWO, TWO, FOUR])
    hand = state.companies[0].hand
    state.apply(END_TURN)
    assert is_acting(state, 1)
    assert state.companies[0].hand == hand


def test_a_card_gives_one_thing_only_and_is_discarded_face_up():
    refuel = card("refuel")
    state = arrange(position(), hand=[refuel], ships=[ship("London")])
    pay(state, Sail(1, "Biscay"), refuel)
    assert not offered(state, Load | UseAbility)
    end_turn(state)
    assert state.view(1).discards == (refuel,)


def test_the_end_of_a_turn_refills_the_hand_and_the_public_spaces_in_order():
    state = arrange(position(), hand=[ONE], display=[(), (WOOL,), ()], contract_deck=CHEAP)
    end_turn(state)
    assert len(state.companies[0].hand) == 4
    assert state.display == [(CHEAP[0],), (WOOL,), (CHEAP[1],)]


def test_discards_are_shuffled_only_when_a_draw_needs_it():
    state = arrange(position(), hand=[ONE] * 3)
    state.deck.draw, state.deck.discards = (TWO,), (FOUR,) * 5
    assert Reshuffled(None, 5) not in end_turn(state)
    assert Reshuffled(None, 5) in end_turn(state)
    assert state.companies[1].hand == (FOUR,) * 4


def test_four_dollars_buy_three_tokens_on_two_ships_and_a_one_dollar_contract():
    ships = [ship("London"), ship("Perth")]
    state = arrange(position(), hand=[FOUR], ships=ships, contract_deck=CHEAP)
    play(state, Load(0, "engineers"), Pay(FOUR), Stow(0, 1, "engineers"))
    play(state, Load(1, "wool"), Stow(1, 4, "wool"), Load(1, "wool"), Stow(1, 2, "wool"))
    state.apply(BUY_CONTRACT)
    assert [len(each.cargo) for each in ships] == [1, 2]
    assert (state.companies[0].contracts, state.current.purse) == (CHEAP[:1], 0)


def test_cards_combine_to_pay_a_contracts_points_and_the_change_lasts_only_the_turn():
    state = arrange(position(), hand=[TWO, TWO, ONE], contract_deck=(WOOL, *CHEAP))
    pay(state, BUY_CONTRACT, TWO, TWO)
    assert is_acting(state)
    assert (state.companies[0].contracts, state.current.purse) == ((WOOL,), 1)
    end_turn(state)
    assert state.current.purse == 0


def test_every_contracts_price_shows_but_buying_takes_the_first():
    state = arrange(position(), hand=[TWO], contract_deck=(WOOL, *CHEAP[:2]))
    arrange(state, display=[CHEAP[2:3], (), ()])
    assert not offered(state, BuyContract)
    assert state.view(0).contract_deck_prices == [3, 1, 1]
    assert WOOL not in repr(state.view(0))


def test_contracts_can_be_bought_again_and_again_up_to_three():
    state = arrange(position(), hand=[FOUR], contract_deck=CHEAP)
    play(state, BUY_CONTRACT, Pay(FOUR), BUY_CONTRACT, BUY_CONTRACT)
    assert state.current.purse == 1
    assert not offered(state, BuyContract)


def test_contracts_run_out_for_good():
    state = arrange(position(), hand=[FOUR], contract_deck=())
    assert not offered(state, BuyContract)
    end_turn(state)
    assert state.display == [(), (), ()]


def test_a_delivery_is_free_and_optional_scores_in_public_and_restocks_the_supply():
    state = arrange(position(), ships=[ship("Havana", "tea", "wool")], contracts=[WOOL])
    assert state.legal_moves() == [END_TURN, Deliver(WOOL)]
    state.apply(Deliver(WOOL))
    seen = state.view(1).companies[0]
    assert (seen.score, seen.completed, seen.ships[0].cargo) == (3, (WOOL,), ("tea",))
    assert state.supply["wool"] == 4


def test_there_is_no_delivery_without_the_contract_the_cargo_and_the_port():
    ships = [ship("New Orleans", "wool"), ship("Havana", "tea")]
    assert arrange(position(), ships=ships, contracts=[WOOL]).legal_moves() == [END_TURN]


def test_a_buried_public_contract_shows_and_can_be_completed_once_uncovered():
    buried = "tourists to Bombay"
    ships = [ship("Havana", "wool"), ship("Bombay", "tourists")]
    state = arrange(position(), ships=ships, display=[(WOOL, buried), (), ()])
    assert state.view(1).display[0] == (WOOL, buried)
    assert offered(state, Deliver) == [Deliver(WOOL)]
    play(state, Deliver(WOOL), Deliver(buried))
    assert state.display == [(), (), ()]


def test_more_matching_tokens_go_free_from_either_ship_in_the_port():
    ships = [ship("Havana", "wool", "tea", "wool"), ship("Havana", "wool")]
    state = arrange(position(), ships=ships, contracts=[WOOL])
    play(state, Deliver(WOOL), Unload(0, 3, "wool"))
    assert state.legal_moves() == [DONE, Unload(0, 1, "wool"), Unload(1, 1, "wool")]
    play(state, Unload(1, 1, "wool"), DONE)
    assert [each.cargo for each in ships] == [("wool", "tea"), ()]


def test_a_dual_contract_may_take_goods_from_one_ship_and_passengers_from_the_other():
    ships = [ship("Hong Kong", "tea"), ship("Hong Kong", "emigrants")]
    state = arrange(position(), ships=ships, contracts=[DUAL])
    state.apply(Deliver(DUAL))
    assert (state.companies[0].completed, ships[0].cargo, ships[1].cargo) == ((DUAL,), (), ())


def half_delivered():
    ships = [ship("Hong Kong", "tea"), ship("Shanghai", "emigrants")]
    state = arrange(position(), hand=[TWO], ships=ships, contracts=[DUAL])
    assert not offered(state, Deliver)
    state.apply(DeliverHalf(0, "tea"))
    return state


def test_half_a_dual_waits_for_the_other_half_without_naming_the_contract():
    state = half_delivered()
    assert DUAL not in repr([state.view(1), state.events(1)])
    play(state, Sail(1, "Hong Kong"), Pay(TWO), Deliver(DUAL))
    assert (state.companies[0].completed, state.current.halves) == ((DUAL,), ())


def test_half_a_dual_is_lost_when_the_turn_ends():
    state = half_delivered()
    play(state, Sail(1, "Hong Kong"), Pay(TWO), END_TURN, END_TURN)
    assert not offered(state, Deliver)
    assert state.supply["tea"] == 4


def test_loading_needs_a_supplying_port_a_token_and_an_empty_hold():
    full = ship("Perth", "tea", "tea", "sugar", "sugar")
    state = arrange(position(), hand=[ONE], ships=[ship("London", None, "wool"), full])
    assert offered(state, Load) == [Load(0, "engineers")]
    sold_out = arrange(state.clone(), supply=state.supply | {"engineers": 0})
    assert not offered(sold_out, Load)
    pay(state, Load(0, "engineers"), ONE)
    assert [move.hold for move in state.legal_moves()] == [1, 3, 4]


def test_loaded_tokens_stay_in_their_holds_and_on_their_ship():
    state = arrange(position(), hand=[], ships=[ship("Aden", None, "wool"), ship("Aden", "tea")])
    assert state.legal_moves() == [END_TURN]


def test_dumping_costs_a_dollar_a_token_in_any_port_but_not_at_sea():
    ships = [ship("Aden", "wool", "tea"), ship("Biscay", "wool")]
    state = arrange(position(), hand=[TWO], ships=ships)
    assert offered(state, Dump) == [Dump(0)]
    play(state, Dump(0), Pay(TWO), Unload(0, 2, "tea"))
    assert (ships[0].cargo, state.supply["tea"], state.current.purse) == (("wool",), 4, 1)
