"""The shape of components.toml, and the checks that catch a slip in retyping it."""

from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, structs

from engines.components import Component, check_unique

COMPONENTS_PATH = Path(__file__).with_name("components.toml")
PLAYER_COUNTS = range(2, 6)

Count = Annotated[int, Meta(ge=0)]
CrewSize = Annotated[int, Meta(ge=0, le=8)]
Kind = Literal["laborer", "engineer", "scientist"]
Need = Literal["engineer", "scientist", "engineer_or_scientist", "any"]
Crew = Annotated[tuple[Need, ...], Meta(min_length=1, max_length=3)]
Action = Literal["produce", "construction", "air_strike", "repair", "design_bomb", "espionage"]

KINDS: tuple[Kind, ...] = ("laborer", "engineer", "scientist")
# The fields of `Goods` that count workers.
WORKER_GOODS: dict[str, Kind] = {f"{kind}s": kind for kind in KINDS}
FUELS = ("uranium", "plutonium")
PAYABLE = ("money", "yellowcake", *FUELS)
# The site of the workers that stood on a tested bomb.
TEST_COUNTER = "test-counter"
_SINGULAR = {"fighters": "fighter", "bombers": "bomber", "spies": "spy", **WORKER_GOODS}


class Goods(Component, frozen=True, omit_defaults=True, cache_hash=True):
    """Things paid or gained together. What is left out is zero."""

    money: Count = 0
    yellowcake: Count = 0
    uranium: Count = 0
    plutonium: Count = 0
    fighters: Count = 0
    bombers: Count = 0
    spies: Count = 0
    laborers: Count = 0
    engineers: Count = 0
    scientists: Count = 0

    def text(self) -> str:
        parts = [
            f"${n}" if name == "money" else f"{n} {_SINGULAR.get(name, name) if n == 1 else name}"
            for name, n in amounts(self)
        ]
        return " and ".join(parts) or "nothing"


@cache
def amounts(goods: Goods) -> tuple[tuple[str, int], ...]:
    """The name and amount of everything that is not zero."""
    return tuple((name, amount) for name, amount in structs.asdict(goods).items() if amount)


class Workplace(Component, frozen=True, kw_only=True):
    """A space or a building. `costs` and `outputs` are alternatives: pay one, take one."""

    id: str
    workers: Crew
    costs: tuple[Goods, ...] = ()
    outputs: tuple[Goods, ...] = ()

    def __post_init__(self) -> None:
        if any(name not in PAYABLE for cost in self.costs for name, _ in amounts(cost)):
            raise ValueError(f"{self.id} can cost only {', '.join(PAYABLE)}")
        for output in self.outputs:
            if sum(name in WORKER_GOODS for name, _ in amounts(output)) > 1:
                raise ValueError(f"an output of {self.id} gives more than one kind of worker")
        if any(len(set(sides)) < len(sides) for sides in (self.costs, self.outputs)):
            raise ValueError(f"{self.id} lists the same cost or output twice")


class Space(Workplace, frozen=True, kw_only=True):
    action: Action
    rivals_gain: Goods | None = None
    # What the bank adds to the bribe pile.
    bribe: Count = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if bool(self.outputs) != (self.action in ("produce", "espionage")):
            raise ValueError(
                f"{self.id}: produce and espionage spaces, and no others, have outputs"
            )
        if self.rivals_gain and any(name in WORKER_GOODS for name, _ in amounts(self.rivals_gain)):
            raise ValueError(f"{self.id} cannot give workers to rivals")
        # A player can then always place a worker, and keep a promise to strike.
        open_to_all = self.workers == ("any",) and not self.costs
        if self.action in ("construction", "air_strike") and not open_to_all:
            raise ValueError(f"{self.id} must take any one worker, at no cost")


class Building(Workplace, frozen=True, kw_only=True):
    kind: Literal["factory", "mine", "university", "enrichment", "reactor"]
    starting: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.outputs:
            raise ValueError(f"{self.id} has no output")


class Bomb(Component, frozen=True):
    id: str
    scientists: CrewSize
    engineers: CrewSize
    fuel: Literal["uranium", "plutonium"]
    fuel_needed: Count
    points: Count
    load_cost: Count
    # What a plutonium bomb scores once its owner has made an implosion test.
    tested_points: Count | None = None

    def __post_init__(self) -> None:
        if (self.fuel == "plutonium") != (self.tested_points is not None):
            raise ValueError(f"{self.id}: plutonium bombs, and no others, have tested_points")
        if not self.scientists + self.engineers:
            raise ValueError(f"{self.id} needs at least one worker")

    def worth(self, tested: bool) -> int:
        return self.tested_points if tested and self.tested_points is not None else self.points


class MarketSlot(Component, frozen=True):
    price: Count
    free_for_engineer: bool = False
    takes_bribes: bool = False
    bribe: Count = 0


class Table(Component, frozen=True):
    """What depends on the number of players."""

    players: int
    goal: Annotated[int, Meta(ge=1)]
    test_counters: tuple[Count, ...]

    def __post_init__(self) -> None:
        if len(self.test_counters) != self.players:
            raise ValueError(f"{self.players} players need {self.players} test_counters")


class StartingBonus(Component, frozen=True):
    money: Count
    specialist: bool = False


class Components(Component, frozen=True):
    version: int
    workers_per_kind: Count
    contractors_per_kind: Count
    starting_goods: Goods
    track_limits: Goods
    loaded_points: Count
    repair_prices: tuple[Count, ...]
    tables: tuple[Table, ...]
    starting_bonuses: tuple[StartingBonus, ...]
    market: tuple[MarketSlot, ...]
    spaces: tuple[Space, ...]
    buildings: tuple[Building, ...]
    bombs: tuple[Bomb, ...]

    def __post_init__(self) -> None:
        self._check_cards()
        self._check_players()

    def _check_cards(self) -> None:
        ids = [part.id for parts in (self.spaces, self.buildings, self.bombs) for part in parts]
        check_unique("The list of ids", [TEST_COUNTER, *ids])
        if sum(space.action == "construction" for space in self.spaces) != 1:
            raise ValueError("there must be exactly one construction space")
        if sum(building.starting for building in self.buildings) > len(self.market):
            raise ValueError("there are more starting buildings than market slots")
        if len(self.bombs) <= PLAYER_COUNTS[-1]:
            raise ValueError(f"the first row of bombs needs {PLAYER_COUNTS[-1] + 1} cards")
        for bomb in self.bombs:
            limit = getattr(self.track_limits, bomb.fuel)
            if 0 < limit < bomb.fuel_needed:
                raise ValueError(f"{bomb.id} needs more {bomb.fuel} than the {limit} a track holds")

    def _check_players(self) -> None:
        if [table.players for table in self.tables] != list(PLAYER_COUNTS):
            raise ValueError("tables must list 2, 3, 4 and 5 players, in that order")
        if len(self.starting_bonuses) != PLAYER_COUNTS[-1]:
            raise ValueError(f"there must be {PLAYER_COUNTS[-1]} starting_bonuses")
        start, limit = self.starting_goods, self.workers_per_kind
        if not 0 < start.laborers <= limit or start.engineers or start.scientists:
            raise ValueError(f"starting_goods must hold 1 to {limit} laborers and no other workers")

    def table(self, players: int) -> Table:
        return self.tables[PLAYER_COUNTS.index(players)]
