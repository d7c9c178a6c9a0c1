"""The geometry of the site's charts, in percent of their boxes. Templates turn it into SVG."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor, log10
from typing import NamedTuple

from ladder.ladders.standings import HistoryPoint
from ladder.rating.elo import START


class Tick(NamedTuple):
    label: str
    at: float


@dataclass(frozen=True)
class Axis:
    low: int
    high: int
    step: int

    @classmethod
    def covering(cls, values: Iterable[float], most_steps: int = 5) -> "Axis":
        """From one round number to another, in whole steps."""
        low, *_, high = sorted([*values] * 2)
        rough = max((high - low) / most_steps, 1)
        magnitude = 10 ** floor(log10(rough))
        step = next(magnitude * n for n in (1, 2, 5, 10) if magnitude * n >= rough)
        first = floor(low / step) * step
        return cls(first, max(ceil(high / step) * step, first + step), step)

    def at(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    def down(self, value: float) -> float:
        """SVG measures from the top."""
        return round(100 - self.at(value), 2)

    @property
    def values(self) -> range:
        return range(self.low, self.high + 1, self.step)


class Line(NamedTuple):
    name: str
    points: str
    end: tuple[float, float]
    elo: float


class RatingChart(NamedTuple):
    lines: list[Line]
    across: list[Tick]
    down: list[Tick]
    # Where a lone bot's versions took over.
    versions: list[Tick]


def rating_chart(histories: Mapping[str, Sequence[HistoryPoint]]) -> RatingChart | None:
    """Each bot's Elo over its own matches. None until one has played."""
    played = {name: points for name, points in histories.items() if points}
    if not played:
        return None
    every = [point for points in played.values() for point in points]
    x = Axis.covering([0, *(point.nth for point in every)])
    y = Axis.covering([START, *(point.elo for point in every)])
    lines = []
    for name, points in played.items():
        path = [(0.0, y.down(START)), *((x.at(p.nth), y.down(p.elo)) for p in points)]
        lines.append(Line(name, " ".join(f"{a},{b}" for a, b in path), path[-1], points[-1].elo))
    changes = pairwise(every) if len(played) == 1 else []
    return RatingChart(
        lines,
        [Tick(f"{value:,}", x.at(value)) for value in x.values],
        [Tick(str(value), y.down(value)) for value in y.values],
        [
            Tick(f"v{new.version}", x.at(old.nth))
            for old, new in changes
            if old.version != new.version
        ],
    )


class Cell(NamedTuple):
    """One bot's record against another, in a matrix."""

    text: str
    title: str
    # Its share of what the two won between them.
    share: float

    @property
    def lean(self) -> int:
        """From -100, behind every time, to 100."""
        return round(200 * self.share - 100)


def matrix(
    names: Sequence[str], cells: Mapping[tuple[str, str], Cell]
) -> list[tuple[str, list[Cell | None]]]:
    return [(name, [cells.get((name, other)) for other in names]) for name in names]
