"""A measured figure, and its target."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Scale(NamedTuple):
    quick: bool

    def pick(self, full: T, *, quick: T) -> T:
        return quick if self.quick else full


@dataclass
class Figure:
    """The target bounds the ratio to the baseline or, where there is none, the value itself."""

    what: str
    value: float
    unit: str
    baseline: float | None = None
    at_least: float | None = None
    at_most: float | None = None
    # How far the ratio may be from 1, either way.
    within: float | None = None
    ratio: float | None = field(init=False, default=None)
    # None for a figure with no target.
    met: bool | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        judged = self.value
        if self.baseline is not None:
            judged = self.ratio = self.value / self.baseline
        if self.at_least is not None:
            self.met = judged >= self.at_least
        elif self.at_most is not None:
            self.met = judged <= self.at_most
        elif self.within is not None:
            self.met = abs(judged - 1) <= self.within

    def cells(self) -> list[str]:
        target = ""
        if self.within is not None:
            target = f"1 ± {self.within:g}x"
        elif self.met is not None:
            sign, bound = ("≤", self.at_most) if self.at_least is None else ("≥", self.at_least)
            target = f"{sign} {bound:g}{f' {self.unit}' if self.ratio is None else 'x'}"
        return [
            self.what,
            f"{_rounded(self.value)} {self.unit}",
            "" if self.baseline is None else _rounded(self.baseline),
            "" if self.ratio is None else f"{self.ratio:.2f}x",
            target,
            {True: "yes", False: "[red]NO[/]", None: ""}[self.met],
        ]


def _rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"
