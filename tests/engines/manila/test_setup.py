"""Setup and the opening."""

from collections import Counter

import pytest

from engines import SetupError
from engines.chance import Chance
from engines.manila import GAME
from engines.manila.landscape import deal_landscape
from tests.engines.manila.reference import coast_faults, islands_of
from tests.engines.manila.support import with_components


@pytest.mark.parametrize(("players", "across", "down"), [(2, 3, 3), (3, 4, 3), (4, 4, 4)])
def test_a_thousand_landscapes_are_legal_and_framed_by_water(players, across, down):
    seen = set()
    for seed in range(1000):
        rows = deal_landscape(GAME.components, players, Chance(str(seed), "map")).rows
        assert (len(rows[0]), len(rows)) == (6 * across + 2, 6 * down + 2)
        assert set(rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)) == {"."}
        assert coast_faults(rows) == []
        assert set("12345") <= set("".join(rows))
        seen.add(rows)
    assert len(seen) == 1000


def test_the_independent_checker_finds_corners_and_lakes():
    assert coast_faults(["....", ".#..", "..#.", "...."]) == ["corner"]
    assert coast_faults([".....", ".###.", ".#.#.", ".###.", "....."]) == ["lake"]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_view_lists_the_islands_and_anchors_of_its_map(players):
    arrows = {"^": (0, -1), "v": (0, 1), "<": (-1, 0), ">": (1, 0)}
    for seed in range(30):
        view = GAME.start(players, str(seed)).view(None)
        assert [set(island.cells) for island in view.islands] == islands_of(view.map)
        assert len(view.islands) >= 7
        for island in view.islands:
            assert island.boards == len({((x - 1) // 6, (y - 1) // 6) for x, y in island.cells})
        assert len(view.anchors) == sum(mark in arrows for row in view.map for mark in row)
        for anchor in view.anchors:
            (x, y), (east, south) = anchor.post, arrows[view.map[anchor.post[1]][anchor.post[0]]]
            assert anchor.cell == (x + east, y + south)
            assert view.map[y + south][x + east] == "."
            assert anchor.post in view.islands[anchor.island].cells


def test_boards_that_can_clash_are_dealt_again_until_they_fit():
    corners = ("1#>..#", "##...#", "......", "......", "......", "......")
    game = with_components(boards=(corners,) * 8 + GAME.components.boards[8:])
    for seed in range(20):
        assert coast_faults(game.start(2, str(seed)).view(None).map) == []


def test_boards_that_never_make_a_landscape_are_refused(monkeypatch):
    monkeypatch.setattr("engines.manila.landscape.MOST_DEALS", 20)
    with pytest.raises(SetupError, match="never made a legal landscape with 99 islands"):
        with_components(fewest_islands=99).start(2, "x")


@pytest.mark.parametrize("players", [2, 3, 4])
def test_seven_slots_hold_a_tile_per_player_by_type(players):
    slots = GAME.start(players, "x").view(None).tile_slots
    types = [[GAME.components.tiles[tile].type for tile in slot] for slot in slots]
    assert types == [[kind] * players for kind in (1, 1, 2, 3, 3, 3, 3)]
    assert len({tile for slot in slots for tile in slot}) == 7 * players


def test_typhoon_tiles_start_face_down_in_any_order():
    states = [GAME.start(2, str(seed)) for seed in range(40)]
    assert {state.view(None).typhoon_tiles for state in states} == {()}
    assert len({state.hidden_typhoons for state in states}) == 6


def test_49_cubes_are_dealt_onto_the_round_spaces():
    view = GAME.start(2, "x").view(None)
    assert [len(space) for space in view.round_spaces] == [8, 7, 7, 7, 7, 7, 6]
    assert list(Counter(sum(view.round_spaces, ())).values()) == [7] * 7
    assert view.tower == ()
    assert view.round_spaces != GAME.start(2, "y").view(None).round_spaces


def test_the_field_supply_matches_the_rulebooks_count_by_size():
    sizes = Counter()
    for shape, copies in GAME.start(2, "x").view(None).field_supply.items():
        sizes["".join(GAME.components.shapes[shape]).count("#")] += copies
    assert sizes == {3: 8, 4: 20, 5: 6, 6: 5}


def test_players_start_with_a_coin_a_fish_and_all_their_pieces():
    for player in GAME.start(3, "x").view(None).players:
        assert (player.coins, player.fish, player.score, player.track) == (1, 1, 0, 0)
        assert (player.posts_left, player.storage_tiles, player.storage) == (12, 0, 2)
        assert set(player.warehouses_built.values()) == {0}


def test_any_seat_may_be_the_first_player():
    assert {GAME.start(4, str(seed)).to_act for seed in range(30)} == {0, 1, 2, 3}


def test_the_opening_gives_a_ship_a_post_a_field_and_its_plant_in_seat_order():
    state = GAME.start(3, "x")
    first = state.to_act
    for step in range(3):
        seat, moves = state.to_act, state.legal_moves()
        assert (seat, len(moves)) == ((first + step) % 3, 12 - step)
        state.apply(move := moves[0])
        view = state.view(seat)
        player, (x, y) = view.players[seat], move.field
        (post,) = [anchor.post for anchor in view.anchors if anchor.cell == move.anchor]
        assert (player.ships, player.posts) == ({"own": move.anchor}, (post,))
        assert abs(post[0] - x) + abs(post[1] - y) == 1
        assert GAME.components.plants[int(view.map[y][x]) - 1] == move.plant
        assert view.fields[-1].cells == (move.field,)
        assert (player.holding[move.plant], sum(player.columns.values())) == (1, 0)
        assert player.score == 0
    assert (state.round, state.to_act) == (1, first)
