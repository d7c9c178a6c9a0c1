"""Interim scoring and final scoring."""

import pytest

from engines.manila import GAME, events
from engines.manila.moves import ADVANCE, STOP, LosePost
from tests.engines.manila.support import (
    EAST,
    ROCK,
    SMALL,
    WEST,
    act,
    by_plant,
    each_version,
    end_season,
    of_type,
    play,
    points,
    put_field,
    put_posts,
    put_ship,
    sail,
    table,
    with_components,
)


def test_the_first_typhoon_has_no_strength_so_everyone_repels_it():
    state = table()
    end_season(state, 1)
    assert [(player.score, player.coins) for player in state.seats] == [(2, 2), (2, 2)]


def test_a_base_strength_in_the_components_adds_to_the_typhoon():
    state = table(game=with_components(base_strength=2), sandbags=1)
    assert events.ShoreFlooded(0, 1) in end_season(state, 1)


def test_repelling_the_second_typhoon_costs_half_the_bags_used_and_pays_10():
    state = table(storage_tiles=2, sandbags=6)
    state.seats[1].sandbags = 3
    end_season(state, 2, (3,))
    player = state.seats[0]
    assert (player.sandbags, player.score, player.coins) == (4, 10, 1 + 2)


@pytest.mark.parametrize("flooded", [0, 1, 3])
def test_nine_bags_repel_strength_9_for_20_points_and_3_for_each_flooded_rival(flooded):
    state = table(players=4)
    for seat, player in enumerate(state.seats):
        player.storage_tiles, player.sandbags = 4, 8 if seat > 3 - flooded else 9
    seen = end_season(state, 3, (4, 5))
    assert events.TyphoonStruck(3, 9) in seen
    assert points(seen, "typhoon") == 20 + 3 * flooded
    assert (state.seats[0].sandbags, state.seats[0].coins) == (4, 1 + 3)


def test_a_flooded_player_keeps_the_bags_and_picks_a_post_on_an_unfinished_island():
    state = table(sandbags=2)
    put_posts(state, 0, WEST, SMALL, ROCK)
    put_field(state, (10, 6))
    put_field(state, (3, 2), warehouse=0)
    end_season(state, 2, (3,))
    assert list(state.legal_moves()) == [LosePost(WEST), LosePost(SMALL)]
    play(state, LosePost(WEST))
    player = state.view(0).players[0]
    assert (player.posts, player.posts_left, player.sandbags) == ((SMALL, ROCK), 10, 2)
    assert (player.warehouses, len(state.fields), player.score) == (((3, 2),), 2, 0)


def test_posts_on_finished_islands_are_never_lost():
    state = table()
    put_posts(state, 0, ROCK)
    put_field(state, (10, 6))
    end_season(state, 2, (3,))
    assert (state.view(0).players[0].posts, state.round) == ((ROCK,), 15)


def test_a_ship_on_the_anchor_of_a_lost_post_rebuilds_only_by_arriving_again():
    state = table()
    put_posts(state, 0, WEST)
    put_ship(state, 0, (1, 2))
    end_season(state, 2, (3,))
    state.action_space = ("sail",)
    act(state, "sail")
    assert not state.seats[0].posts
    sail(state, "west", (0, 2))
    assert events.PostBuilt(0, WEST, 0) in sail(state, "east", (1, 2))


def test_posts_are_lost_from_the_first_player_on_then_comes_the_extra_action_then_warehouses():
    state = table(players=3, sandbags=3, tiles=("typhoon_action",))
    put_posts(state, 1, WEST, SMALL)
    put_posts(state, 2, EAST, ROCK)
    end_season(state, 2, (3,))
    pending = [(prompt.kind, prompt.seat) for prompt in state.view(None).prompts]
    assert pending == [("lose_post", 1), ("lose_post", 2), ("action", 0)]
    assert (state.seats[0].score, state.phase) == (16, "typhoon")


@each_version
@pytest.mark.parametrize("season", [1, 2, 3])
def test_the_example_columns_score_33_in_every_season_and_holding_nothing(game, season):
    built = map(game.components.warehouse_factors.index, (1, 3, 6, 6, 1))
    state = table(game=game, columns=by_plant(1, 2, 1, 3, 2), built=by_plant(*built))
    state.seats[0].holding = by_plant(2, 2, 2, 2, 2)
    assert points(end_season(state, season), "warehouses") == 33


@pytest.mark.parametrize(("version", "scores"), [(1, [0, 3, 9, 18]), (2, [3, 9, 12, 18])])
def test_three_plants_score_more_with_each_warehouse_of_their_column(version, scores):
    for built, score in enumerate(scores):
        state = table(game=GAME.under(version), columns=by_plant(3, 0, 0, 0, 0))
        state.seats[0].built["cotton"] = built
        assert points(end_season(state, 1), "warehouses") == score


def test_a_season_ends_with_the_typhoon_the_warehouses_and_then_the_preparation():
    state = table(columns=by_plant(1, 0, 0, 0, 0), built=by_plant(1, 0, 0, 0, 0))
    steps = [getattr(event, "reason", event.type) for event in end_season(state, 1)]
    assert steps[0] == "typhoon_struck"
    assert steps[-3:] == ["warehouses", "season_began", "cubes_thrown"]


def test_a_new_season_reveals_a_typhoon_tile_and_shifts_the_manila_tiles():
    state = table(track=3)
    slots, state.hidden_typhoons = state.slots.copy(), (5, 3, 4)
    assert events.SeasonBegan(2, 5, 5, slots[0]) in end_season(state, 1)
    assert (state.slots, state.seats[0].tiles) == ([*slots[1:], ()], ())
    assert events.SeasonBegan(3, 3, 8, slots[1]) in end_season(state, 2, (5,))
    assert not of_type(end_season(state, 3, (5, 3)), events.SeasonBegan)


def test_after_a_shift_the_first_path_offers_the_second_slots_tiles():
    state = table(track=1)
    second = state.slots[1]
    end_season(state, 1)
    state.action_space = ("manila",)
    act(state, "manila")
    play(state, ADVANCE)
    assert tuple(move.tile for move in state.legal_moves()) == second
    assert STOP not in state.legal_moves()


def test_posts_on_seven_different_islands_score_28():
    state = table(rows=("^.^.^.^.^.^.", "#.#.#.#.#.#.", "............", ".<#>........"))
    put_posts(state, 0, *[(x, 1) for x in (1, 3, 5, 7, 9, 11)], (2, 4), (4, 4))
    assert points(end_season(state, 3), "islands") == 28


@pytest.mark.parametrize(
    ("version", "scores"),
    [
        (1, {2: 0, 3: 2, 14: 9, 15: 14, 19: 14, 20: 20}),
        (2, {1: 0, 2: 2, 12: 9, 13: 14, 16: 14, 17: 22}),
    ],
)
def test_the_track_scores_the_last_mark_reached(version, scores):
    for track, score in scores.items():
        assert points(end_season(table(game=GAME.under(version), track=track), 3), "track") == score


def test_each_coin_scores_a_point_and_fish_score_nothing():
    assert points(end_season(table(coins=7, fish=4), 3, (3, 4)), "coins") == 7


@pytest.mark.parametrize(
    ("columns", "score"), [((3, 3, 3, 3, 0), 0), ((1, 2, 1, 3, 2), 20), ((2, 2, 2, 3, 2), 40)]
)
def test_each_set_of_five_plants_in_the_columns_scores_20(columns, score):
    state = table(columns=by_plant(*columns), holding=by_plant(1, 1, 1, 1, 1))
    assert points(end_season(state, 3), "plant_sets") == score


def test_most_points_win_then_the_furthest_pawn_and_then_the_place_is_shared():
    state = table(players=4)
    for player, (score, track) in zip(state.seats, [(9, 0), (9, 1), (9, 1), (10, 0)], strict=True):
        player.score, player.track = score, track
    end_season(state, 3, (3, 4))
    outcome = state.outcome()
    assert (outcome.places, outcome.scores) == ([4, 2, 2, 1], [10, 10, 10, 11])
    assert (outcome.reason, state.to_act) == ("final-scoring", None)
