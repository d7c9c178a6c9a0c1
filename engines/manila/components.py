"""The boards, tracks and tiles of the TOML files, and the checks made on loading them."""

from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from engines.components import Component, check_unique, load_components
from engines.manila import grid
from engines.manila.names import ACTIONS, TILE_NAMES, Action, TileName, Timing
from engines.manila.rulesets import ManilaRules
from engines.manila.shapes import LARGEST_FIELD, Shape, shape_of

COMPONENTS_PATH = Path(__file__).with_name("components.toml")

# What the rulebook itself fixes.
BOARDS = 16
MOST_PLAYERS = 4
POSTS = 12
STORAGE_TILES = 4
PLANTS_PER_TYPE = 8
SLOT_TYPES = (1, 1, 2, 3, 3, 3, 3)
SEASONS = 3
ROUNDS_PER_SEASON = 7
BONUS_ROUND = SEASONS * ROUNDS_PER_SEASON + 1

WATER = "."
PLANT_MARKS = "12345"
POST_MARKS = "".join(grid.ARROWS)
LAND_MARKS = "#" + PLANT_MARKS + POST_MARKS

Count = Annotated[int, Meta(ge=0, le=1000)]
Positive = Annotated[int, Meta(ge=1, le=1000)]
Name = Annotated[str, Meta(min_length=1, max_length=60)]
Drawing = Annotated[tuple[str, ...], Meta(min_length=1, max_length=grid.LARGEST_BOARD)]


def _require(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)


def _never_falls(values: tuple[int, ...]) -> bool:
    return all(low <= high for low, high in pairwise(values))


class Track(Component, frozen=True, cache_hash=True):
    end: Positive
    paths: Annotated[tuple[Positive, ...], Meta(min_length=5, max_length=5)]
    points: Annotated[tuple[Count, ...], Meta(min_length=5, max_length=5)]

    def __post_init__(self) -> None:
        _require(all(a < b for a, b in pairwise(self.paths)), "The paths must be in rising order")
        _require(self.paths[-1] <= self.end, "The last path lies past the track's end")
        _require(_never_falls(self.points), "The track's points must not fall")


class Tower(Component, frozen=True):
    falls_one_in: Positive
    sticks_one_in: Positive


class Tile(Component, frozen=True):
    type: Literal[1, 2, 3]
    timing: Timing
    text: str


class Components(Component, frozen=True, dict=True):
    version: Positive
    plants: Annotated[tuple[Name, ...], Meta(min_length=5, max_length=5)]
    boards: Annotated[tuple[Drawing, ...], Meta(min_length=BOARDS, max_length=BOARDS)]
    fewest_islands: Positive
    island_points: tuple[Count, ...]
    warehouse_costs: tuple[Positive, Positive, Positive]
    warehouse_factors: tuple[Count, Count, Count, Count]
    typhoon_tiles: tuple[Count, Count, Count]
    base_strength: Count
    printed_storage: Count
    track: Track
    tower: Tower
    cube_colours: dict[Action, Name]
    shapes: Annotated[dict[str, Drawing], Meta(max_length=60)]
    tiles: dict[TileName, Tile]

    def __post_init__(self) -> None:
        check_unique("plants", self.plants)
        for number, rows in enumerate(self.boards, 1):
            _check_board(f"Board {number}", rows, len(self.boards[0]))
        for name, rows in self.shapes.items():
            _check_shape(f"Shape {name}", rows)
        _require(self.shapes.get("single") == ("#",), 'The shapes must include single = ["#"]')
        _require(
            len(self.island_points) >= POSTS + 2,
            f"island_points needs a value for each count from 0 to {POSTS + 1}",
        )
        _require(_never_falls(self.island_points), "island_points must not fall")
        _require(_never_falls(self.warehouse_factors), "warehouse_factors must not fall")
        for action in ACTIONS:
            _require(action in self.cube_colours, f"cube_colours lacks {action}")
        _check_tiles(self.tiles)

    @cached_property
    def field_shapes(self) -> dict[str, Shape]:
        """Smallest first."""
        shapes = [shape_of(name, rows) for name, rows in self.shapes.items()]
        return {shape.name: shape for shape in sorted(shapes, key=lambda s: (s.size, s.name))}

    @cached_property
    def shapes_by_size(self) -> dict[int, tuple[Shape, ...]]:
        shapes, sizes = self.field_shapes.values(), range(1, LARGEST_FIELD + 1)
        return {size: tuple(shape for shape in shapes if shape.size == size) for size in sizes}


def components_of(ruleset: ManilaRules) -> Components:
    changes = map(COMPONENTS_PATH.with_name, ruleset.component_changes)
    return load_components(COMPONENTS_PATH, Components, *changes)


def _check_board(name: str, rows: tuple[str, ...], size: int) -> None:
    square = len(rows) == size and all(len(row) == size for row in rows)
    _require(square, f"{name} must be {size} rows of {size} cells")
    strange = set("".join(rows)) - set(WATER + LAND_MARKS)
    _require(not strange, f"{name} has the unknown mark {min(strange, default='')!r}")
    water = grid.marked(rows, WATER)
    anchors = [
        spot + step
        for arrow, step in grid.ARROWS.items()
        for spot in grid.spots_in(grid.marked(rows, arrow))
    ]
    _require(
        all(anchor >= 0 and water >> anchor & 1 for anchor in anchors),
        f"{name} has a trading-post space that does not point at water on the same board",
    )
    _require(len(set(anchors)) == len(anchors), f"{name} has two posts that share an anchor")
    at_sea = framed(rows)
    _require(
        grid.is_legal_coast(grid.marked(at_sea, LAND_MARKS), grid.marked(at_sea, WATER)),
        f"{name} has a lake, or lands that meet at only a corner",
    )


def framed(rows: tuple[str, ...]) -> tuple[str, ...]:
    """A drawing inside a ring of water."""
    edge = WATER * (len(rows[0]) + 2)
    return (edge, *(WATER + row + WATER for row in rows), edge)


def _check_shape(name: str, rows: tuple[str, ...]) -> None:
    marks = "".join(rows)
    _require(set(marks) <= set("#."), f'{name} may hold only "#" and "."')
    _require(len(set(map(len, rows))) == 1, f"{name} has rows of different lengths")
    _require(1 <= marks.count("#") <= 6, f"{name} must cover 1 to 6 cells")
    _require(all("#" in row for row in (*rows, *grid.turned(rows))), f"{name} has an empty line")
    _require(len(grid.pieces(grid.marked(rows, "#"))) == 1, f"{name} is not in one piece")


def _check_tiles(tiles: dict[TileName, Tile]) -> None:
    timings = ["permanent"] * 19 + ["instant"] * 10 + ["any_time"] + ["end_game"] * 7
    for name, timing in zip(TILE_NAMES, timings, strict=True):
        _require(name in tiles, f"The tile {name} is missing")
        _require(tiles[name].timing == timing, f"The tile {name} must have the timing {timing}")
    for kind in (1, 2, 3):
        needed = SLOT_TYPES.count(kind) * MOST_PLAYERS
        count = sum(tile.type == kind for tile in tiles.values())
        _require(count >= needed, f"Four players need {needed} tiles of type {kind}, not {count}")
