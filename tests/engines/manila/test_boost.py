"""When the boost may be paid: before the action in version 1, and at any moment of it since."""

import msgspec
import pytest

from engines.chance import Chance
from engines.manila import GAME
from engines.manila.moves import (
    ADVANCE,
    STOP,
    Boost,
    BuildWarehouse,
    ChooseAction,
    ChooseColumn,
    MovePlants,
    SellFish,
    SetCourse,
    TakeTile,
)
from engines.manila.position import Prompt
from tests.engines.manila.support import (
    WEST,
    act,
    ask,
    by_plant,
    of_type,
    place,
    play,
    play_chain,
    put_field,
    put_posts,
    put_ship,
    sail,
    table,
    take,
)


def boosts(state):
    return of_type(state.legal_moves(), Boost)


def sell_a_fish(game):
    state = table(game=game, coins=0, holding=by_plant(1, 0, 0, 0, 0))
    act(state, "trade")
    play(state, SellFish(1))
    return state


def build_a_last_warehouse(game):
    state = table(game=game, coins=0, built=by_plant(2, 0, 0, 0, 0))
    put_posts(state, 0, WEST)
    put_field(state, (3, 2))
    act(state, "warehouse", 3)
    play_chain(state, ChooseColumn("cotton"), BuildWarehouse((3, 2)))
    return state


def build_a_paid_post(game):
    state = table(game=game, coins=0, tiles=("coin_per_post",))
    act(state, "sail")
    sail(state, "west_frame", (0, 2))
    sail(state, "east", (1, 2))
    return state


def take_six_coins(game):
    state = table(game=game, coins=0, track=game.components.track.paths[0] - 1)
    state.slots[0] = ("six_coins", "sail_ap")
    act(state, "manila")
    play(state, ADVANCE, TakeTile("six_coins"))
    return state


@pytest.mark.parametrize(
    "earn", [sell_a_fish, build_a_last_warehouse, build_a_paid_post, take_six_coins]
)
def test_a_coin_earned_with_the_last_ap_extends_the_action_only_since_version_2(earn):
    assert earn(GAME.under(1)).to_act == 1
    state = earn(GAME.under(2))
    kind, coins = state.pending[-1].kind, state.seats[0].coins
    assert list(state.legal_moves()) == [STOP, Boost(1, 0), Boost(2, 0)][: 1 + coins]
    state._step(Boost(1, 0))
    assert (state.pending, state.seats[0].coins) == ([Prompt(kind, 0, 1, boost_left=1)], coins - 1)


@pytest.mark.parametrize("action", ["sail", "field", "warehouse", "trade", "manila"])
def test_a_boost_is_offered_while_ap_are_left_only_since_version_2(action):
    old, new = table(game=GAME.under(1)), table(game=GAME.under(2))
    for state in (old, new):
        act(state, action, 2)
    assert (boosts(old), boosts(new)) == ([], [Boost(1, 0)])


@pytest.mark.parametrize("first", [0, 1, 2])
def test_the_boost_is_2_ap_in_all_however_many_coins_the_action_earns(first):
    state = table(coins=2, fish=20)
    act(state, "trade", coins=first)
    while state.to_act == 0:
        play(state, boosts(state)[0] if boosts(state) else SellFish(2))
    assert (state.seats[0].fish, state.seats[0].coins) == (20 - 3 * 2, 3 * 4)


def test_a_late_boost_adds_to_the_ap_left_so_that_a_dearer_field_fits():
    state = table(coins=2)
    put_posts(state, 0, WEST)
    act(state, "field", 2)
    place(state, "single", (3, 2))
    play(state, Boost(1, 0))
    place(state, "I3", (4, 2), (5, 2), (6, 2))
    assert (state.seats[0].score, list(state.legal_moves())) == (1 + 3, [STOP, Boost(1, 0)])


def test_fish_pay_a_late_boost_with_their_tile():
    state = table(tiles=("fish_as_coins",), coins=1, fish=2)
    act(state, "manila", coins=0, fish=1)
    assert boosts(state) == [Boost(1, 0), Boost(0, 1)]


def test_a_seat_that_cannot_pay_is_not_asked():
    state = table(coins=0)
    act(state, "manila")
    assert [event.move for event in play(state, ADVANCE)] == [ADVANCE]
    assert state.to_act == 1


def test_the_default_move_declines_a_late_boost():
    assert sell_a_fish(GAME).default_move() == STOP


def test_the_large_field_tile_is_no_action_and_has_no_boost():
    state = table(coins=2)
    put_posts(state, 0, WEST)
    take(state, "large_field")
    while not state.fields:
        assert not boosts(state)
        play(state, state.legal_moves()[0])
    assert state.to_act == 1


def test_an_extra_action_has_a_boost_of_its_own_and_its_coins_extend_the_visit():
    state = table(track=1, coins=1, fish=4)
    state.slots[0] = ("extra_action", "sail_ap")
    act(state, "manila")
    play(state, ADVANCE, TakeTile("extra_action"), ChooseAction("trade"), Boost(1, 0))
    play(state, SellFish(2), Boost(1, 0))
    assert not boosts(state)
    play(state, STOP, Boost(2, 0))
    assert state.pending == [Prompt("manila", 0, 2)]


def test_the_boost_left_survives_a_chain_of_choices_and_imagining():
    state = table(coins=2)
    put_ship(state, 0, (0, 2))
    act(state, "sail", coins=1)
    play(state, SetCourse("own", "west_frame"))
    guess = GAME.imagine(msgspec.to_builtins(state.view(0)), "guess")
    play(guess, guess.legal_moves()[0])
    assert boosts(guess) == [Boost(1, 0)]


def test_the_longest_list_of_trades_and_boosts_is_short_enough():
    state = table(tiles=("fish_as_coins",), coins=2, fish=2, holding=by_plant(2, 2, 2, 2, 2))
    assert len(ask(state, Prompt("trade", 0, 1, boost_left=2)).legal_moves()) == 50


def test_greedy_sells_a_fish_to_pay_for_moving_its_plant():
    state = sell_a_fish(GAME)
    state.seats[0].built["cotton"] = 3
    for expected in (Boost(1, 0), MovePlants(("cotton",), "coin")):
        assert GAME.greedy(state.view(0), state.legal_moves(), Chance("x", "y")) == expected
        play(state, expected)
