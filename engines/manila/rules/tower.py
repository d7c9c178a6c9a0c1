"""The cube tower, which keeps some cubes inside and lets others out to its two sides."""

from collections.abc import Sequence
from typing import NamedTuple

from engines.chance import Chance
from engines.manila.components import Tower
from engines.manila.names import Action
from engines.manila.position import Cubes

MOST_RETHROWS = 8


class Throw(NamedTuple):
    fuller_side: Cubes
    other_side: Cubes
    held: Cubes
    rethrows: int


def throw(cubes: Cubes, held: Sequence[Action], odds: Tower, chance: Chance) -> Throw:
    """Throw until the sides differ. The fuller side is never empty."""
    plain: list[Action] = []
    marked = list(cubes)
    for rethrows in range(MOST_RETHROWS + 1):  # noqa: B007
        thrown, marked = marked, []
        inside: list[Action] = []
        falling: list[Action] = []
        for cube in held:
            (inside if chance.below(odds.falls_one_in) else falling).append(cube)
        for cube in thrown:
            (falling if chance.below(odds.sticks_one_in) else inside).append(cube)
        for cube in falling:
            (marked if chance.below(2) else plain).append(cube)
        held = inside
        if len(plain) != len(marked):
            break
    if not plain and not marked:
        plain.append(inside.pop(chance.below(len(inside))))
    fuller, other = (marked, plain) if len(marked) > len(plain) else (plain, marked)
    return Throw(tuple(sorted(fuller)), tuple(sorted(other)), tuple(sorted(inside)), rethrows)
