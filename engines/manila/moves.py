"""Manila's moves. A big choice is a chain of small ones, each of which can be completed."""

from engines.manila.names import (
    Action,
    Cell,
    Course,
    Payment,
    Ship,
    Side,
    TileName,
    goods_text,
    spoken,
)
from engines.records import Move, counted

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
        return f"starts at the anchor {self.anchor}, beside the {self.plant}"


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
        return f"boosts with {' and '.join(paid)}" if paid else "does not boost"


class Stop(Move, frozen=True):
    """Give up the AP and the boost that are left, or keep the free plant for later."""

    def text(self) -> str:
        return "does no more"


class SetCourse(Move, frozen=True):
    """A straight line, or from the frame to one of the frame's sides."""

    ship: Ship
    course: Course

    def text(self) -> str:
        return f"heads {_SHIPS[self.ship]} for the {spoken(self.course)}"


class SailTo(Move, frozen=True):
    cell: Cell

    def text(self) -> str:
        return f"sails to {self.cell}"


class ChooseIsland(Move, frozen=True):
    island: int

    def text(self) -> str:
        return f"will place a field on island {self.island}"


class ChooseShape(Move, frozen=True):
    shape: str

    def text(self) -> str:
        return f"takes the field shape {self.shape}"


class ChooseOrientation(Move, frozen=True):
    """The shape as it will lie, north row first, with "#" for its cells."""

    rows: tuple[str, ...]

    def text(self) -> str:
        return f"lays it as {'/'.join(self.rows)}"


class PlaceField(Move, frozen=True):
    cells: tuple[Cell, ...]

    @property
    def first_cell(self) -> Cell:
        """Once the shape and its orientation are chosen, this settles the rest."""
        return self.cells[0]

    def text(self) -> str:
        return f"places a field of {counted(len(self.cells), 'cell')} at {self.cells[0]}"


class ChooseColumn(Move, frozen=True):
    plant: str

    def text(self) -> str:
        return f"takes a warehouse from the {self.plant} column"


class BuildWarehouse(Move, frozen=True):
    """`cell` is the first of a field's cells."""

    cell: Cell

    def text(self) -> str:
        return f"builds it on the field at {self.cell}"


class SellFish(Move, frozen=True):
    count: int

    def text(self) -> str:
        return f"sells {self.count} fish"


class MovePlants(Move, frozen=True):
    """One or two plants go from holding to their columns."""

    plants: tuple[str, ...]
    pay: Payment

    def text(self) -> str:
        return f"pays a {self.pay} to move {' and '.join(self.plants)} to the warehouses"


class ActivateStorage(Move, frozen=True):
    pay: Payment

    def text(self) -> str:
        return f"pays a {self.pay} to activate a storage tile"


class Advance(Move, frozen=True):
    def text(self) -> str:
        return "takes a step on the Manila track"


class TakeTile(Move, frozen=True):
    tile: TileName

    def text(self) -> str:
        return f'takes the Manila tile "{spoken(self.tile)}"'


class CopyTile(Move, frozen=True):
    """Resolve a tile, which stays on the Manila board."""

    tile: TileName

    def text(self) -> str:
        return f'resolves the Manila tile "{spoken(self.tile)}"'


class ChooseSide(Move, frozen=True):
    side: Side

    def text(self) -> str:
        return f"brings the black ship to the {spoken(self.side)}"


class LaunchBlackShip(Move, frozen=True):
    cell: Cell

    def text(self) -> str:
        return f"launches it at {self.cell}"


class ChooseLanding(Move, frozen=True):
    island: int

    def text(self) -> str:
        return f"will land on island {self.island}"


class Land(Move, frozen=True):
    """Go straight to an anchor, however far away it is."""

    ship: Ship
    anchor: Cell

    def text(self) -> str:
        return f"moves {_SHIPS[self.ship]} to the anchor {self.anchor}"


class TakeFreePlant(Move, frozen=True):
    plant: str

    def text(self) -> str:
        return f"takes {self.plant} as the free plant"


class LosePost(Move, frozen=True):
    cell: Cell

    def text(self) -> str:
        return f"loses the trading post at {self.cell}"


STOP = Stop()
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
