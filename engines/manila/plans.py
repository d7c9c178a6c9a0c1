"""Greedy's plans for the two choices that are too wide to try move by move.

A plan is the chain of moves for one field or one sailing move, from the action's own prompt.
It keeps to whatever part of that chain the present prompt has already fixed.
"""

from collections.abc import Iterator

from engines.manila import grid
from engines.manila.moves import (
    STOP,
    ChooseIsland,
    ChooseOrientation,
    ChooseShape,
    SailTo,
    SetCourse,
)
from engines.manila.position import Player, Position, Prompt
from engines.manila.prospects import POINTS_PER_AP, finishing_chance, turns_left
from engines.manila.rules import fields, sailing
from engines.manila.shapes import POINTS, Orientation, Shape
from engines.records import Move

FURTHEST_VOYAGE = 4


def plan_field(position: Position, prompt: Prompt) -> list[Move]:
    player, landscape = position.seats[prompt.seat], position.landscape
    touching, turns = fields.frontier(position, player), turns_left(position, prompt.seat)
    plant_worth = min(4, turns / 3)
    best: list[Move] = [STOP]
    best_worth = float("-inf")
    for island, land in enumerate(landscape.islands):
        if not land & touching or prompt.island not in (None, island):
            continue
        free, share = land & position.free, fields.island_share(position, player, island)
        room, plants = free.bit_count(), free & landscape.plant_spaces
        for shape in reversed(fields.shapes_on_offer(position, prompt, free)):
            if prompt.shape not in (None, shape.name):
                continue
            left = room - shape.size
            worth = POINTS[shape.ap] - POINTS_PER_AP * shape.ap
            worth += share * finishing_chance(left, turns) if left else share + 3
            worth -= share * finishing_chance(room, turns)
            if worth + plant_worth * min(plants.bit_count(), shape.size) <= best_worth:
                continue
            for way, origin in _placements(shape, prompt, free, touching):
                covered = way.mask << origin
                rest = free ^ covered
                # A cell cut off from the others will cost an AP of its own to fill.
                stranded = (rest & ~grid.neighbours(rest)).bit_count()
                total = worth + plant_worth * (covered & plants).bit_count() - 0.7 * stranded
                if total > best_worth:
                    best_worth = total
                    best = [
                        ChooseIsland(island),
                        ChooseShape(shape.name),
                        ChooseOrientation(way.rows),
                        fields.placement(way.rows, origin),
                    ]
    return best


def _placements(
    shape: Shape, prompt: Prompt, free: int, touching: int
) -> Iterator[tuple[Orientation, int]]:
    for way in shape.orientations:
        if prompt.rows in (None, way.rows):
            for origin in grid.spots_in(way.origins(free, touching)):
                yield way, origin


def plan_voyage(position: Position, prompt: Prompt) -> list[Move]:
    """The first move of the way to the anchor that is best for its distance."""
    player, landscape = position.seats[prompt.seat], position.landscape
    diagonal = "diagonal_sailing" in player.tiles
    anchors = sailing.open_anchors(position) if player.posts_left else {}
    targets = sum(1 << anchor for anchor in anchors)
    unoccupied = ~sum(1 << spot for spot in position.ship_spots())
    best_worth, best = 0.0, None
    for ship, start in player.ships.items():
        if prompt.ship not in (None, ship):
            continue
        if prompt.course:
            first = sum(1 << spot for spot in landscape.course(start, prompt.course))
        else:
            first = landscape.one_move_from(1 << start, diagonal)
        # rings[n] holds the spots that take n + 1 moves to reach.
        rings, seen = [first & unoccupied], first
        for moves in range(1, FURTHEST_VOYAGE + 1):
            for anchor in grid.spots_in(rings[-1] & targets):
                worth = _post_worth(position, player, anchors[anchor]) / (moves + 0.5)
                if moves > prompt.ap:
                    worth /= 10
                if worth > best_worth:
                    best_worth, best = worth, (ship, anchor, rings[:-1])
            if best and moves >= min(2, prompt.ap) and best_worth > (1 if moves < prompt.ap else 0):
                break
            rings.append(landscape.one_move_from(rings[-1], diagonal) & unoccupied & ~seen)
            seen |= rings[-1]
    if best is None:
        return [STOP]
    ship, spot, nearer_rings = best
    for ring in reversed(nearer_rings):
        spot = (landscape.one_move_from(1 << spot, diagonal) & ring).bit_length() - 1
    courses = [
        move
        for move in position.legal_moves()
        if isinstance(move, SetCourse)
        and move.ship == ship
        and spot in landscape.course(player.ships[ship], move.course)
    ]
    return [*courses[:1], SailTo(grid.CELLS[spot])]


def _post_worth(position: Position, player: Player, post: int) -> float:
    land = position.landscape.islands[position.landscape.island_at(post)]
    room = (land & position.free).bit_count()
    if land & player.posts:
        return 1.0 if room else 0.0
    return 6 + (1 + min(room, 10) / 5 if room else 0)
