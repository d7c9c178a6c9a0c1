"""Sail, and the two tiles that put a ship somewhere without sailing."""

from functools import lru_cache

from msgspec.structs import replace

from engines.manila.events import PostBuilt
from engines.manila.grid import CELLS, STEPS, mask_at, spot_of
from engines.manila.landscape import Landscape, islands_under
from engines.manila.moves import (
    STOP,
    ChooseLanding,
    ChooseSide,
    Land,
    LaunchBlackShip,
    SailTo,
    SetCourse,
)
from engines.manila.names import SIDES, Ship
from engines.manila.position import Position, Prompt
from engines.manila.rules.gains import gain_coins
from engines.records import Move

_SAIL_TO = tuple(map(SailTo, CELLS))


def offer_courses(position: Position, prompt: Prompt) -> list[Move]:
    player, landscape = position.seats[prompt.seat], position.landscape
    taken = position.ship_spots()
    moves: list[Move] = []
    for ship, start in player.ships.items():
        for course in landscape.courses_from(start, "diagonal_sailing" in player.tiles):
            # Only a line that begins with a ship can be full of them.
            crowded = course in STEPS and start + STEPS[course] in taken
            if not crowded or not set(landscape.course(start, course)).issubset(taken):
                moves.append(SetCourse(ship, course))
    moves.append(STOP)
    return moves


def set_course(position: Position, prompt: Prompt, move: SetCourse) -> None:
    position.pending.append(replace(prompt, kind="destination", ship=move.ship, course=move.course))


def offer_destinations(position: Position, prompt: Prompt) -> list[Move]:
    assert prompt.ship and prompt.course
    start, taken = position.seats[prompt.seat].ships[prompt.ship], position.ship_spots()
    spots = position.landscape.course(start, prompt.course)
    return [_SAIL_TO[spot] for spot in spots if spot not in taken]


def sail_to(position: Position, prompt: Prompt, move: SailTo) -> None:
    assert prompt.ship
    arrive(position, prompt.seat, prompt.ship, spot_of(move.cell))
    position.resume("sail", prompt, spent=1)


def arrive(position: Position, seat: int, ship: Ship, spot: int) -> None:
    """End a move, building a trading post if this is an anchor that lacks one."""
    player = position.seats[seat]
    player.ships[ship] = spot
    post = position.landscape.post_at_anchor.get(spot)
    if post is None or position.all_posts() >> post & 1 or not player.posts_left:
        return
    player.posts |= 1 << post
    position.announce(PostBuilt(seat, CELLS[post], position.landscape.island_at(post)))
    if "coin_per_post" in player.tiles:
        gain_coins(position, seat, 1)


def open_anchors(position: Position, ships: int) -> int:
    """The anchors with neither one of the ships nor a post."""
    return _anchors_without(position.landscape, position.all_posts()) & ~ships


@lru_cache(maxsize=64)
def _anchors_without(landscape: Landscape, posts: int) -> int:
    return landscape.anchors_of(landscape.post_spaces & ~posts)


def _landings(position: Position) -> dict[int, int]:
    """The open anchors, each with its trading-post space."""
    anchors = open_anchors(position, mask_at(position.ship_spots()))
    every = position.landscape.post_at_anchor.items()
    return {anchor: post for anchor, post in every if anchors >> anchor & 1}


def offer_sides(position: Position, prompt: Prompt) -> list[Move]:
    return [ChooseSide(side) for side in SIDES]


def choose_side(position: Position, prompt: Prompt, move: ChooseSide) -> None:
    position.pending.append(Prompt("black_ship_cell", prompt.seat, course=move.side))


def offer_launches(position: Position, prompt: Prompt) -> list[Move]:
    assert prompt.course
    side, taken = position.landscape.sides[prompt.course], position.ship_spots()
    return [LaunchBlackShip(CELLS[spot]) for spot in side if spot not in taken]


def launch_black_ship(position: Position, prompt: Prompt, move: LaunchBlackShip) -> None:
    arrive(position, prompt.seat, "black", spot_of(move.cell))


def offer_landing_islands(position: Position, prompt: Prompt) -> list[Move]:
    player = position.seats[prompt.seat]
    if not player.posts_left or not player.ships:
        return []
    spaces = mask_at(_landings(position).values())
    return [ChooseLanding(number) for number in islands_under(position.landscape, spaces)]


def choose_landing(position: Position, prompt: Prompt, move: ChooseLanding) -> None:
    position.pending.append(Prompt("landing_anchor", prompt.seat, island=move.island))


def offer_landing_anchors(position: Position, prompt: Prompt) -> list[Move]:
    assert prompt.island is not None
    island = position.landscape.islands[prompt.island]
    return [
        Land(ship, CELLS[anchor])
        for anchor, post in _landings(position).items()
        if island >> post & 1
        for ship in position.seats[prompt.seat].ships
    ]


def land(position: Position, prompt: Prompt, move: Land) -> None:
    arrive(position, prompt.seat, move.ship, spot_of(move.anchor))
