"""A full state from a view. Only the unseen typhoon tiles and the tower's luck are guessed."""

from engines.chance import Chance
from engines.manila.components import Components
from engines.manila.grid import mask_of, spot_of
from engines.manila.landscape import landscape_of
from engines.manila.position import Player
from engines.manila.rulesets import ManilaRules
from engines.manila.state import ManilaState
from engines.manila.view import ManilaView, PlayerView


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
    state.seats = [_player(components, seen) for seen in view.players]

    state.round_spaces = view.round_spaces.copy()
    state.action_space = view.action_space
    state.tower = view.tower
    state.tower_chance = Chance(seed, "tower")

    landscape = state.landscape = landscape_of(view.map, len(components.boards[0]))
    state.fields = view.fields
    covered = mask_of([cell for field in view.fields for cell in field.cells])
    state.free = landscape.land & ~landscape.post_spaces & ~covered
    state.empty_fields = mask_of([field.cells[0] for field in view.fields])
    for player in state.seats:
        state.empty_fields &= ~player.warehouses

    state.field_supply = view.field_supply.copy()
    state.plant_supply = view.plant_supply.copy()
    state.slots = view.tile_slots.copy()
    state.typhoons = view.typhoon_tiles
    unseen = list(components.typhoon_tiles)
    for tile in view.typhoon_tiles:
        unseen.remove(tile)
    state.hidden_typhoons = tuple(Chance(seed, "typhoons").shuffled(unseen))
    return state


def _player(components: Components, seen: PlayerView) -> Player:
    # Moves are listed in the order of these dictionaries, which JSON need not have kept.
    plants = components.plants
    return Player(
        holding={plant: seen.holding[plant] for plant in plants},
        columns={plant: seen.columns[plant] for plant in plants},
        built={plant: seen.warehouses_built[plant] for plant in plants},
        ships={ship: spot_of(seen.ships[ship]) for ship in sorted(seen.ships, reverse=True)},
        score=seen.score,
        coins=seen.coins,
        fish=seen.fish,
        sandbags=seen.sandbags,
        storage_tiles=seen.storage_tiles,
        track=seen.track,
        posts=mask_of(seen.posts),
        warehouses=mask_of(seen.warehouses),
        tiles=seen.tiles,
        has_free_plant=seen.has_free_plant,
    )
