"""The Manila tiles of type 3."""

import pytest

from engines.manila import events
from engines.manila.moves import (
    ADVANCE,
    STOP,
    Boost,
    ChooseAction,
    ChooseLanding,
    ChooseOrientation,
    ChooseShape,
    CopyTile,
    Land,
    PlaceField,
    TakeFreePlant,
    TakeTile,
)
from engines.manila.names import ACTIONS, TILE_NAMES
from engines.manila.position import Prompt
from tests.engines.manila.support import (
    EAST,
    ROCK,
    SMALL,
    SOUTH,
    WEST,
    act,
    ask,
    by_plant,
    completions,
    end_season,
    of_type,
    play,
    play_chain,
    points,
    put_field,
    put_posts,
    put_ship,
    table,
    take,
)

# Strong enough to flood everyone, so that the typhoon adds no coins and takes no bags.
FLOOD = (50,)


@pytest.mark.parametrize(
    ("tile", "goods", "total"),
    [
        ("fill_storage", "sandbags", 6),
        ("six_coins", "coins", 7),
        ("eight_points", "score", 8),
        ("four_fish", "fish", 5),
    ],
)
def test_a_gift_tile_gives_at_once(tile, goods, total):
    state = table(storage_tiles=2, sandbags=1)
    take(state, tile)
    assert getattr(state.seats[0], goods) == total


def test_large_field_places_and_scores_one_field_of_five_or_six_cells():
    state = table(tiles=("point_per_field",))
    put_posts(state, 0, WEST, SMALL)
    state.field_supply["O6"] = 0
    take(state, "large_field")
    choices = completions(state, PlaceField)
    assert {len(move.cells) for _, move in choices} == {5, 6}
    assert "O6" not in {prompt.shape for prompt, _ in choices}
    cells = (3, 2), (4, 2), (5, 2), (6, 2), (3, 3)
    play_chain(state, ChooseShape("L5"), ChooseOrientation(("####", "#...")), PlaceField(cells))
    assert (state.seats[0].score, state.seats[0].holding["cotton"], state.to_act) == (7, 1, 1)


def test_large_field_does_nothing_where_none_fits():
    state = table()
    put_posts(state, 0, SMALL)
    take(state, "large_field")
    assert (state.fields, state.to_act) == ((), 1)


def test_island_income_counts_finished_islands_with_an_own_post():
    state = table()
    put_posts(state, 0, WEST, ROCK)
    put_field(state, (10, 6))
    put_field(state, (3, 5), (4, 5), (3, 6), (4, 6), warehouse=0)
    take(state, "island_income")
    assert (state.seats[0].fish, state.seats[0].coins) == (2, 2)


def test_extra_action_is_any_action_at_3_ap_with_its_own_boost_before_the_next_step():
    state = table(track=1, coins=4)
    state.action_space, state.slots[0] = ("manila",), ("extra_action", "sail_ap")
    act(state, "manila", coins=2)
    play(state, ADVANCE, TakeTile("extra_action"))
    assert [move.action for move in state.legal_moves()] == list(ACTIONS)
    assert events.ActionBegan(0, "sail", 6) in play(state, ChooseAction("sail"), Boost(2, 0))
    play(state, STOP)
    assert state.view(0).prompts == [Prompt("manila", 0, 2)]


def test_free_post_moves_either_ship_to_an_anchor_with_no_ship_and_no_post():
    state = table()
    put_ship(state, 0, (0, 5), "black")
    put_ship(state, 1, (1, 2))
    put_posts(state, 1, SOUTH, ROCK)
    take(state, "free_post")
    assert {(move.ship, move.anchor) for _, move in completions(state, Land)} == {
        (ship, anchor) for ship in ("own", "black") for anchor in [(12, 2), (1, 5), (6, 6)]
    }
    play(state, ChooseLanding(0), Land("black", (12, 2)))
    player = state.view(0).players[0]
    assert (player.ships["black"], player.posts) == ((12, 2), (EAST,))


def test_free_post_does_nothing_with_no_post_left():
    state = table()
    put_posts(state, 0, *[(x, y) for x in range(3, 9) for y in (2, 3)])
    take(state, "free_post")
    assert (state.view(0).players[0].ships, state.to_act) == ({"own": (0, 0)}, 1)


@pytest.mark.parametrize(
    ("tile", "targets"),
    [("copy_instant", TILE_NAMES[19:27] + TILE_NAMES[28:29]), ("copy_end_game", TILE_NAMES[30:])],
)
def test_a_copying_tile_picks_among_the_tiles_of_its_kind_in_any_slot(tile, targets):
    state = table()
    take(state, tile, [other for other in TILE_NAMES if other != tile])
    assert tuple(move.tile for move in state.legal_moves()) == targets


@pytest.mark.parametrize("tile", ["copy_instant", "copy_end_game"])
def test_a_copying_tile_with_no_target_does_nothing(tile):
    state = table()
    take(state, tile, ["free_plant"])
    assert (state.seats[0].score, state.to_act) == (0, 1)


def test_a_copied_tile_stays_on_the_board_and_earns_no_tile_bonus():
    state = table(tiles=("tile_bonus",))
    take(state, "copy_instant", ["six_coins", "four_fish"])
    play(state, CopyTile("six_coins"))
    assert (state.seats[0].coins, state.seats[0].score) == (1 + 1 + 6, 2)
    assert state.slots[6] == ("six_coins", "four_fish")
    assert "six_coins" not in state.seats[0].tiles


def test_copying_can_chain_to_an_end_game_tile_which_scores_once_on_the_present_state():
    state = table(fish=3)
    take(state, "copy_instant", ["copy_end_game", "six_coins", "fish_points", "plant_points"])
    play(state, CopyTile("copy_end_game"), CopyTile("fish_points"))
    assert (state.seats[0].score, state.seats[0].fish) == (12, 3)
    assert points(end_season(state, 3), "tile") == 0


def test_copied_coin_points_takes_the_coins_now():
    state = table(coins=8)
    take(state, "copy_end_game", ["coin_points"])
    assert (state.seats[0].score, state.seats[0].coins) == (24, 2)


def test_copied_extra_island_scores_the_step_to_the_next_count():
    state = table()
    put_posts(state, 0, WEST, SMALL)
    take(state, "copy_end_game", ["extra_island"])
    assert state.seats[0].score == 6 - 3


def test_free_plant_is_taken_once_at_an_action_choice_and_costs_no_action():
    state = table()
    state.plant_supply["cotton"] = 0
    take(state, "free_plant")
    ask(state, Prompt("action", 0, 2))
    assert len(of_type(state.legal_moves(), TakeFreePlant)) == 4
    play(state, TakeFreePlant("coffee"))
    assert (state.seats[0].columns["coffee"], state.plant_supply["coffee"]) == (1, 7)
    assert state.pending == [Prompt("action", 0, 2)]
    assert not of_type(state.legal_moves(), TakeFreePlant)


def test_free_plant_is_offered_before_each_warehouse_scoring_and_may_be_kept():
    state = table(has_free_plant=True, built=by_plant(3, 0, 0, 0, 0))
    end_season(state, 1)
    play(state, STOP)
    end_season(state, 3)
    unused = state.clone()
    assert points(play_chain(state, TakeFreePlant("cotton")), "warehouses") == 6
    assert points(play(unused, STOP), "warehouses") == 0
    assert unused.to_act is None


@pytest.mark.parametrize(
    ("tile", "holdings", "score"),
    [
        ("storage_points", {"storage_tiles": 3, "sandbags": 1}, 12),
        ("fish_points", {"fish": 4}, 16),
        ("fish_points", {"fish": 7}, 20),
        ("coin_points", {"coins": 5}, 20),
        ("coin_points", {"coins": 9}, 24),
        ("sandbag_points", {"storage_tiles": 2, "sandbags": 5}, 10),
        ("plant_points", {"columns": by_plant(2, 1, 0, 0, 3), "holding": by_plant(*[1] * 5)}, 6),
    ],
)
def test_an_end_game_tile_scores_in_the_final_scoring_alone(tile, holdings, score):
    assert points(end_season(table(tiles=(tile,), **holdings), 2, FLOOD), "tile") == 0
    assert points(end_season(table(tiles=(tile,), **holdings), 3, FLOOD), "tile") == score


def test_coins_handed_in_do_not_also_score_a_point():
    assert points(end_season(table(tiles=("coin_points",), coins=9), 3, FLOOD), "coins") == 3


def test_with_fish_as_coins_each_fish_scores_once_in_its_best_use():
    state = table(tiles=("coin_points", "fish_as_coins", "fish_points"), fish=11, coins=2)
    seen = end_season(state, 3, FLOOD)
    assert (points(seen, "tile"), points(seen, "coins")) == (20 + 24, 2)


def test_warehouse_island_points_counts_islands_not_warehouses():
    state = table(tiles=("warehouse_island_points",))
    for cell in (3, 2), (4, 2), (3, 5):
        put_field(state, cell, warehouse=0)
    put_field(state, (10, 6), warehouse=1)
    assert points(end_season(state, 3), "tile") == 6


def test_extra_island_scores_three_islands_as_four():
    state = table(tiles=("extra_island",))
    put_posts(state, 0, WEST, SMALL, ROCK)
    seen = end_season(state, 3)
    assert points(seen, "islands") + points(seen, "tile") == 10
