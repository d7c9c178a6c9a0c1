"""A full state from a view. Only the unseen typhoon tiles and the tower's luck are guessed."""

from functools import lru_cache

from engines.chance import Chance
from engines.manila.components import Components
from engines.manila.grid import mask_of, spot_of
from engines.manila.landscape import Landscape, landscape_of
from engines.manila.names import Ship
from engines.manila.position import Field, Player
from engines.manila.rulesets import ManilaRules
from engines.manila.state import ManilaState
from engines.manila.view import ManilaView, PlayerView
from engines.memo import Memo

# A bot imagines at every decision, and most of what it sees is as it was at the last.
_MASKS = Memo(mask_of, 256)


def imagine(
    components: Components, ruleset: ManilaRules, view: ManilaView, seed: str
) -> ManilaState:
    state = ManilaState(len(view.players), ruleset)
    state.components = components
    state.to_act = view.to_act
    state.turn = view.turn
    state.phase = view.phase
    state.round = view.round
    state.first_player = view.first_player
    state.turns_begun = view.turns_begun
    state.pending = view.prompts[::-1]
    no_plants = dict.fromkeys(components.plants, 0)
    state.seats = [_player(seen, no_plants) for seen in view.players]

    state.round_spaces = view.round_spaces.copy()
    state.action_space = view.action_space
    state.tower = view.tower

    landscape = state.landscape = landscape_of(view.map, len(components.boards[0]))
    state.fields = view.fields
    state.free, state.empty_fields = _free_and_first_cells(landscape, view.fields)
    for player in state.seats:
        state.empty_fields &= ~player.warehouses

    state.field_supply = view.field_supply.copy()
    state.plant_supply = view.plant_supply.copy()
    state.slots = view.tile_slots.copy()
    state.typhoons = view.typhoon_tiles
    tower_chance, state.hidden_typhoons = _luck(seed, components.typhoon_tiles, view.typhoon_tiles)
    state.tower_chance = tower_chance.clone()
    return state


@lru_cache(maxsize=16)
def _free_and_first_cells(landscape: Landscape, fields: tuple[Field, ...]) -> tuple[int, int]:
    covered = first_cells = 0
    for mask in map(_mask_of_field, fields):
        covered |= mask
        first_cells |= mask & -mask
    return landscape.land & ~landscape.post_spaces & ~covered, first_cells


@lru_cache(maxsize=256)
def _mask_of_field(field: Field) -> int:
    return mask_of(field.cells)


@lru_cache(maxsize=16)
def _luck(
    seed: str, typhoons: tuple[int, ...], face_up: tuple[int, ...]
) -> tuple[Chance, tuple[int, ...]]:
    unseen = list(typhoons)
    for tile in face_up:
        unseen.remove(tile)
    return Chance(seed, "tower"), tuple(Chance(seed, "typhoons").shuffled(unseen))


def _player(seen: PlayerView, no_plants: dict[str, int]) -> Player:
    # Moves are listed in the order of these dictionaries, which JSON need not have kept.
    ships: dict[Ship, int] = {"own": spot_of(seen.ships["own"])} if seen.ships else {}
    if "black" in seen.ships:
        ships["black"] = spot_of(seen.ships["black"])
    # By position, since matching so many keywords is slow.
    return Player(
        no_plants | seen.holding,
        no_plants | seen.columns,
        no_plants | seen.warehouses_built,
        ships,
        seen.score,
        seen.coins,
        seen.fish,
        seen.sandbags,
        seen.storage_tiles,
        seen.track,
        _MASKS[seen.posts],
        _MASKS[seen.warehouses],
        seen.tiles,
        seen.has_free_plant,
    )
