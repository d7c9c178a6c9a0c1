"""Manila's moves. A big choice is a chain of small ones, each of which can be completed."""

from engines.manila.labels import (
    cell_label,
    course_label,
    island_label,
    lie_label,
    shape_label,
    tile_label,
)
from engines.manila.names import (
    SIDES,
    Action,
    Cell,
    Course,
    Payment,
    Ship,
    Side,
    TileName,
    goods_text,
)
from engines.records import Move

_DOING: dict[Action, str] = {
    "sail": "sail",
    "field": "place fields",
    "warehouse": "build warehouses",
    "sandbags": "store sandbags",
    "fish": "catch fish",
    "trade": "trade",
    "manila": "visit Manila",
}
_SHIPS: dict[Ship, str] = {"own": "the ship", "black": "the black ship"}


class ChooseStart(Move, frozen=True):
    """The ship goes on `anchor`, a post beside it, and a one-cell field on the plant."""

    anchor: Cell
    field: Cell
    plant: str

    def text(self) -> str:
        return (
            f"starts at {cell_label(self.anchor)}, by the {self.plant} on {cell_label(self.field)}"
        )


class ChooseAction(Move, frozen=True):
    action: Action

    def text(self) -> str:
        return f"chooses to {_DOING[self.action]}"


class Boost(Move, frozen=True):
    """One more AP for each coin or fish paid."""

    coins: int
    fish: int

    @property
    def ap(self) -> int:
        return self.coins + self.fish

    def text(self) -> str:
        paid = [
            goods_text(n, goods) for n, goods in ((self.coins, "coin"), (self.fish, "fish")) if n
        ]
        return f"pays {' and '.join(paid)} for {self.ap} more AP" if paid else "pays for no more AP"


class Stop(Move, frozen=True):
    """Give up the AP and the boost that are left, or keep the free plant for later."""

    def text(self) -> str:
        return "does no more"


class SetCourse(Move, frozen=True):
    """A straight line, or from the frame to one of the frame's sides."""

    ship: Ship
    course: Course

    def text(self) -> str:
        toward = "for the " if self.course in SIDES else ""
        return f"steers {_SHIPS[self.ship]} {toward}{course_label(self.course)}"


class SailTo(Move, frozen=True):
    cell: Cell

    def text(self) -> str:
        return f"sails to {cell_label(self.cell)}"


class ChooseIsland(Move, frozen=True):
    island: int

    def text(self) -> str:
        return f"will place a field on {island_label(self.island)}"


class ChooseShape(Move, frozen=True):
    shape: str

    def text(self) -> str:
        return f"takes the {shape_label(self.shape)} field"


class ChooseOrientation(Move, frozen=True):
    """The shape as it will lie, north row first, with "#" for its cells."""

    rows: tuple[str, ...]

    def text(self) -> str:
        return f"holds it {lie_label(self.rows)}"


class PlaceField(Move, frozen=True):
    cells: tuple[Cell, ...]

    @property
    def first_cell(self) -> Cell:
        """Once the shape and its orientation are chosen, this settles the rest."""
        return self.cells[0]

    def text(self) -> str:
        return f"lays the field on {', '.join(map(cell_label, self.cells))}"


class ChooseColumn(Move, frozen=True):
    plant: str

    def text(self) -> str:
        return f"takes a {self.plant} warehouse"


class BuildWarehouse(Move, frozen=True):
    """`cell` is the first of a field's cells."""

    cell: Cell

    def text(self) -> str:
        return f"builds it on the field at {cell_label(self.cell)}"


class SellFish(Move, frozen=True):
    count: int

    def text(self) -> str:
        return f"sells {self.count} fish"


class MovePlants(Move, frozen=True):
    """One or two plants go from holding to their columns."""

    plants: tuple[str, ...]
    pay: Payment

    def text(self) -> str:
        first, *others = self.plants
        if others and others != [first]:
            return f"pays a {self.pay} to put {' and '.join(self.plants)} in their columns"
        return f"pays a {self.pay} to put {len(self.plants)} {first} in its column"


class ActivateStorage(Move, frozen=True):
    pay: Payment

    def text(self) -> str:
        return f"pays a {self.pay} for 2 more storage spaces"


class Advance(Move, frozen=True):
    def text(self) -> str:
        return "takes a step on the Manila track"


class TakeTile(Move, frozen=True):
    tile: TileName

    def text(self) -> str:
        return f"takes the tile {tile_label(self.tile)}"


class CopyTile(Move, frozen=True):
    """Resolve a tile, which stays on the Manila board."""

    tile: TileName

    def text(self) -> str:
        return f"copies the tile {tile_label(self.tile)}"


class ChooseSide(Move, frozen=True):
    side: Side

    def text(self) -> str:
        return f"brings the black ship to the {course_label(self.side)}"


class LaunchBlackShip(Move, frozen=True):
    cell: Cell

    def text(self) -> str:
        return f"launches it at {cell_label(self.cell)}"


class ChooseLanding(Move, frozen=True):
    island: int

    def text(self) -> str:
        return f"will land on {island_label(self.island)}"


class Land(Move, frozen=True):
    """Go straight to an anchor, however far away it is."""

    ship: Ship
    anchor: Cell

    def text(self) -> str:
        return f"moves {_SHIPS[self.ship]} to the anchor at {cell_label(self.anchor)}"


class TakeFreePlant(Move, frozen=True):
    plant: str

    def text(self) -> str:
        return f"takes {self.plant} as the free plant"


class LosePost(Move, frozen=True):
    cell: Cell

    def text(self) -> str:
        return f"gives up the trading post at {cell_label(self.cell)}"


STOP = Stop()
NO_BOOST = Boost(0, 0)
ADVANCE = Advance()

MOVE_TYPES = (
    ChooseStart,
    ChooseAction,
    Boost,
    Stop,
    SetCourse,
    SailTo,
    ChooseIsland,
    ChooseShape,
    ChooseOrientation,
    PlaceField,
    ChooseColumn,
    BuildWarehouse,
    SellFish,
    MovePlants,
    ActivateStorage,
    Advance,
    TakeTile,
    CopyTile,
    ChooseSide,
    LaunchBlackShip,
    ChooseLanding,
    Land,
    TakeFreePlant,
    LosePost,
)
