"""What Manila tiles do when taken. A permanent tile's lasting effect is in the rule it changes."""

from collections.abc import Callable, Container

from engines.manila.moves import STOP, CopyTile, TakeFreePlant
from engines.manila.names import TileName
from engines.manila.position import Position, Prompt
from engines.manila.rules.final_scoring import END_GAME_TILES
from engines.manila.rules.gains import gain_coins, gain_fish, gain_plant, gain_sandbags, score
from engines.manila.shapes import LARGE_FIELD_AP
from engines.records import Move

Effect = Callable[[Position, int], None]


def fish_as_coins(position: Position, seat: int) -> None:
    gain_fish(position, seat, 2)


def black_ship(position: Position, seat: int) -> None:
    position.pending.append(Prompt("black_ship_side", seat))


def fill_storage(position: Position, seat: int) -> None:
    gain_sandbags(position, seat, position.storage(position.seats[seat]))


def six_coins(position: Position, seat: int) -> None:
    gain_coins(position, seat, 6)


def eight_points(position: Position, seat: int) -> None:
    score(position, seat, 8, "tile", "eight_points")


def large_field(position: Position, seat: int) -> None:
    position.pending.append(Prompt("field", seat, LARGE_FIELD_AP, large_only=True))


def four_fish(position: Position, seat: int) -> None:
    gain_fish(position, seat, 4)


def island_income(position: Position, seat: int) -> None:
    islands, posts = position.landscape.islands, position.seats[seat].posts
    count = sum(bool(islands[number] & posts) for number in position.finished_islands())
    gain_fish(position, seat, count)
    gain_coins(position, seat, count)


def extra_action(position: Position, seat: int) -> None:
    position.pending.append(Prompt("action", seat, 3, any_action=True))


def free_post(position: Position, seat: int) -> None:
    position.pending.append(Prompt("landing_island", seat))


def copy_instant(position: Position, seat: int) -> None:
    position.pending.append(Prompt("copy_instant", seat))


def copy_end_game(position: Position, seat: int) -> None:
    position.pending.append(Prompt("copy_end_game", seat))


def free_plant(position: Position, seat: int) -> None:
    position.seats[seat].has_free_plant = True


INSTANT_TILES: dict[TileName, Effect] = {
    "fill_storage": fill_storage,
    "six_coins": six_coins,
    "eight_points": eight_points,
    "large_field": large_field,
    "four_fish": four_fish,
    "island_income": island_income,
    "extra_action": extra_action,
    "free_post": free_post,
    "copy_instant": copy_instant,
    "copy_end_game": copy_end_game,
}
ON_TAKING: dict[TileName, Effect] = {
    **INSTANT_TILES,
    "fish_as_coins": fish_as_coins,
    "black_ship": black_ship,
    "free_plant": free_plant,
}


def _copies(position: Position, allowed: Container[TileName]) -> list[Move]:
    return [CopyTile(tile) for slot in position.slots for tile in slot if tile in allowed]


def offer_instant_tiles(position: Position, prompt: Prompt) -> list[Move]:
    return _copies(position, INSTANT_TILES)


def offer_end_game_tiles(position: Position, prompt: Prompt) -> list[Move]:
    return _copies(position, END_GAME_TILES)


def copy_tile(position: Position, prompt: Prompt, move: CopyTile) -> None:
    if move.tile in INSTANT_TILES:
        INSTANT_TILES[move.tile](position, prompt.seat)
    else:
        points = END_GAME_TILES[move.tile](position, position.seats[prompt.seat])
        score(position, prompt.seat, points, "tile", move.tile)


def free_plants(position: Position) -> list[Move]:
    supply = position.plant_supply
    return [TakeFreePlant(plant) for plant in position.components.plants if supply[plant]]


def offer_free_plant(position: Position, prompt: Prompt) -> list[Move]:
    return [*free_plants(position), STOP]


def take_free_plant(position: Position, prompt: Prompt, move: TakeFreePlant) -> None:
    position.seats[prompt.seat].has_free_plant = False
    gain_plant(position, prompt.seat, move.plant, to_column=True)
    if prompt.kind == "action":
        position.pending.append(prompt)
