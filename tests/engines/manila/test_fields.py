"""Placing fields, scoring islands and building warehouses."""

import pytest

from engines.manila import events
from engines.manila.moves import STOP, BuildWarehouse, ChooseColumn
from engines.manila.position import Prompt
from tests.engines.manila.support import (
    EAST,
    ROCK,
    SMALL,
    SMALL_EAST,
    SOUTH,
    WEST,
    act,
    ask,
    by_plant,
    completions,
    end_season,
    of_type,
    place,
    placements,
    play_chain,
    points,
    put_field,
    put_posts,
    table,
)

BLOCK = (3, 2), (4, 2), (5, 2), (3, 3), (4, 3), (5, 3)


def settled(*posts, **holdings):
    state = table(**holdings)
    put_posts(state, 0, *posts)
    return state


def singles(state):
    return {cells[0] for cells in placements(state, 1) if len(cells) == 1}


@pytest.mark.parametrize(
    ("shape", "size", "ap", "score"),
    [
        ("single", 1, 1, 1),
        ("domino", 2, 1, 1),
        ("I3", 3, 2, 3),
        ("L4", 4, 2, 3),
        ("P5", 5, 3, 6),
        ("O6", 6, 3, 6),
    ],
)
def test_a_fields_size_sets_its_cost_and_points(shape, size, ap, score):
    state = settled(WEST)
    assert ap == 1 or BLOCK[:size] not in placements(state.clone(), ap - 1)
    act(state, "field", 4)
    place(state, shape, *BLOCK[:size])
    assert (state.pending[-1].ap, state.seats[0].score) == (4 - ap, score)


def test_ap_are_split_among_fields_on_different_islands():
    state = settled(WEST, SMALL)
    act(state, "field", 3)
    place(state, "I3", *BLOCK[:3])
    place(state, "single", (3, 5))
    assert ([field.island for field in state.fields], state.pending[-1].ap) == ([0, 1], 0)


def test_a_field_must_touch_an_own_post_by_an_edge():
    state = settled(WEST)
    put_posts(state, 1, EAST)
    assert singles(state) == {(3, 2)}


def test_anyones_fields_link_even_under_a_rivals_warehouse():
    state = settled(WEST)
    put_field(state, (3, 2), (4, 2), warehouse=1)
    put_field(state, (7, 3))
    assert singles(state) == {(5, 2), (3, 3), (4, 3)}


def test_a_rivals_post_carries_a_link_and_a_vacant_space_does_not():
    state = settled(EAST)
    put_field(state, (10, 2), (10, 3))
    assert singles(state) == {(9, 2)}
    put_posts(state, 1, SOUTH)
    assert singles(state) == {(9, 2), (8, 3)}


def test_fields_cover_only_open_land_that_is_no_post_space():
    covered = {cell for cells in placements(settled(SMALL), 3) for cell in cells}
    assert covered == {(3, 5), (4, 5), (3, 6), (4, 6)}


def test_shapes_are_turned_and_flipped_freely():
    offered = placements(settled(WEST), 2)
    assert ((3, 2), (4, 2), (5, 2), (3, 3)) in offered
    assert ((3, 2), (4, 2), (5, 2), (5, 3)) in offered
    assert ((3, 2), (3, 3), (4, 3), (5, 3)) in offered


def test_a_shape_that_has_run_out_is_not_offered():
    state = settled(WEST)
    elsewhere = state.clone()
    act(state, "field", 3)
    place(state, "O6", *BLOCK)
    assert BLOCK in placements(elsewhere, 3)
    elsewhere.field_supply = state.field_supply
    assert BLOCK not in placements(elsewhere, 3)


def test_every_covered_plant_goes_to_holding():
    state = table(rows=("......", ".<12#.", *["......"] * 4))
    put_posts(state, 0, (2, 2))
    act(state, "field")
    place(state, "domino", (3, 2), (4, 2))
    assert state.seats[0].holding == by_plant(1, 1, 0, 0, 0)
    assert state.seats[0].columns == by_plant(0, 0, 0, 0, 0)


def test_a_plant_that_has_run_out_gives_nothing():
    state = settled(WEST)
    state.plant_supply["cotton"] = 0
    act(state, "field")
    place(state, "single", (3, 2))
    assert (state.seats[0].holding["cotton"], state.plant_supply["cotton"]) == (0, 0)


def test_finishing_a_one_board_island_with_a_post_and_a_warehouse_scores_12():
    state = settled(SMALL)
    put_field(state, (3, 5), (4, 5), warehouse=0)
    act(state, "field", 2)
    assert not of_type(place(state, "single", (3, 6)), events.IslandFinished)
    seen = place(state, "single", (4, 6))
    assert events.IslandFinished(0, 1) in seen
    assert (points(seen, "finished_island"), points(seen, "field")) == (12, 1)


def test_a_finished_island_pays_everyone_with_a_post_or_a_warehouse_for_each_board():
    state = table(players=4)
    put_posts(state, 0, WEST)
    put_posts(state, 1, EAST, SOUTH)
    put_posts(state, 3, ROCK)
    put_field(state, *[(x, 2) for x in range(4, 11)], warehouse=2)
    put_field(state, *[(x, 3) for x in (3, 4, 5, 6, 7, 8, 10)])
    act(state, "field")
    seen = place(state, "single", (3, 2))
    assert [points(seen, "finished_island", seat) for seat in range(4)] == [12, 12, 9, 0]


def warehouse_choices(state, ap):
    ask(state, Prompt("warehouse", 0, ap))
    return {(prompt.plant, move.cell) for prompt, move in completions(state, BuildWarehouse)}


def test_a_warehouse_needs_a_linked_field_tile_that_has_none():
    state = settled(WEST)
    put_field(state, (3, 2), (3, 3), warehouse=1)
    put_field(state, (4, 2), (5, 2))
    put_field(state, (8, 2))
    assert {cell for _, cell in warehouse_choices(state, 1)} == {(4, 2)}


def test_a_column_costs_1_2_then_3_ap():
    state = settled(WEST, built=by_plant(0, 1, 2, 3, 3))
    put_field(state, (3, 2))
    offered = [{plant for plant, _ in warehouse_choices(state, ap)} for ap in (1, 2, 9)]
    assert offered == [{"cotton"}, {"cotton", "coconut"}, {"cotton", "coconut", "tobacco"}]


def test_several_warehouses_are_built_in_a_turn_but_one_to_a_field():
    state = settled(WEST)
    for x in (3, 4, 5):
        put_field(state, (x, 2), (x, 3))
    act(state, "warehouse", 4)
    play_chain(state, ChooseColumn("coffee"), BuildWarehouse((3, 2)))
    play_chain(state, ChooseColumn("coffee"), BuildWarehouse((5, 2)))
    assert (state.pending[-1].ap, state.seats[0].coins) == (1, 1)
    assert {cell for _, cell in warehouse_choices(state, 1)} == {(4, 2)}


def test_a_columns_last_warehouse_pays_a_coin_and_makes_three_plants_worth_18():
    state = settled(WEST, built=by_plant(2, 0, 0, 0, 0), columns=by_plant(3, 0, 0, 0, 0))
    put_field(state, (3, 2))
    act(state, "warehouse", 3)
    play_chain(state, ChooseColumn("cotton"), BuildWarehouse((3, 2)), STOP)
    assert (state.seats[0].coins, state.to_act) == (2, 1)
    assert points(end_season(state, 1), "warehouses") == 18


def test_a_finished_island_takes_a_warehouse_without_scoring_again():
    state = settled(SMALL_EAST)
    put_field(state, (3, 5), (4, 5), (3, 6), (4, 6))
    act(state, "warehouse")
    assert STOP in state.legal_moves()
    play_chain(state, ChooseColumn("cotton"), BuildWarehouse((3, 5)))
    assert (state.view(0).players[0].warehouses, state.seats[0].score) == (((3, 5),), 0)
