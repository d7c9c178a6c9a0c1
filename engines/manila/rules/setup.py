"""Setup, and the choice of starting spaces before the first season."""

from functools import lru_cache
from itertools import islice

from engines.chance import Chance
from engines.manila.components import PLANTS_PER_TYPE, SLOT_TYPES, Components
from engines.manila.grid import CELLS, spot_of
from engines.manila.landscape import Landscape, deal_landscape
from engines.manila.moves import ChooseStart
from engines.manila.names import ACTIONS, TILE_NAMES, TileName
from engines.manila.position import Field, Player, Position, Prompt
from engines.manila.rules.fields import lay_field
from engines.manila.rules.sailing import arrive
from engines.manila.shapes import COPIES
from engines.records import Move

CUBES_PER_COLOUR = 7
CUBES_DEALT = (8, 7, 7, 7, 7, 7, 6)


def set_up(position: Position, components: Components, seed: str) -> None:
    position.components = components
    position.seats = [_new_player(components) for _ in range(position.players)]
    position.pending = []
    position.phase = "opening"
    position.round = position.turns_begun = 0
    position.first_player = Chance(seed, "first player").below(position.players)

    landscape = deal_landscape(components, position.players, Chance(seed, "landscape"))
    position.landscape = landscape
    position.fields = ()
    position.free = landscape.land & ~landscape.post_spaces
    position.empty_fields = 0
    position.field_supply = {
        name: COPIES[shape.ap] for name, shape in components.field_shapes.items() if shape.ap > 1
    }
    position.plant_supply = dict.fromkeys(components.plants, PLANTS_PER_TYPE)

    position.slots = _deal_tiles(components, position.players, Chance(seed, "tiles"))
    position.typhoons = ()
    position.hidden_typhoons = tuple(Chance(seed, "typhoons").shuffled(components.typhoon_tiles))

    cubes = iter(Chance(seed, "cubes").shuffled(ACTIONS * CUBES_PER_COLOUR))
    position.round_spaces = [tuple(sorted(islice(cubes, count))) for count in CUBES_DEALT]
    position.action_space = position.tower = ()
    position.tower_chance = Chance(seed, "tower")


def _new_player(components: Components) -> Player:
    none = dict.fromkeys(components.plants, 0)
    return Player(holding=none.copy(), columns=none.copy(), built=none.copy(), ships={})


def _deal_tiles(components: Components, players: int, chance: Chance) -> list[tuple[TileName, ...]]:
    piles = {
        kind: iter(chance.shuffled(t for t in TILE_NAMES if components.tiles[t].type == kind))
        for kind in (1, 2, 3)
    }
    return [tuple(islice(piles[kind], players)) for kind in SLOT_TYPES]


def offer_starts(position: Position, prompt: Prompt) -> list[Move]:
    starts, taken = _starts(position.landscape, position.components.plants), position.ship_spots()
    return [
        move for anchor, field, move in starts if anchor not in taken and position.free >> field & 1
    ]


@lru_cache(maxsize=4)
def _starts(landscape: Landscape, plants: tuple[str, ...]) -> list[tuple[int, int, Move]]:
    return [
        (anchor, field, ChooseStart(CELLS[anchor], CELLS[field], plants[landscape.plant_at(field)]))
        for anchor, field in landscape.openings
    ]


def choose_start(position: Position, prompt: Prompt, move: ChooseStart) -> None:
    arrive(position, prompt.seat, "own", spot_of(move.anchor))
    island = position.landscape.island_at(spot_of(move.field))
    lay_field(position, prompt.seat, Field("single", island, (move.field,)))
