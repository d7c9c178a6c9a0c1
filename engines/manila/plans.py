"""Greedy's plans for the two choices that are too wide to try move by move.

A plan is the chain of moves for one field or one sailing move, from the action's own prompt.
It keeps to whatever part of that chain the present prompt has already fixed.
"""

from functools import lru_cache
from math import inf

from msgspec import Struct
from msgspec.structs import replace

from engines.manila import grid
from engines.manila.landscape import Landscape, islands_under
from engines.manila.moves import (
    STOP,
    Boost,
    ChooseIsland,
    ChooseOrientation,
    ChooseShape,
    SailTo,
    SetCourse,
)
from engines.manila.names import Course
from engines.manila.position import Player, Position, Prompt
from engines.manila.prospects import POINTS_PER_AP, finishing_chance, turns_left
from engines.manila.rules import fields, sailing
from engines.manila.shapes import LARGEST_FIELD, POINTS, Shape, cost_of
from engines.records import Move

FURTHEST_VOYAGE = 4
# What an AP costs more when it has to be bought.
_SURCHARGE = 1.3
# The first post on an island, by the room for fields there, up to 10.
_FIRST_POST = [6 + (1 + room / 5 if room else 0) for room in range(11)]
# By its size: a field's points, less the AP that it takes.
_FIELD_WORTH = {
    size: POINTS[cost_of(size)] - POINTS_PER_AP * cost_of(size)
    for size in range(1, LARGEST_FIELD + 1)
}

_mask_at = lru_cache(maxsize=1024)(grid.mask_at)
_one_move_from = lru_cache(maxsize=1024)(Landscape.one_move_from)


class Placement(Struct, frozen=True, gc=False):
    rows: tuple[str, ...]
    origin: int
    plants: int
    stranded: int


class Site(Struct, frozen=True, cache_hash=True):
    """An unfinished island, as a seat that would lay fields there sees it."""

    share: int
    room: int
    # The most open cells that hang together, and the plants, of those that the seat can reach.
    widest: int
    plants: int
    # A guess, since a stretch of five cells or more seldom has the shape of a field.
    ap_to_finish: int


def sites(position: Position, player: Player) -> dict[int, Site]:
    """By number, the islands on which the player may lay a field."""
    frontier = fields.frontier(position, player)
    return _sites(position.landscape, position.free, frontier, player.pieces)


@lru_cache(maxsize=64)
def _sites(landscape: Landscape, free: int, frontier: int, pieces: int) -> dict[int, Site]:
    found = {}
    for island in islands_under(landscape, frontier):
        _, *ground = _ground(landscape, landscape.islands[island] & free, frontier)
        share = fields.island_share(landscape, pieces, island)
        found[island] = _site(share, *ground)
    return found


@lru_cache(maxsize=4096)
def _site(share: int, free: int, touching: int, plants: int) -> Site:
    stretches = grid.pieces(free)
    reached = [stretch for stretch in stretches if stretch & touching]
    return Site(
        share=share,
        room=free.bit_count(),
        widest=max(map(int.bit_count, reached)),
        plants=(sum(reached) & plants).bit_count(),
        ap_to_finish=sum([cost_of(size) + (size > 4) for size in map(int.bit_count, stretches)]),
    )


def plant_worth(turns: int) -> float:
    return min(4, turns / 3)


@lru_cache(maxsize=4096)
def _hopes(site: Site, turns: int, sizes: range, ap: int) -> list[tuple[float, int, float]]:
    """For each size: the most that a field could be worth, the size, and its worth if bare."""
    share, room, hopes = site.share, site.room, []
    for size in sizes:
        worth = _FIELD_WORTH[size]
        if size < room:
            worth += share * finishing_chance(room - size, turns)
        else:
            worth += share + fields.FINISHING_BONUS
        worth -= share * finishing_chance(room, turns)
        worth -= _SURCHARGE * max(0, cost_of(size) - ap)
        hopes.append((worth + plant_worth(turns) * min(site.plants, size), size, worth))
    return hopes


def plan_field(position: Position, prompt: Prompt, spare_ap: int = 0) -> list[Move]:
    """`spare_ap` can be bought. If the best field needs some of them, the plan is to buy those."""
    best = _best_field(position, prompt, spare_ap)
    if best is None:
        return [STOP]
    island, shape, rows, origin = best
    if (lacking := shape.ap - prompt.ap) > 0:
        coins = min(lacking, position.seats[prompt.seat].coins)
        return [Boost(coins, lacking - coins)]
    return [
        ChooseIsland(island),
        ChooseShape(shape.name),
        ChooseOrientation(rows),
        fields.placement(rows, origin),
    ]


def _best_field(
    position: Position, prompt: Prompt, spare_ap: int
) -> tuple[int, Shape, tuple[str, ...], int] | None:
    """The most hopeful islands and sizes are tried first, so that the rest seldom need be."""
    player, landscape = position.seats[prompt.seat], position.landscape
    frontier, turns = fields.frontier(position, player), turns_left(position, prompt.seat)
    boosted, per_plant = replace(prompt, ap=prompt.ap + spare_ap), plant_worth(turns)
    chosen = position.components.field_shapes[prompt.shape] if prompt.shape else None
    hopes = [
        (at_best, -island, size, worth)
        for island, site in _sites(landscape, position.free, frontier, player.pieces).items()
        if prompt.island in (None, island)
        for at_best, size, worth in _hopes(
            site, turns, fields.sizes_on_offer(boosted, site.widest), prompt.ap
        )
        if not chosen or size == chosen.size
    ]
    # A tie goes to the first island, and then to the largest size. With no AP, a field must pay.
    to_beat, best = (-inf if prompt.ap else 0, 0, 0), None
    for at_best, rank, size, worth in sorted(hopes, reverse=True):
        promise = at_best, rank, size
        if promise <= to_beat:
            break
        corner, *ground = _ground(landscape, landscape.islands[-rank] & position.free, frontier)
        for shape in [chosen] if chosen else reversed(fields.shapes_in_supply(position, size)):
            for place in _good_placements(shape, prompt.rows, *ground):
                # A cell cut off from the others will cost an AP of its own to fill.
                total = worth + per_plant * place.plants - 0.7 * place.stranded
                if (total, rank, size) > to_beat:
                    to_beat = total, rank, size
                    best = -rank, shape, place.rows, corner + place.origin
            if promise <= to_beat:
                break
    return best


def _ground(landscape: Landscape, free: int, frontier: int) -> tuple[int, int, int, int]:
    """A spot just before an island, and from there its open cells, frontier and plants.

    Such masks are short, and the same wherever the island lies and in whichever game.
    """
    corner = (free & -free).bit_length() - LARGEST_FIELD
    free >>= corner
    return corner, free, free & frontier >> corner, free & landscape.plant_spaces >> corner


@lru_cache(maxsize=8192)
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


def plan_voyage(position: Position, prompt: Prompt, spare_ap: int = 0) -> list[Move]:
    """The first move towards the anchor that is best for its distance. `spare_ap` can be bought."""
    player, landscape = position.seats[prompt.seat], position.landscape
    if not player.posts_left:
        return [STOP]
    diagonal, ap = "diagonal_sailing" in player.tiles, prompt.ap + spare_ap
    ships = grid.mask_at(position.ship_spots())
    targets = sailing.open_anchors(position, ships)
    best_worth, best = 0.0, None
    for ship, start in player.ships.items():
        if prompt.ship not in (None, ship):
            continue
        if prompt.course:
            seen = _mask_at(landscape.course(start, prompt.course))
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
                if moves > ap:
                    worth /= 10
                if worth > best_worth:
                    best_worth, best = worth, (ship, anchor, rings[:-1])
            if best and moves >= min(2, ap) and best_worth > (1 if moves < ap else 0):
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


def moves_to_reach(position: Position, player: Player, spaces: int) -> int:
    """How soon a ship could build on one of the post spaces: 1, 2, or 3 for later."""
    landscape, diagonal = position.landscape, "diagonal_sailing" in player.tiles
    ships, reach = grid.mask_at(position.ship_spots()), grid.mask_at(player.ships.values())
    anchors = landscape.anchors_of(spaces) & ~ships
    for moves in (1, 2):
        reach = _one_move_from(landscape, reach, diagonal)
        if reach & anchors:
            return moves
    return 3


def landfalls(position: Position, player: Player) -> int:
    """The empty post spaces of the islands that the player has no post on."""
    landscape = position.landscape
    reached = sum([landscape.islands[number] for number in islands_under(landscape, player.posts)])
    return landscape.post_spaces & ~(reached | position.all_posts()) if player.posts_left else 0


@lru_cache(maxsize=256)
def _course_to(landscape: Landscape, start: int, end: int, diagonal: bool) -> Course:
    courses = landscape.courses_from(start, diagonal)
    return next(course for course in courses if end in landscape.course(start, course))


def _post_worth(land: int, free: int, posts: int) -> float:
    room = (land & free).bit_count()
    if land & posts:
        return 1.0 if room else 0.0
    return _FIRST_POST[min(room, 10)]
