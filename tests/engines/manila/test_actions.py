"""Catching fish, trading, storing sandbags and visiting Manila."""

from engines.manila.moves import ADVANCE, STOP, ActivateStorage, MovePlants, SellFish, TakeTile
from tests.engines.manila.support import act, by_plant, of_type, play, points, table


def test_each_ap_catches_a_fish_without_limit():
    state = table(fish=20)
    act(state, "fish", 4)
    assert state.seats[0].fish == 24


def test_one_ap_sells_one_or_two_fish_at_two_coins_each():
    state = table(fish=3, coins=0)
    act(state, "trade", 3)
    assert list(state.legal_moves()) == [SellFish(1), SellFish(2), STOP]
    play(state, SellFish(2))
    assert of_type(state.legal_moves(), SellFish) == [SellFish(1)]
    play(state, SellFish(1))
    assert (state.seats[0].fish, state.seats[0].coins, state.pending[-1].ap) == (0, 6, 1)


def test_an_ap_and_a_coin_move_one_or_two_plants_of_any_kinds():
    state = table(holding=by_plant(2, 1, 0, 0, 0))
    act(state, "trade", 2)
    assert {move.plants for move in of_type(state.legal_moves(), MovePlants)} == {
        ("cotton",),
        ("coconut",),
        ("cotton", "cotton"),
        ("cotton", "coconut"),
    }
    play(state, MovePlants(("cotton", "coconut"), "coin"))
    player = state.seats[0]
    assert (player.holding, player.columns) == (by_plant(1, 0, 0, 0, 0), by_plant(1, 1, 0, 0, 0))
    assert (player.coins, state.pending[-1].ap) == (0, 1)
    assert list(state.legal_moves()) == [SellFish(1), STOP]


def test_an_ap_and_a_coin_activate_each_of_four_storage_tiles():
    state = table(coins=6)
    act(state, "trade", 5)
    for storage in (4, 6, 8, 10):
        play(state, ActivateStorage("coin"))
        assert state.view(0).players[0].storage == storage
    assert (state.seats[0].coins, state.seats[0].sandbags, state.pending[-1].ap) == (2, 0, 1)
    assert not of_type(state.legal_moves(), ActivateStorage)


def test_each_ap_stores_a_sandbag_and_the_overflow_is_lost():
    state = table(storage_tiles=1)
    act(state, "sandbags", 3)
    assert state.seats[0].sandbags == 3
    act(state, "sandbags", 3)
    assert state.seats[0].sandbags == 4


def test_reaching_a_path_moves_one_of_its_tiles_to_the_player():
    state = table(coins=0)
    state.slots[0] = ("fish_ap", "sail_ap")
    act(state, "manila", 2)
    play(state, ADVANCE, ADVANCE)
    assert list(state.legal_moves()) == [TakeTile("fish_ap"), TakeTile("sail_ap")]
    play(state, TakeTile("sail_ap"))
    assert (state.seats[0].tiles, state.slots[0], state.to_act) == (("sail_ap",), ("fish_ap",), 1)


def test_every_path_crossed_gives_a_tile_before_the_next_step():
    state = table(track=1)
    state.slots[:2] = ("fish_ap", "sail_ap"), ("trade_ap", "field_ap")
    act(state, "manila", 5)
    play(state, ADVANCE, TakeTile("fish_ap"), *[ADVANCE] * 3, TakeTile("field_ap"), ADVANCE)
    assert (state.seats[0].tiles, state.seats[0].track) == (("fish_ap", "field_ap"), 6)


def test_each_step_past_the_end_scores_two_points():
    state = table(track=17)
    act(state, "manila", 3)
    assert points(play(state, *[ADVANCE] * 3), "past_track_end") == 6
    assert (state.seats[0].track, state.seats[0].tiles) == (17, ())
