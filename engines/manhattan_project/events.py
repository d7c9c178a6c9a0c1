"""What the rules report, besides the moves themselves."""

from typing import Literal

from msgspec import UNSET, UnsetType

from engines.manhattan_project.components import Goods
from engines.manhattan_project.names import name_of, names_of
from engines.records import Event, TurnBegan

Ending = Literal["goal", "round-cap", "goal-unreachable"]


class Paid(Event, frozen=True):
    seat: int
    goods: Goods

    def text(self) -> str:
        return f"Seat {self.seat} spends {self.goods.text()}."


class Gained(Event, frozen=True):
    """What really arrived, after the tracks' limits. Workers arrive by a `recruit` move."""

    seat: int
    goods: Goods

    def text(self) -> str:
        return f"Seat {self.seat} gains {self.goods.text()}."


class ShotDown(Event, frozen=True):
    seat: int
    goods: Goods

    def text(self) -> str:
        return f"Seat {self.seat} loses {self.goods.text()}."


class DamageChanged(Event, frozen=True):
    seat: int
    building: str
    damage: int

    def text(self) -> str:
        state = f"now has {self.damage} damage" if self.damage else "works again"
        return f"Seat {self.seat}'s {name_of(self.building)} {state}."


class BribesChanged(Event, frozen=True):
    bribes: int

    def text(self) -> str:
        return f"The bribe pile now holds ${self.bribes}."


class WorkersReturned(Event, frozen=True):
    """How many went home: permanent workers by seat, and contractors to the general supply."""

    permanent: tuple[int, ...]
    contractors: int

    def text(self) -> str:
        homes = [f"{count} to seat {seat}" for seat, count in enumerate(self.permanent) if count]
        if self.contractors:
            homes.append(f"{self.contractors} to the general supply")
        return f"Workers return: {', '.join(homes) or 'none'}."


class MarketDealt(Event, frozen=True):
    """The cards that have just entered the market, cheapest first."""

    buildings: tuple[str, ...]

    def text(self) -> str:
        return f"New in the market: {names_of(self.buildings)}."


class RowDealt(Event, frozen=True):
    """The designs for the next draft. With none, designing is over for good."""

    bombs: tuple[str, ...]

    def text(self) -> str:
        if not self.bombs:
            return "Too few designs remain for another draft."
        return f"The next draft will offer {names_of(self.bombs)}."


class PacketReceived(Event, frozen=True):
    """The designs to choose from. `bombs` is null unless you are that seat."""

    seat: int
    bombs: tuple[str, ...] | None

    def text(self) -> str:
        return f"Seat {self.seat} looks at {names_of(self.bombs or ()) or 'the designs'}."


class LastDesignKept(Event, frozen=True):
    """The designer's second card. `bomb` is null unless you are that seat."""

    seat: int
    bomb: str | None

    def text(self) -> str:
        named = f", {name_of(self.bomb)}" if self.bomb else ""
        return f"Seat {self.seat} also gets the last design{named}."


class CounterTaken(Event, frozen=True):
    seat: int
    points: int

    def text(self) -> str:
        return f"Seat {self.seat} takes the test counter worth {self.points}."


class ScoreChanged(Event, frozen=True):
    seat: int
    score: int

    def text(self) -> str:
        return f"Seat {self.seat} now has {self.score} points."


class DealEnded(Event, frozen=True):
    dealer: int
    partner: int

    def text(self) -> str:
        return f"The deal between seat {self.dealer} and seat {self.partner} ends."


class Released(Event, frozen=True):
    """A promised strike has become impossible, so it is no longer owed."""

    seat: int
    target: int

    def text(self) -> str:
        return f"Seat {self.seat} cannot strike seat {self.target}, and is released from doing so."


class GameEnded(Event, frozen=True):
    """A stall brings the last round forward, so its `reason` is "round-cap"."""

    reason: Ending
    stalled: bool | UnsetType = UNSET

    def text(self) -> str:
        if self.stalled:
            return "The game is over: it has stalled, and nobody wins."
        causes = {
            "goal": "the goal is reached",
            "round-cap": "the last round is played",
            "goal-unreachable": "nobody can reach the goal any more",
        }
        return f"The game is over: {causes[self.reason]}."


EVENT_TYPES = (
    TurnBegan,
    Paid,
    Gained,
    ShotDown,
    DamageChanged,
    BribesChanged,
    WorkersReturned,
    MarketDealt,
    RowDealt,
    PacketReceived,
    LastDesignKept,
    CounterTaken,
    ScoreChanged,
    DealEnded,
    Released,
    GameEnded,
)
