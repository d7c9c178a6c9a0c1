"""A game as numbers, for learning: fixed action ids, and observations of a fixed shape.

It imports numpy, so nothing that every bot loads may import it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count, product
from math import prod
from operator import attrgetter
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from engines.contract import IllegalMove, SetupError, ViewT
from engines.records import Move

T = TypeVar("T")
Observation = NDArray[np.float32]
# Exports store an observation in 16 bits a number.
HIGHEST = 2**15 - 1


class Seats(tuple[int, ...]):
    """The values of a move's field that names a seat. Ids count them on from the seat to act."""


class Slice(msgspec.Struct, frozen=True):
    """A named part of an observation. `axes` has a label for each index of each dimension."""

    start: int
    stop: int
    shape: tuple[int, ...]
    high: int
    axes: tuple[tuple[Any, ...], ...]


class _Kind(NamedTuple):
    """The ids of one type of move, by what `read` takes from a move."""

    read: Callable[[Any], Any]
    seat_fields: tuple[str, ...]
    ids: dict[Any, int]


class Encoding(ABC, Generic[ViewT]):
    """A game's `__init__` declares its actions and slices, and `_fill` writes a view into them.

    They are the same for every player count, option and version of the rules.
    """

    # Raised by any change to an id or to an observation, since trained networks depend on both.
    version: ClassVar[int]

    def __init__(self) -> None:
        self.action_count = 0
        self.size = 0
        self.slices: dict[str, Slice] = {}
        # How many numbers, from the first, never pass their `high`, and need no time spent on it.
        self._within_bounds = 0
        self._kinds: dict[type[Move], _Kind] = {}
        # The ids of moves seen so far, but for those that name a seat.
        self._met: dict[Move, int] = {}
        self._declared: list[tuple[type[Move], dict[str, Sequence[Any]]]] = []

    def observe(self, view: ViewT) -> Observation:
        """A new flat array of whole numbers, each from 0 to its `high`, where larger ones stop."""
        return Observer(self).observe(view)

    def action_ids(self, view: ViewT, moves: Sequence[Move]) -> list[int]:
        """The id of each of the view's legal moves, in their order."""
        try:
            return list(map(self._met.__getitem__, moves))
        except KeyError:
            return [self._look_up(view, move) for move in moves]

    def mask(self, view: ViewT, moves: Sequence[Move]) -> NDArray[np.bool_]:
        mask = np.zeros(self.action_count, np.bool_)
        mask.put(self.action_ids(view, moves), True)
        return mask

    def move(self, view: ViewT, moves: Sequence[Move], action: int) -> Move:
        """The legal move that has this id."""
        ids = self.action_ids(view, moves)
        if action not in ids:
            raise IllegalMove(f"Action {action} is not legal now. The legal ones are {ids}.")
        return moves[ids.index(action)]

    def split(self, observations: NDArray[Any]) -> dict[str, NDArray[Any]]:
        """Each slice in its own shape, of one observation or of a batch."""
        batch = observations.shape[:-1]
        return {
            name: observations[..., part.start : part.stop].reshape(batch + part.shape)
            for name, part in self.slices.items()
        }

    @cached_property
    def high(self) -> Observation:
        high = np.empty(self.size, np.float32)
        for part in self.slices.values():
            high[part.start : part.stop] = part.high
        high.flags.writeable = False
        return high

    @cached_property
    def actions(self) -> list[dict[str, Any]]:
        """By id: the move as JSON, without the fields that follow from the position."""
        return [
            {"type": kind.__struct_config__.tag}
            | {
                name: msgspec.to_builtins(value)
                for name, value in zip(fields, row, strict=True)
                if value is not msgspec.UNSET
            }
            for kind, fields in self._declared
            for row in product(*fields.values())
        ]

    def as_json(self, view: ViewT, moves: Sequence[Move]) -> dict[str, Any]:
        """A decision as the simulator and the exports give it."""
        return {
            "encoding_version": self.version,
            "observation": self.observe(view).astype(np.int16).tolist(),
            "action_ids": self.action_ids(view, moves),
        }

    def describe(self) -> dict[str, Any]:
        """All that a program in another language needs to know, ready for JSON."""
        slices = msgspec.to_builtins(self.slices)
        return {
            "version": self.version,
            "size": self.size,
            "slices": slices,
            "actions": self.actions,
        }

    def _add_actions(self, kind: type[Move], /, **fields: Sequence[Any]) -> None:
        """An id for each combination. Calls for the same type must name the same fields."""
        seat_fields = tuple(name for name, values in fields.items() if isinstance(values, Seats))
        read = attrgetter(*fields) if fields else _no_fields
        ids = self._kinds.setdefault(kind, _Kind(read, seat_fields, {})).ids
        for row in product(*fields.values()):
            ids[row[0] if len(row) == 1 else row] = self.action_count
            self.action_count += 1
        self._declared.append((kind, fields))

    def _add_slice(self, name: str, *axes: Iterable[Any], high: int = 1) -> Any:
        """Gives its positions in the observation, to be looked up by a label of each axis."""
        if name in self.slices or not 0 < high <= HIGHEST:
            raise SetupError(f"The slice {name} needs its own name, and a high of 1 to {HIGHEST}.")
        labels = tuple(tuple(dict.fromkeys(axis)) for axis in axes)
        start, shape = self.size, tuple(map(len, labels))
        self.size += prod(shape)
        self.slices[name] = Slice(start, self.size, shape, high, labels)
        return _positions(labels, count(start))

    def _look_up(self, view: ViewT, move: Move) -> int:
        read, seat_fields, ids = self._kinds[type(move)]
        if not seat_fields:
            return self._met.setdefault(move, ids[read(move)])
        sides = self._sides(view)
        turned = {name: sides[getattr(move, name)] for name in seat_fields}
        return ids[read(replace(move, **turned))]

    def _sides(self, view: ViewT) -> list[int]:
        """For each seat, how far on from the viewer it sits."""
        players, viewer = self._players(view), view.seat or 0
        return [*range(players - viewer, players), *range(players - viewer)]

    def _steady(self, view: ViewT) -> ViewT | None:
        """Optional, for speed: a copy of the view without what most moves change."""
        return None

    def _background(self, steady: Any, sides: list[int]) -> Observation:
        """A new array for `_fill` to go on with. It is reused until `_steady` gives another."""
        return np.zeros(self.size, np.float32)

    @abstractmethod
    def _players(self, view: ViewT) -> int: ...

    @abstractmethod
    def _fill(self, out: Any, view: ViewT, sides: list[int]) -> None:
        """Write any seat's view, also once the game is over. `sides[view.seat]` is 0."""


class Observer:
    """Observes one game's views in turn, reusing what they share. Change none that it has seen."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._high = encoding.high[encoding._within_bounds :]
        self._steady: Any = None

    def observe(self, view: Any) -> Observation:
        if view.seat is None:
            raise SetupError("An observation is from a seat's side. This is a spectator's view.")
        encoding = self._encoding
        steady = encoding._steady(view)
        if steady is None or steady != self._steady:
            self._sides = encoding._sides(view)
            self._background = encoding._background(steady, self._sides)
            self._steady = steady
        values = self._background.copy()
        # One number at a time, its memory is much faster than the array, and 1.0 than 1.
        encoding._fill(values.data, view, self._sides)
        rest = values[encoding._within_bounds :]
        np.minimum(rest, self._high, out=rest)
        return values


def after_seat(by_seat: list[T], seat: int | None) -> list[T]:
    """The rivals' entries, from side 1 on."""
    assert seat is not None
    return by_seat[seat + 1 :] + by_seat[:seat]


def _no_fields(move: Move) -> tuple[()]:
    return ()


def _positions(axes: Sequence[Sequence[Any]], free: Iterator[int]) -> Any:
    if not axes:
        return next(free)
    return {label: _positions(axes[1:], free) for label in axes[0]}
