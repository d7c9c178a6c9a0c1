"""Visit Manila: steps along the track, and a tile at each path."""

from engines.manila.moves import ADVANCE, STOP, Advance, TakeTile
from engines.manila.position import Position, Prompt
from engines.manila.rules.gains import gain_coins, score
from engines.manila.rules.tiles import ON_TAKING
from engines.records import Move

POINTS_PAST_THE_END = 2


def offer_steps(position: Position, prompt: Prompt) -> list[Move]:
    return [ADVANCE, STOP]


def advance(position: Position, prompt: Prompt, move: Advance) -> None:
    player, track = position.seats[prompt.seat], position.components.track
    position.resume("manila", prompt, spent=1)
    if player.track == track.end:
        score(position, prompt.seat, POINTS_PAST_THE_END, "past_track_end")
        return
    player.track += 1
    if player.track in track.paths:
        position.pending.append(Prompt("tile", prompt.seat, slot=track.paths.index(player.track)))


def offer_tiles(position: Position, prompt: Prompt) -> list[Move]:
    assert prompt.slot is not None
    return [TakeTile(tile) for tile in position.slots[prompt.slot]]


def take_tile(position: Position, prompt: Prompt, move: TakeTile) -> None:
    assert prompt.slot is not None
    player, slots = position.seats[prompt.seat], position.slots
    slots[prompt.slot] = tuple(tile for tile in slots[prompt.slot] if tile != move.tile)
    if "tile_bonus" in player.tiles:
        gain_coins(position, prompt.seat, 1)
        score(position, prompt.seat, 2, "tile", "tile_bonus")
    player.tiles += (move.tile,)
    if move.tile in ON_TAKING:
        ON_TAKING[move.tile](position, prompt.seat)
