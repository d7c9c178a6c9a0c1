"""The typed records that every game shares: moves, events and outcomes."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar, Final, Generic, NamedTuple, TypeVar

from msgspec import Struct


def _snake_case(class_name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", class_name).lower()


class Record(Struct, frozen=True, tag=_snake_case, tag_field="type"):
    """Travels as a JSON object whose `type` is the class's name in snake case."""

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class Move(Record, frozen=True):
    # Of a secret move, rivals and spectators learn only that the seat chose something.
    secret: ClassVar[bool] = False

    def text(self) -> str:
        """What follows the seat's name in a line of narration: "builds bomb U11"."""
        raise NotImplementedError

    def text_of(self, seat: int) -> str:
        """The same, once it is known who makes it: for that seat, "seat 2's" is "its own"."""
        return self.text().replace(f"seat {seat}'s", "its own")


class Event(Record, frozen=True):
    def text(self) -> str:
        """A sentence. It calls a player "seat 2", which a viewer swaps for the bot's name."""
        raise NotImplementedError


MoveT = TypeVar("MoveT", bound=Move)


class Played(Event, Generic[MoveT], frozen=True):
    """A seat made a move, or the engine made its only move for it."""

    seat: int
    move: MoveT

    def text(self) -> str:
        return f"Seat {self.seat} {self.move.text_of(self.seat)}."


class PlayedInSecret(Event, frozen=True):
    """Another seat made a move that you may not see."""

    seat: int

    def text(self) -> str:
        return f"Seat {self.seat} chooses in secret."


class TurnBegan(Event, frozen=True):
    seat: int
    round: int

    def text(self) -> str:
        return f"Round {self.round}: seat {self.seat} is on turn."


class Secret(NamedTuple):
    """An event for one seat's eyes, and what everyone else is told in its place."""

    seat: int
    event: Event
    public: Event | None


class Outcome(Struct, frozen=True):
    """By seat: `places` (1 is best, ties share) and `scores`; and why the game ended."""

    places: list[int]
    scores: list[int]
    reason: str


# Reasons are lower case and hyphenated. These two mean the same in every game.
UNFINISHED: Final = "unfinished"
ROUND_CAP: Final = "round-cap"


def counted(count: int, thing: str) -> str:
    """For a line of text: "1 card", "2 cards"."""
    return f"{count} {thing}" if count == 1 else f"{count} {thing}s"


def places_by(merits: Sequence[Any]) -> list[int]:
    """Places from anything comparable, higher being better: 9, 7, 7, 3 give 1, 2, 2, 4."""
    return [1 + sum(other > merit for other in merits) for merit in merits]
