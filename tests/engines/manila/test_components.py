"""The components file, as shipped and as an owner of the game might retype it."""

from collections import Counter

import pytest
from msgspec.structs import asdict, replace

from engines import SetupError
from engines.components import load_components
from engines.manila import GAME
from engines.manila.components import COMPONENTS_PATH, Components
from engines.manila.names import TILE_NAMES
from tests.engines.manila.support import with_components
from tests.engines.playing import play_out

TEXT = COMPONENTS_PATH.read_text(encoding="utf-8")


def load(tmp_path, text):
    path = tmp_path / "components.toml"
    path.write_bytes(text.encode())
    return load_components(path, Components)


def test_there_are_37_tiles_of_the_three_types_in_the_rulebooks_order():
    tiles = GAME.components.tiles
    assert tuple(tiles) == TILE_NAMES
    assert [tile.type for tile in tiles.values()] == [1] * 13 + [2] * 6 + [3] * 18


def test_each_plant_grows_on_eight_boards():
    marks = Counter(mark for board in GAME.components.boards for mark in set("".join(board)))
    assert [marks[plant] for plant in "12345"] == [8] * 5


def test_the_twenty_shapes_differ_and_lie_in_90_ways():
    shapes = GAME.components.field_shapes.values()
    ways = [way.rows for shape in shapes for way in shape.orientations]
    assert (len(shapes), len(ways), len(set(ways))) == (20, 90, 90)


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    assert load(tmp_path, "\ufeff" + TEXT.replace("\n", "\r\n")) == GAME.under(1).components


def test_version_2_changes_only_the_track_and_the_warehouse_factors():
    old, new = asdict(GAME.under(1).components), asdict(GAME.under(2).components)
    assert {key for key in old if old[key] != new[key]} == {"version", "track", "warehouse_factors"}


def load_changed(tmp_path, *texts):
    paths = [tmp_path / f"changes_{number}.toml" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    return load_components(COMPONENTS_PATH, Components, *paths)


def test_files_of_changes_merge_tables_and_replace_other_values_in_order(tmp_path):
    first = GAME.under(1).components
    changed = load_changed(tmp_path, "track.end = 30\ntyphoon_tiles = [1, 1, 1]", "track.end = 25")
    assert changed == replace(first, typhoon_tiles=(1, 1, 1), track=replace(first.track, end=25))


@pytest.mark.parametrize("slip", ["track.end = 19", "track = 3", "trak.end = 20", "track.end ="])
def test_a_slip_is_blamed_on_the_file_of_changes_that_has_it(tmp_path, slip):
    with pytest.raises(SetupError, match=r"changes_1\.toml: "):
        load_changed(tmp_path, "version = 2", slip, "track.end = 20")


@pytest.mark.parametrize("size", [4, 8])
def test_boards_of_another_size_play_to_the_end(size):
    board = tuple(row.ljust(size, ".") for row in ["", ".<1", ".##", *[""] * (size - 3)])
    game = with_components(boards=(board,) * 16)
    view = play_out(game, game.start(4, "x"), "x", 0.3).view(None)
    assert (len(view.map), len(view.islands), view.phase) == (4 * size + 2, 16, "over")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"..>...",', '"..>..",', "Board 1 must be 6 rows of 6 cells"),
        ('"..>...",', '"..>.x.",', "Board 1 has the unknown mark 'x'"),
        ('"..>...",', '"..v...",', "Board 1 has a trading-post space that does not point at water"),
        ('"..>...",', '"..>.<.",', "Board 1 has two posts that share an anchor"),
        ('"..>...",', '"..>..#",', "Board 1 has a lake, or lands that meet at only a corner"),
        ('".##2#.",', '".##.#.",', "Board 1 has a lake"),
        ('"coconut"', '"cotton"', "plants has 'cotton' 2 times"),
        ('I3 = ["###"]', 'I3 = ["#.", ".#"]', "Shape I3 is not in one piece"),
        ('I3 = ["###"]', 'I3 = ["###."]', "Shape I3 has an empty line"),
        ('I3 = ["###"]', 'I3 = ["##", "#"]', "Shape I3 has rows of different lengths"),
        ('I3 = ["###"]', 'I3 = ["xxx"]', "Shape I3 may hold only"),
        ('I3 = ["###"]', 'I3 = ["#######"]', "Shape I3 must cover 1 to 6 cells"),
        ('single = ["#"]', "", "must include single"),
        ("island_points = [0, 1,", "island_points = [", "each count from 0 to 13"),
        ("warehouse_factors = [", "warehouse_factors = [7, ", "warehouse_factors"),
        ("paths = [3, 7,", "paths = [7, 3,", "rising order"),
        ("end = 20", "end = 19", "past the track's end"),
        ("sticks_one_in = 5", "sticks_one_in = 0", "tower.sticks_one_in"),
        ("base_strength", "base_strenght", "base_strenght"),
        ('"white"', '""', "length >= 1 - at `..cube_colours"),
        ('fish = "white"', "", "cube_colours lacks fish"),
        ("six_coins = {", "# six_coins = {", "The tile six_coins is missing"),
        ('"any_time"', '"instant"', "free_plant must have the timing any_time"),
        ("type = 2", "type = 1", "need 4 tiles of type 2, not 0"),
    ],
)
def test_a_slip_in_the_file_is_refused_with_its_cause(tmp_path, old, new, message):
    assert old in TEXT
    with pytest.raises(SetupError, match=message):
        load(tmp_path, TEXT.replace(old, new))
