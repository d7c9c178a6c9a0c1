import pytest

from engines.manifest import GAME
from engines.manifest.events import TargetReached
from engines.manifest.moves import END_TURN, Deliver, Donate, Load, PlaceShip, Sail
from engines.manifest.prompts import Donating, Placing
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

WOOL = "wool to Havana"


@pytest.mark.parametrize("mode", ["standard", "expert"])
@pytest.mark.parametrize(
    ("length", "targets"), [("short", [15, 13, 12, 11]), ("long", [20, 17, 16, 15])]
)
def test_the_target_depends_on_players_and_length(mode, length, targets):
    options = {"mode": mode, "length": length}
    assert [GAME.start(n, "x", options).view(None).target for n in range(2, 6)] == targets


@pytest.mark.parametrize(("players", "tokens"), [(2, 4), (3, 5), (4, 6), (5, 6)])
def test_the_supply_grows_with_the_players(players, tokens):
    assert list(GAME.start(players, "x").view(None).supply.values()) == [tokens] * 12


def test_each_player_gets_four_cards_and_contracts_of_one_two_and_three_points():
    for company in GAME.start(5, "x").view(None).companies:
        assert (company.hand_size, company.contract_prices) == (4, [1, 2, 3])


@pytest.mark.parametrize("mode", ["standard", "expert"])
def test_all_donate_and_then_place_in_turn_before_anything_is_revealed(mode):
    state, asked = GAME.start(2, "x", {"mode": mode}), []
    while state.turn == 0:
        view = state.view(None)
        assert (view.display, view.market) == ([(), (), ()], [])
        asked.append(view.prompts[0])
        state.apply(state.default_move())
    placings = [Placing(seat, number) for seat in (0, 1) for number in (0, 1)]
    assert asked == [Donating(0), Donating(1), *placings]
    assert is_acting(state, 0)


def test_ships_start_anywhere_and_never_block():
    state = GAME.start(2, "x")
    for _ in range(2):
        state.apply(state.default_move())
    play(state, PlaceShip(0, "Biscay"), PlaceShip(1, "Biscay"))
    assert [move.at for move in state.legal_moves()] == BOARD.places


@pytest.mark.parametrize(
    ("players", "piles"),
    [
        (2, [[0], [1], ["deck"]]),
        (3, [[0], [1], [2]]),
        (4, [[0, 3], [1], [2]]),
        (5, [[0, 3], [1, 4], [2]]),
    ],
)
@pytest.mark.parametrize("rules", [1, 2])
def test_donations_fill_empty_spaces_first_with_the_earliest_on_top(rules, players, piles):
    state = GAME.under(rules).start(players, "x")
    given = {"deck": state.contract_deck[0]}
    for seat in range(players):
        given[seat] = state.companies[seat].contracts[1]
        state.apply(Donate(given[seat]) if rules == 1 else Donate(given[seat], seat % 3))
    while state.turn == 0:
        state.apply(state.default_move())
    assert state.display == [tuple(given[who] for who in pile) for pile in piles]
    assert all(len(company.contracts) == 2 for company in state.companies)


def test_a_donation_shows_rivals_only_its_price_and_pile():
    state = GAME.start(2, "x")
    contract = state.companies[0].contracts[0]
    state.apply(Donate(contract, 1))
    assert state.view(0).companies[0].donation == contract
    seen = state.view(1).companies[0]
    assert (seen.donation, seen.donation_price) == (None, BOARD.points[contract])
    assert seen.donation_pile == state.events(1)[-1].pile == 1
    assert contract not in repr([state.view(1), state.events(1)])


def about_to_win(players):
    state = arrange(position(players), ships=[ship("Havana", "wool")], contracts=[WOOL])
    state.companies[0].score = state.target - 1
    return state


def test_reaching_the_target_gives_only_the_others_one_more_turn():
    state = about_to_win(3)
    assert TargetReached(0) in play(state, Deliver(WOOL))
    for seat in (0, 1, 2):
        assert is_acting(state, seat)
        end_turn(state)
    assert state.to_act is None
    assert (state.outcome().reason, state.outcome().places) == ("target", [1, 2, 2])


def test_the_first_to_the_target_can_be_overtaken_and_nobody_triggers_again():
    state, rich = about_to_win(2), "tourists to Bombay"
    state.companies[1].score = state.target - 1
    arrange(state, 1, ships=[ship("Bombay", "tourists")], contracts=[rich])
    play(state, Deliver(WOOL), END_TURN, Deliver(rich), END_TURN)
    assert (state.to_act, state.outcome().places) == (None, [2, 1])


def test_ties_go_to_the_cargo_on_both_ships_and_unfinished_contracts_cost_nothing():
    state = position(4)
    arrange(state, 0, ships=[ship("Aden", "tea"), ship("Aden", "tea")], contracts=[WOOL])
    arrange(state, 1, ships=[ship("Aden", "wool", "wool")])
    arrange(state, 2, ships=[ship("Aden", "sugar")])
    state.companies[3].score = 1
    assert (state.outcome().places, state.outcome().scores) == ([2, 2, 4, 1], [0, 0, 0, 1])


def test_three_idle_rounds_end_the_game_but_any_action_restarts_the_count():
    four = card(None, money=4)
    state = arrange(position(), hand=[four], ships=[ship("London")])
    pay(state, Load(0, "engineers"), four)
    while state.to_act is not None:
        state.apply(state.default_move())
    assert (state.outcome().reason, state.turn) == ("idle", 1 + 3 * 2)


@pytest.mark.parametrize(("options", "cap"), [({}, 60), ({"round_cap": 90}, 90)])
def test_the_game_stops_at_the_round_cap(options, cap):
    state = arrange(position(**options), turn=2 * cap - 1)
    end_turn(state)
    assert state.to_act == 1
    end_turn(state)
    assert state.outcome().reason == "round-cap"


def test_last_turns_are_played_out_beyond_the_round_cap():
    state = arrange(about_to_win(2), turn=120)
    play(state, Deliver(WOOL), END_TURN)
    assert state.to_act == 1
    end_turn(state)
    assert state.outcome().reason == "target"


def test_after_300_decisions_a_turn_can_only_end():
    state = arrange(position(), hand=[card(None, move=5)])
    assert offered(state, Sail)
    state.current.decisions = 300
    assert arrange(state).legal_moves() == [END_TURN]
