"""The Manila tiles of types 1 and 2."""

import pytest

from engines.manila import events
from engines.manila.moves import (
    ADVANCE,
    ActivateStorage,
    Boost,
    ChooseAction,
    ChooseSide,
    LaunchBlackShip,
    MovePlants,
    SellFish,
)
from engines.manila.names import ACTIONS
from tests.engines.manila.support import (
    ROCK,
    SMALL,
    WEST,
    act,
    by_plant,
    completions,
    destinations,
    end_season,
    of_type,
    place,
    play,
    points,
    put_posts,
    put_ship,
    sail,
    table,
    take,
)


@pytest.mark.parametrize(
    ("helped", "bonus"),
    {
        "sandbags": 2,
        "fish": 2,
        "trade": 2,
        "field": 1,
        "sail": 1,
        "manila": 1,
        "warehouse": 1,
    }.items(),
)
def test_an_ap_tile_adds_to_its_own_action_alone(helped, bonus):
    for action in ACTIONS:
        (began,) = of_type(act(table(tiles=(f"{helped}_ap",)), action, 2), events.ActionBegan)
        assert began.ap == 2 + (action == "sail") + bonus * (action == helped)


@pytest.mark.parametrize(("owner", "fish"), [(0, [2, 1]), (1, [1, 1])])
def test_fish_for_finishing_pays_only_when_its_owner_finishes(owner, fish):
    state = table()
    state.seats[owner].tiles = ("fish_for_finishing",)
    put_posts(state, 0, ROCK)
    act(state, "field")
    place(state, "single", (10, 6))
    assert [player.fish for player in state.seats] == fish


def test_better_fish_price_is_three_coins():
    state = table(tiles=("better_fish_price",), fish=2, coins=0)
    act(state, "trade")
    play(state, SellFish(2))
    assert state.seats[0].coins == 6


def test_stocked_storage_fills_a_newly_activated_tile():
    state = table(tiles=("stocked_storage",), sandbags=1)
    act(state, "trade")
    play(state, ActivateStorage("coin"))
    assert state.seats[0].sandbags == 3


def test_tile_bonus_pays_for_later_tiles_but_not_for_itself():
    state = table()
    take(state, "tile_bonus")
    assert (state.seats[0].coins, state.seats[0].score) == (1, 0)
    take(state, "sail_ap")
    assert (state.seats[0].coins, state.seats[0].score) == (2, 2)


def test_typhoon_action_is_any_action_at_1_ap_with_boost_and_bonuses():
    state = table(tiles=("typhoon_action", "fish_ap"))
    end_season(state, 1)
    assert [move.action for move in state.legal_moves()] == list(ACTIONS)
    assert events.ActionBegan(0, "fish", 5) in play(state, ChooseAction("fish"), Boost(2, 0))
    assert state.round == 8


def test_typhoon_action_comes_before_the_tiles_shift():
    state = table(tiles=("typhoon_action",), track=1)
    first = state.slots[0]
    end_season(state, 1)
    play(state, ChooseAction("manila"), Boost(0, 0), ADVANCE)
    assert tuple(move.tile for move in state.legal_moves()) == first


def test_typhoon_action_is_not_for_the_flooded():
    state = table(tiles=("typhoon_action",))
    end_season(state, 2, (3,))
    assert state.round == 15


def test_fish_as_coins_brings_two_fish_that_can_boost():
    state = table(coins=2, fish=0)
    take(state, "fish_as_coins")
    assert state.seats[0].fish == 2
    for coins, fish in [(0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (0, 2)]:
        twin = state.clone()
        assert events.ActionBegan(0, "manila", 1 + coins + fish) in act(
            twin, "manila", 1, coins, fish
        )
        assert (twin.seats[0].coins, twin.seats[0].fish) == (2 - coins, 2 - fish)


def test_fish_as_coins_pays_for_trades_but_coins_are_never_fish():
    state = table(tiles=("fish_as_coins",), fish=2, coins=3, holding=by_plant(1, 0, 0, 0, 0))
    act(state, "trade", 3)
    play(state, ActivateStorage("fish"), MovePlants(("cotton",), "fish"))
    assert (state.seats[0].fish, state.seats[0].coins) == (0, 3)
    assert not of_type(state.legal_moves(), SellFish)


def test_coin_per_post_pays_for_new_posts_alone():
    state = table()
    put_posts(state, 0, WEST)
    put_ship(state, 0, (0, 5))
    take(state, "coin_per_post")
    assert state.seats[0].coins == 1
    act(state, "sail")
    sail(state, "east", (1, 5))
    assert state.seats[0].coins == 2


def test_point_per_field_adds_to_every_field():
    state = table(tiles=("point_per_field",))
    put_posts(state, 0, WEST)
    act(state, "field", 3)
    seen = place(state, "single", (3, 2)) + place(state, "I3", (4, 2), (5, 2), (6, 2))
    assert points(seen, "field") == 2 + 4


def test_diagonal_sailing_may_brush_a_corner_of_land():
    plain, diagonal = table(), table(tiles=("diagonal_sailing",))
    for state in (plain, diagonal):
        put_ship(state, 0, (9, 4))
    gained = destinations(diagonal) - destinations(plain)
    assert gained == {(8, 5), (7, 6), (6, 7)}
    put_ship(diagonal, 0, (9, 5))
    assert (10, 4) in destinations(diagonal)


def test_stronger_typhoon_asks_rivals_for_one_more_bag_which_counts_as_used():
    state = table(players=3, tiles=("stronger_typhoon",))
    for player, bags in zip(state.seats, (4, 4, 5), strict=True):
        player.storage_tiles, player.sandbags = 2, bags
    seen = end_season(state, 2, (4,))
    assert of_type(seen, (events.TyphoonRepelled, events.ShoreFlooded)) == [
        events.TyphoonRepelled(0, 2),
        events.ShoreFlooded(1, 1),
        events.TyphoonRepelled(2, 3),
    ]


def test_stronger_typhoon_bites_in_the_first_season_too():
    assert events.ShoreFlooded(1, 1) in end_season(table(tiles=("stronger_typhoon",)), 1)


def test_direct_delivery_sends_new_plants_to_their_columns_and_leaves_old_ones():
    state = table(holding=by_plant(0, 1, 0, 0, 0))
    put_posts(state, 0, WEST)
    take(state, "direct_delivery")
    act(state, "field")
    place(state, "single", (3, 2))
    assert state.seats[0].holding == by_plant(0, 1, 0, 0, 0)
    assert state.seats[0].columns == by_plant(1, 0, 0, 0, 0)


def test_the_black_ship_is_launched_on_any_free_cell_of_the_frame():
    state = table()
    take(state, "black_ship")
    frame = {(x, y) for x in range(14) for y in range(8) if x in (0, 13) or y in (0, 7)}
    cells = [move.cell for _, move in completions(state, LaunchBlackShip)]
    assert sorted(cells) == sorted(frame - {(0, 0), (1, 0)})


def test_sailing_ap_are_split_between_the_two_ships():
    state = table(coins=0)
    put_ship(state, 0, (0, 2))
    take(state, "black_ship")
    play(state, ChooseSide("west_frame"), LaunchBlackShip((0, 5)))
    act(state, "sail")
    sail(state, "east", (1, 5), ship="black")
    sail(state, "east", (1, 2))
    player = state.view(0).players[0]
    assert (player.ships, player.posts) == ({"own": (1, 2), "black": (1, 5)}, (WEST, SMALL))
    assert state.pending[-1].kind == "action"
