"""A game as numbers, for learning: fixed action ids, and observations of a fixed shape.

It imports numpy, so nothing that every bot loads may import it.
"""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import count, product
from math import prod
from operator import attrgetter
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from engines.contract import IllegalMove, SetupError, ViewT
from engines.records import Move, Record

T = TypeVar("T")
Observation = NDArray[np.float32]
# For each seat, how far on from the viewer it sits.
Sides = tuple[int, ...]
# A function that writes part of an observation, and then all that it is given after `out`.
Layer = tuple[Any, ...]
# Exports store an observation in 16 bits a number.
HIGHEST = 2**15 - 1
_PILES_KEPT = 256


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
        sides, values = self._sides(view), np.zeros(self.size, np.float32)
        for fill, *given in self._layers(view, sides):
            fill(values.data, *given)
        return self._finished(values, view, sides)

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

    def _add_kinds(self, name: str, kinds: Sequence[type[Record]], high: int = 1) -> Any:
        """A slice labelled by these records' tags, whose positions are looked up by class."""
        tags = [kind.__struct_config__.tag for kind in kinds]
        return dict(zip(kinds, self._add_slice(name, tags, high=high).values(), strict=True))

    def _look_up(self, view: ViewT, move: Move) -> int:
        read, seat_fields, ids = self._kinds[type(move)]
        if not seat_fields:
            return self._met.setdefault(move, ids[read(move)])
        sides = self._sides(view)
        turned = {name: sides[getattr(move, name)] for name in seat_fields}
        return ids[read(replace(move, **turned))]

    def _sides(self, view: ViewT) -> Sides:
        if view.seat is None:
            raise SetupError("An observation is from a seat's side. This is a spectator's view.")
        return _sides_from(view.seat, self._players(view))

    def _finished(self, values: Observation, view: ViewT, sides: Sides) -> Observation:
        # One number at a time, its memory is much faster than the array, and 1.0 than 1.
        self._fill(values.data, view, sides)
        rest = values[self._within_bounds :] if self._within_bounds else values
        np.minimum(rest, self._high_of_rest, out=rest)
        return values

    @cached_property
    def _high_of_rest(self) -> Observation:
        return self.high[self._within_bounds :]

    def _layers(self, view: ViewT, sides: Sides) -> list[Layer]:
        """Optional, for speed: what is written before `_fill`, the least changeable first.

        An `Observer` keeps a layer's numbers until it, or one before it, is given something else.
        """
        return []

    @abstractmethod
    def _players(self, view: ViewT) -> int: ...

    @abstractmethod
    def _fill(self, out: Any, view: ViewT, sides: Sides) -> None:
        """Write any seat's view, also once the game is over. `sides[view.seat]` is 0."""


class Observer:
    """Observes one game's views in turn, reusing what they share. Change none that it has seen."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._blank = np.zeros(encoding.size, np.float32)
        # Each layer of the last view, and the array with all up to that one written.
        self._kept: list[tuple[Layer, Observation]] = []

    def observe(self, view: Any) -> Observation:
        encoding, kept, values = self._encoding, self._kept, self._blank
        sides = encoding._sides(view)
        for depth, layer in enumerate(encoding._layers(view, sides)):
            if depth == len(kept) or layer != kept[depth][0]:
                values = values.copy()
                layer[0](values.data, *layer[1:])
                kept[depth:] = [(layer, values)]
            values = kept[depth][1]
        return encoding._finished(values.copy(), view, sides)


def after_seat(by_seat: list[T], seat: int | None) -> list[T]:
    """The rivals' entries, from side 1 on."""
    assert seat is not None
    return by_seat[seat + 1 :] + by_seat[:seat]


def rows(positions: dict[T, dict[Any, int]]) -> dict[T, slice]:
    """Of a slice with two axes: where each whole row is, to be written at one go."""
    return {
        label: slice(min(row.values()), max(row.values()) + 1) for label, row in positions.items()
    }


def counter(labels: Iterable[Any]) -> Callable[[tuple[Any, ...]], Sequence[float]]:
    """What makes a row of how often each label is in a pile. It remembers the latest piles."""
    places = _positions([tuple(dict.fromkeys(labels))], count())
    blank = array("f", [0.0] * len(places))

    @lru_cache(_PILES_KEPT)
    def counts(pile: tuple[Any, ...]) -> Sequence[float]:
        row = blank[:]
        for label in pile:
            row[places[label]] += 1.0
        return row

    return counts


@cache
def _sides_from(viewer: int, players: int) -> Sides:
    return tuple((seat - viewer) % players for seat in range(players))


def _no_fields(move: Move) -> tuple[()]:
    return ()


def _positions(axes: Sequence[Sequence[Any]], free: Iterator[int]) -> Any:
    if not axes:
        return next(free)
    return {label: _positions(axes[1:], free) for label in axes[0]}
