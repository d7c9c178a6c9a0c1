"""Greedy's plans for the two choices that are too wide to try move by move.

A plan is the chain of moves for one field or one sailing move, from the action's own prompt.
It keeps to whatever part of that chain the present prompt has already fixed.
"""

from functools import lru_cache
from math import inf

from msgspec import Struct

from engines.manila import grid
from engines.manila.landscape import Landscape, islands_under
from engines.manila.moves import (
    STOP,
    ChooseIsland,
    ChooseOrientation,
    ChooseShape,
    SailTo,
    SetCourse,
)
from engines.manila.names import Course
from engines.manila.position import Position, Prompt
from engines.manila.prospects import POINTS_PER_AP, finishing_chance, turns_left
from engines.manila.rules import fields, sailing
from engines.manila.shapes import LARGEST_FIELD, POINTS, Shape, cost_of
from engines.records import Move

FURTHEST_VOYAGE = 4
# The first post on an island, by the room for fields there, up to 10.
_FIRST_POST = [6 + (1 + room / 5 if room else 0) for room in range(11)]
# By its size: a field's points, less the AP that it takes.
_FIELD_WORTH = {
    size: POINTS[cost_of(size)] - POINTS_PER_AP * cost_of(size)
    for size in range(1, LARGEST_FIELD + 1)
}

_one_move_from = lru_cache(maxsize=1024)(Landscape.one_move_from)


class Placement(Struct, frozen=True):
    rows: tuple[str, ...]
    origin: int
    plants: int
    stranded: int


def plan_field(position: Position, prompt: Prompt) -> list[Move]:
    player, landscape = position.seats[prompt.seat], position.landscape
    frontier, turns = fields.frontier(position, player), turns_left(position, prompt.seat)
    plant_worth = min(4, turns / 3)
    best_worth, best = -inf, None
    for island in islands_under(landscape, frontier) if prompt.island is None else [prompt.island]:
        free = landscape.islands[island] & position.free
        share = fields.island_share(landscape, player.posts | player.warehouses, island)
        room, touching, plants = free.bit_count(), free & frontier, free & landscape.plant_spaces
        hope_before, plant_count = share * finishing_chance(room, turns), plants.bit_count()
        for size in reversed(fields.sizes_on_offer(prompt, room)):
            worth = _FIELD_WORTH[size]
            worth += share * finishing_chance(room - size, turns) if size < room else share + 3
            worth -= hope_before
            at_best = worth + plant_worth * min(plant_count, size)
            if at_best <= best_worth:
                continue
            for shape in reversed(fields.shapes_in_supply(position, size)):
                if at_best <= best_worth or prompt.shape not in (None, shape.name):
                    continue
                for place in _good_placements(shape, prompt.rows, free, touching, plants):
                    # A cell cut off from the others will cost an AP of its own to fill.
                    total = worth + plant_worth * place.plants - 0.7 * place.stranded
                    if total > best_worth:
                        best_worth, best = total, (island, shape, place)
    if best is None:
        return [STOP]
    island, shape, place = best
    return [
        ChooseIsland(island),
        ChooseShape(shape.name),
        ChooseOrientation(place.rows),
        fields.placement(place.rows, place.origin),
    ]


@lru_cache(maxsize=2048)
def _good_placements(
    shape: Shape, rows: tuple[str, ...] | None, free: int, touching: int, plants: int
) -> list[Placement]:
    """Those that cover more plants, or strand fewer cells, than each one before them."""
    good: list[Placement] = []
    # The fewest cells stranded so far, by those that cover at least 0, 1, 2... plants.
    fewest = [inf] * (shape.size + 1)
    for way in shape.orientations:
        if rows in (None, way.rows) and (origins := way.origins(free, touching)):
            for origin in grid.spots_in(origins):
                cells = way.mask << origin
                covered = (cells & plants).bit_count()
                if fewest[covered] and (stranded := _stranded(free ^ cells)) < fewest[covered]:
                    good.append(Placement(way.rows, origin, covered, stranded))
                    for count in range(covered + 1):
                        fewest[count] = min(fewest[count], stranded)
    return good


def _stranded(free: int) -> int:
    return (free & ~grid.neighbours(free)).bit_count()


def plan_voyage(position: Position, prompt: Prompt) -> list[Move]:
    """The first move of the way to the anchor that is best for its distance."""
    player, landscape = position.seats[prompt.seat], position.landscape
    if not player.posts_left:
        return [STOP]
    diagonal = "diagonal_sailing" in player.tiles
    ships = grid.mask_at(position.ship_spots())
    targets = sailing.open_anchors(position, ships)
    best_worth, best = 0.0, None
    for ship, start in player.ships.items():
        if prompt.ship not in (None, ship):
            continue
        if prompt.course:
            seen = grid.mask_at(landscape.course(start, prompt.course))
        else:
            seen = _one_move_from(landscape, 1 << start, diagonal)
        # rings[n] holds the spots that take n + 1 moves to reach.
        rings = [seen & ~ships]
        for moves in range(1, FURTHEST_VOYAGE + 1):
            if best_worth >= _FIRST_POST[-1] / (moves + 0.5):
                break
            if moves > 1:
                rings.append(_one_move_from(landscape, rings[-1], diagonal) & ~(ships | seen))
                seen |= rings[-1]
            for anchor in grid.spots_in(rings[-1] & targets):
                land = landscape.land_at_anchor[anchor]
                worth = _post_worth(land, position.free, player.posts) / (moves + 0.5)
                if moves > prompt.ap:
                    worth /= 10
                if worth > best_worth:
                    best_worth, best = worth, (ship, anchor, rings[:-1])
            if best and moves >= min(2, prompt.ap) and best_worth > (1 if moves < prompt.ap else 0):
                break
    if best is None:
        return [STOP]
    ship, spot, nearer_rings = best
    for ring in reversed(nearer_rings):
        spot = (_one_move_from(landscape, 1 << spot, diagonal) & ring).bit_length() - 1
    if prompt.course:
        return [SailTo(grid.CELLS[spot])]
    course = _course_to(landscape, player.ships[ship], spot, diagonal)
    return [SetCourse(ship, course), SailTo(grid.CELLS[spot])]


@lru_cache(maxsize=256)
def _course_to(landscape: Landscape, start: int, end: int, diagonal: bool) -> Course:
    courses = landscape.courses_from(start, diagonal)
    return next(course for course in courses if end in landscape.course(start, course))


def _post_worth(land: int, free: int, posts: int) -> float:
    room = (land & free).bit_count()
    if land & posts:
        return 1.0 if room else 0.0
    return _FIRST_POST[min(room, 10)]
