"""Everything on the table, as the rules see it. `state.py` adds the rules and the view."""

from functools import lru_cache
from typing import Any, Literal, Self

from msgspec import Struct

from engines.chance import Chance
from engines.contract import Options, State
from engines.manila.components import BONUS_ROUND, POSTS, ROUNDS_PER_SEASON, SEASONS, Components
from engines.manila.landscape import Landscape
from engines.manila.names import Action, Cell, Course, Phase, Ship, TileName
from engines.manila.rulesets import ManilaRules

PromptKind = Literal[
    "start",
    "action",
    "boost",
    "sail",
    "destination",
    "field",
    "shape",
    "orientation",
    "placement",
    "warehouse",
    "warehouse_site",
    "trade",
    "manila",
    "tile",
    "copy_instant",
    "copy_end_game",
    "black_ship_side",
    "black_ship_cell",
    "landing_island",
    "landing_anchor",
    "free_plant",
    "lose_post",
]
Cubes = tuple[Action, ...]

_SEASON_OF_ROUND = [
    min(SEASONS, max(0, number - 1) // ROUNDS_PER_SEASON + 1) for number in range(BONUS_ROUND + 1)
]


class ManilaOptions(Options, frozen=True):
    """Manila has none."""


class Prompt(Struct, frozen=True, omit_defaults=True, gc=False):
    """A decision that a seat owes, the AP it has left, and what it has chosen on the way."""

    kind: PromptKind
    seat: int
    ap: int = 0
    # An action prompt that the cubes do not limit.
    any_action: bool = False
    action: Action | None = None
    ship: Ship | None = None
    course: Course | None = None
    large_only: bool = False
    island: int | None = None
    shape: str | None = None
    rows: tuple[str, ...] | None = None
    plant: str | None = None
    slot: int | None = None
    # The AP that may still be bought in the course of this action.
    boost_left: int = 0


class Field(Struct, frozen=True, cache_hash=True):
    """A field tile on the map. It belongs to nobody; its cells are in reading order."""

    shape: str
    island: int
    cells: tuple[Cell, ...]


class Player(Struct, gc=False):
    # Each by plant: plants in holding, plants in the columns, warehouses taken from the columns.
    holding: dict[str, int]
    columns: dict[str, int]
    built: dict[str, int]
    ships: dict[Ship, int]
    score: int = 0
    coins: int = 1
    fish: int = 1
    sandbags: int = 0
    storage_tiles: int = 0
    track: int = 0
    # Masks. A warehouse stands on the first cell of its field.
    posts: int = 0
    warehouses: int = 0
    tiles: tuple[TileName, ...] = ()
    has_free_plant: bool = False

    @property
    def posts_left(self) -> int:
        return POSTS - self.posts.bit_count()

    @property
    def pieces(self) -> int:
        """Those that earn a share of a finished island."""
        return self.posts | self.warehouses

    @property
    def spendable_fish(self) -> int:
        """The fish that may stand in for coins."""
        return self.fish if "fish_as_coins" in self.tiles else 0

    def clone(self) -> "Player":
        twin = self.__copy__()  # type: ignore[attr-defined]
        twin.holding = self.holding.copy()
        twin.columns = self.columns.copy()
        twin.built = self.built.copy()
        twin.ships = self.ships.copy()
        return twin


class Position(State[Any]):
    __slots__ = (
        "action_space",
        "components",
        "empty_fields",
        "field_supply",
        "fields",
        "first_player",
        "free",
        "hidden_typhoons",
        "landscape",
        "pending",
        "phase",
        "plant_supply",
        "round",
        "round_spaces",
        "seats",
        "slots",
        "tower",
        "tower_chance",
        "turns_begun",
        "typhoons",
    )

    ruleset: ManilaRules
    components: Components
    landscape: Landscape
    seats: list[Player]
    # A stack: the last prompt is the one being asked.
    pending: list[Prompt]
    phase: Phase
    # 0 during the opening, and BONUS_ROUND at the last.
    round: int
    first_player: int
    # In this round, or in the opening.
    turns_begun: int

    # Cubes are kept sorted, so that their order is no hidden state.
    round_spaces: list[Cubes]
    action_space: Cubes
    tower: Cubes
    tower_chance: Chance

    fields: tuple[Field, ...]
    # Masks: the land still open to fields, and the first cells of fields with no warehouse.
    free: int
    empty_fields: int
    # Medium and large shapes only, since small ones never run out.
    field_supply: dict[str, int]
    plant_supply: dict[str, int]
    slots: list[tuple[TileName, ...]]
    typhoons: tuple[int, ...]
    # In the order of turning up. The last stays in the box.
    hidden_typhoons: tuple[int, ...]

    def clone(self) -> Self:
        twin = self._sharing_players_and_cubes()
        twin.seats = [player.clone() for player in self.seats]
        twin.round_spaces = self.round_spaces.copy()
        twin.tower_chance = self.tower_chance.clone()
        return twin

    def trial(self, seat: int) -> Self:
        """A quicker copy, good for one seat's action. Rivals, and so their scores, are shared."""
        twin = self._sharing_players_and_cubes()
        twin.seats = self.seats.copy()
        twin.seats[seat] = self.seats[seat].clone()
        return twin

    def _sharing_players_and_cubes(self) -> Self:
        twin = self._bare_clone()
        twin.components = self.components
        twin.landscape = self.landscape
        twin.pending = self.pending.copy()
        twin.phase = self.phase
        twin.round = self.round
        twin.first_player = self.first_player
        twin.turns_begun = self.turns_begun
        twin.round_spaces = self.round_spaces
        twin.action_space = self.action_space
        twin.tower = self.tower
        twin.tower_chance = self.tower_chance
        twin.fields = self.fields
        twin.free = self.free
        twin.empty_fields = self.empty_fields
        twin.field_supply = self.field_supply.copy()
        twin.plant_supply = self.plant_supply.copy()
        twin.slots = self.slots.copy()
        twin.typhoons = self.typhoons
        twin.hidden_typhoons = self.hidden_typhoons
        return twin

    @property
    def season(self) -> int:
        return _SEASON_OF_ROUND[self.round]

    @property
    def typhoon_strength(self) -> int:
        return self.components.base_strength + sum(self.typhoons)

    def seats_in_order(self) -> list[int]:
        return [(self.first_player + step) % self.players for step in range(self.players)]

    def storage(self, player: Player) -> int:
        return self.components.printed_storage + 2 * player.storage_tiles

    def all_posts(self) -> int:
        posts = 0
        for player in self.seats:
            posts |= player.posts
        return posts

    def ship_spots(self) -> list[int]:
        spots: list[int] = []
        for player in self.seats:
            spots += player.ships.values()
        return spots

    def finished_islands(self) -> list[int]:
        return list(_finished_islands(self.landscape, self.free))

    def resume(self, kind: PromptKind, prompt: Prompt, spent: int) -> None:
        """Go on with the prompt's action, if it has AP left or may yet buy some."""
        ap = prompt.ap - spent
        if ap or prompt.boost_left:
            self.pending.append(Prompt(kind, prompt.seat, ap, boost_left=prompt.boost_left))


@lru_cache(maxsize=64)
def _finished_islands(landscape: Landscape, free: int) -> tuple[int, ...]:
    return tuple([number for number, land in enumerate(landscape.islands) if not land & free])
