"""Place a field (island, shape, orientation, then place), and score a finished island."""

from functools import cache, lru_cache

from msgspec.structs import replace

from engines.manila import grid
from engines.manila.events import IslandFinished
from engines.manila.landscape import Landscape, islands_under
from engines.manila.moves import STOP, ChooseIsland, ChooseOrientation, ChooseShape, PlaceField
from engines.manila.position import Field, Player, Position, Prompt
from engines.manila.rules.gains import gain_fish, gain_plant, score
from engines.manila.shapes import (
    CELLS_PER_AP,
    LARGE_FIELD_AP,
    LARGEST_FIELD,
    POINTS,
    Shape,
    orientation_of,
)
from engines.records import Move

FINISHING_BONUS = 3


def linked(position: Position, player: Player) -> int:
    """The player's posts, and the fields and posts that join them."""
    return _linked(position.landscape, position.free, position.all_posts(), player.posts)


@lru_cache(maxsize=64)
def _linked(landscape: Landscape, free: int, all_posts: int, posts: int) -> int:
    return grid.flood(posts, (landscape.land ^ landscape.post_spaces ^ free) | all_posts)


def frontier(position: Position, player: Player) -> int:
    """The open cells of which a new field must cover at least one."""
    return grid.neighbours(linked(position, player)) & position.free


def sizes_on_offer(prompt: Prompt, room: int) -> range:
    """Those that the AP pay for and that are no bigger than the room."""
    least = CELLS_PER_AP * (LARGE_FIELD_AP - 1) + 1 if prompt.large_only else 1
    return range(least, min(room, CELLS_PER_AP * prompt.ap, LARGEST_FIELD) + 1)


def shapes_in_supply(position: Position, size: int) -> list[Shape]:
    shapes, supply = position.components.shapes_by_size[size], position.field_supply
    return [shape for shape in shapes if supply.get(shape.name) != 0]


def _site(position: Position, prompt: Prompt) -> tuple[int, int]:
    """The chosen island's open cells, and the player's frontier."""
    assert prompt.island is not None
    free = position.landscape.islands[prompt.island] & position.free
    return free, frontier(position, position.seats[prompt.seat])


def offer_islands(position: Position, prompt: Prompt) -> list[Move]:
    touching = frontier(position, position.seats[prompt.seat])
    moves = [ChooseIsland(number) for number in islands_under(position.landscape, touching)]
    if prompt.large_only:
        return [
            move for move in moves if offer_shapes(position, replace(prompt, island=move.island))
        ]
    return [*moves, STOP]


def choose_island(position: Position, prompt: Prompt, move: ChooseIsland) -> None:
    position.pending.append(replace(prompt, kind="shape", island=move.island))


def offer_shapes(position: Position, prompt: Prompt) -> list[Move]:
    free, touching = _site(position, prompt)
    return [
        ChooseShape(shape.name)
        for size in sizes_on_offer(prompt, free.bit_count())
        for shape in shapes_in_supply(position, size)
        if shape.fits(free, touching)
    ]


def choose_shape(position: Position, prompt: Prompt, move: ChooseShape) -> None:
    position.pending.append(replace(prompt, kind="orientation", shape=move.shape))


def offer_orientations(position: Position, prompt: Prompt) -> list[Move]:
    assert prompt.shape is not None
    free, touching = _site(position, prompt)
    ways = position.components.field_shapes[prompt.shape].orientations
    return [ChooseOrientation(way.rows) for way in ways if way.origins(free, touching)]


def choose_orientation(position: Position, prompt: Prompt, move: ChooseOrientation) -> None:
    position.pending.append(replace(prompt, kind="placement", rows=move.rows))


def offer_placements(position: Position, prompt: Prompt) -> list[Move]:
    assert prompt.rows
    origins = orientation_of(prompt.rows).origins(*_site(position, prompt))
    return [placement(prompt.rows, origin) for origin in grid.spots_in(origins)]


@cache
def placement(rows: tuple[str, ...], origin: int) -> PlaceField:
    return PlaceField(tuple(grid.CELLS[origin + step] for step in orientation_of(rows).offsets))


def place_field(position: Position, prompt: Prompt, move: PlaceField) -> None:
    assert prompt.shape is not None and prompt.island is not None
    seat, shape = prompt.seat, position.components.field_shapes[prompt.shape]
    if shape.name in position.field_supply:
        position.field_supply[shape.name] -= 1
    bonus = "point_per_field" in position.seats[seat].tiles
    score(position, seat, POINTS[shape.ap] + bonus, "field")
    lay_field(position, seat, Field(shape.name, prompt.island, move.cells))
    position.resume("field", prompt, spent=shape.ap)


def lay_field(position: Position, seat: int, field: Field) -> None:
    landscape, covered = position.landscape, grid.mask_of(field.cells)
    position.fields += (field,)
    position.free ^= covered
    position.empty_fields |= covered & -covered
    for spot in grid.spots_in(covered & landscape.plant_spaces):
        gain_plant(position, seat, position.components.plants[landscape.plant_at(spot)])
    if not landscape.islands[field.island] & position.free:
        _score_island(position, seat, field.island)


def island_share(landscape: Landscape, pieces: int, island: int) -> int:
    """What an island pays for a player's posts and warehouses, the finisher's bonus aside."""
    count = (pieces & landscape.islands[island]).bit_count()
    return 3 * (landscape.boards_spanned[island] + count) if count else 0


def _score_island(position: Position, finisher: int, island: int) -> None:
    position.announce(IslandFinished(finisher, island))
    for seat, player in enumerate(position.seats):
        share = island_share(position.landscape, player.pieces, island)
        score(position, seat, share + FINISHING_BONUS * (seat == finisher), "finished_island")
    if "fish_for_finishing" in position.seats[finisher].tiles:
        gain_fish(position, finisher, 1)
