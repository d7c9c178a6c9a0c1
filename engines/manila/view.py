"""What anyone may know of a game: all but the face-down typhoon tiles and the tower's luck."""

from msgspec import Struct
from msgspec.structs import replace

from engines.contract import View, blank_view
from engines.manila.grid import CELLS, cells_in
from engines.manila.landscape import Anchor, Island
from engines.manila.names import Action, Cell, Phase, Ship, TileName
from engines.manila.position import Cubes, Field, ManilaOptions, Player, Position, Prompt
from engines.manila.rules.actions import round_actions, round_ap
from engines.memo import Memo

_OPTIONS = ManilaOptions()
_CELLS_IN = Memo(cells_in, 1024)


class PlayerView(Struct, gc=False):
    """`holding`, `columns` and `warehouses_built` count by plant."""

    score: int
    coins: int
    fish: int
    sandbags: int
    storage: int
    storage_tiles: int
    track: int
    ships: dict[Ship, Cell]
    posts: tuple[Cell, ...]
    posts_left: int
    warehouses: tuple[Cell, ...]
    holding: dict[str, int]
    columns: dict[str, int]
    warehouses_built: dict[str, int]
    tiles: tuple[TileName, ...]
    has_free_plant: bool


class ManilaView(View, kw_only=True):
    """`map[y][x]` is the terrain of cell [x, y]. `prompts[0]` is the prompt being asked."""

    options: ManilaOptions
    phase: Phase
    season: int
    round: int
    first_player: int
    turns_begun: int
    prompts: list[Prompt]
    players: list[PlayerView]

    actions: list[Action]
    ap: int
    action_space: Cubes
    round_spaces: list[Cubes]
    tower: Cubes

    map: tuple[str, ...]
    islands: tuple[Island, ...]
    anchors: tuple[Anchor, ...]
    finished_islands: list[int]
    fields: tuple[Field, ...]

    field_supply: dict[str, int]
    plant_supply: dict[str, int]
    tile_slots: list[tuple[TileName, ...]]
    typhoon_tiles: tuple[int, ...]
    typhoon_strength: int


_BLANK = blank_view(ManilaView)


def build_view(position: Position, seat: int | None) -> ManilaView:
    view = replace(_BLANK)
    view.seat = seat
    view.to_act = position.to_act
    view.turn = position.turn
    view.options = _OPTIONS
    view.phase = position.phase
    view.season = position.season
    view.round = position.round
    view.first_player = position.first_player
    view.turns_begun = position.turns_begun
    view.prompts = position.pending[::-1]
    view.players = [_player_view(position, player) for player in position.seats]
    view.actions = round_actions(position)
    view.ap = round_ap(position)
    view.action_space = position.action_space
    view.round_spaces = position.round_spaces.copy()
    view.tower = position.tower
    view.map = position.landscape.rows
    view.islands = position.landscape.island_list
    view.anchors = position.landscape.anchor_list
    view.finished_islands = position.finished_islands()
    view.fields = position.fields
    view.field_supply = position.field_supply.copy()
    view.plant_supply = position.plant_supply.copy()
    view.tile_slots = position.slots.copy()
    view.typhoon_tiles = position.typhoons
    view.typhoon_strength = position.typhoon_strength
    return view


def _player_view(position: Position, player: Player) -> PlayerView:
    ships = {}
    for ship, spot in player.ships.items():
        ships[ship] = CELLS[spot]
    # By position, since Python passes more than 15 keywords through a dictionary.
    return PlayerView(
        player.score,
        player.coins,
        player.fish,
        player.sandbags,
        position.storage(player),
        player.storage_tiles,
        player.track,
        ships,
        _CELLS_IN[player.posts],
        player.posts_left,
        _CELLS_IN[player.warehouses],
        player.holding.copy(),
        player.columns.copy(),
        player.built.copy(),
        player.tiles,
        player.has_free_plant,
    )
