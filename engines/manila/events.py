"""What happens in Manila besides the moves. Every event is public."""

from typing import Literal

from engines.manila.labels import ACTION_TITLES, cell_label, island_label, tile_label
from engines.manila.names import Action, Cell, TileName, goods_text
from engines.records import Event, counted

Goods = Literal["coin", "fish", "sandbag"]
Reason = Literal[
    "field",
    "finished_island",
    "past_track_end",
    "typhoon",
    "warehouses",
    "tile",
    "islands",
    "track",
    "coins",
    "plant_sets",
]
_REASONS: dict[Reason, str] = {
    "field": "the field",
    "finished_island": "the finished island",
    "past_track_end": "a step past the end of the track",
    "typhoon": "repelling the typhoon",
    "warehouses": "the plants in the columns",
    "islands": "the number of islands with a post",
    "track": "progress on the Manila track",
    "coins": "coins left over",
    "plant_sets": "sets of five plants",
}


class CubesThrown(Event, frozen=True):
    """A round begins. Cubes are named for their actions; `passed_on` joined the next space."""

    round: int
    action_space: tuple[Action, ...]
    passed_on: tuple[Action, ...]
    rethrows: int
    ap: int

    def text(self) -> str:
        titles = [title for action, title in ACTION_TITLES.items() if action in self.action_space]
        return f"Round {self.round}: the tower offers {', '.join(titles)}, at {self.ap} AP."


class BonusRoundBegan(Event, frozen=True):
    def text(self) -> str:
        return "Bonus round: any action, at 1 AP."


class ActionBegan(Event, frozen=True):
    """`ap` includes every bonus, and the boost paid so far."""

    seat: int
    action: Action
    ap: int

    def text(self) -> str:
        return f"Seat {self.seat} has {self.ap} AP for the {ACTION_TITLES[self.action]} action."


class Gained(Event, frozen=True):
    seat: int
    goods: Goods
    count: int

    def text(self) -> str:
        return f"Seat {self.seat} gains {goods_text(self.count, self.goods)}."


class PlantGained(Event, frozen=True):
    seat: int
    plant: str
    to: Literal["holding", "column"]

    def text(self) -> str:
        where = "in holding" if self.to == "holding" else "in its column"
        return f"Seat {self.seat} puts {self.plant} {where}."


class PostBuilt(Event, frozen=True):
    seat: int
    cell: Cell
    island: int

    def text(self) -> str:
        where = f"on {island_label(self.island)}, at {cell_label(self.cell)}"
        return f"Seat {self.seat} builds a trading post {where}."


class IslandFinished(Event, frozen=True):
    seat: int
    island: int

    def text(self) -> str:
        return f"Seat {self.seat} finishes {island_label(self.island)}."


class Scored(Event, frozen=True, omit_defaults=True):
    """A seat's score is the sum of these. `tile` comes with the reason "tile"."""

    seat: int
    points: int
    reason: Reason
    tile: TileName | None = None

    def text(self) -> str:
        why = f"the tile {tile_label(self.tile)}" if self.tile else _REASONS[self.reason]
        return f"Seat {self.seat} scores {counted(self.points, 'point')} for {why}."


class TyphoonStruck(Event, frozen=True):
    season: int
    strength: int

    def text(self) -> str:
        return f"Season {self.season} ends with a typhoon of strength {self.strength}."


class TyphoonRepelled(Event, frozen=True):
    seat: int
    sandbags_lost: int

    def text(self) -> str:
        lost = f", losing {counted(self.sandbags_lost, 'sandbag')}" if self.sandbags_lost else ""
        return f"Seat {self.seat} repels the typhoon{lost}."


class ShoreFlooded(Event, frozen=True):
    seat: int
    sandbags_short: int

    def text(self) -> str:
        return f"Seat {self.seat} is flooded, {counted(self.sandbags_short, 'sandbag')} short."


class SeasonBegan(Event, frozen=True):
    """The `discarded` Manila tiles left the first slot, and the other slots moved up."""

    season: int
    typhoon_tile: int
    strength: int
    discarded: tuple[TileName, ...]

    def text(self) -> str:
        return (
            f"Season {self.season} begins: a typhoon tile of {self.typhoon_tile} brings the "
            f"strength to {self.strength}, and the Manila tiles move up a slot."
        )


EVENT_TYPES = (
    CubesThrown,
    BonusRoundBegan,
    ActionBegan,
    Gained,
    PlantGained,
    PostBuilt,
    IslandFinished,
    Scored,
    TyphoonStruck,
    TyphoonRepelled,
    ShoreFlooded,
    SeasonBegan,
)
