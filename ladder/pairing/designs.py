"""Schedules in which every two entrants meet exactly once, at tables of three to five.

They exist only for some field sizes (resolvable Steiner systems), and search by swapping
rarely stumbles on them. Entrants here count from 0.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, product

Schedule = list[list[tuple[int, ...]]]

_GF4_PRODUCTS = ((0, 0, 0, 0), (0, 1, 2, 3), (0, 2, 3, 1), (0, 3, 1, 2))
# Kirkman's fifteen schoolgirls. For larger fields the search in _rotational takes too long.
_KIRKMAN = (15, 3)


def has_design(entrants: int, size: int) -> bool:
    return _dimension(entrants, size) is not None or (entrants, size) == _KIRKMAN


@cache
def perfect_schedule(entrants: int, size: int) -> Schedule | None:
    if dimension := _dimension(entrants, size):
        return _affine(size, dimension)
    return _rotational(entrants, size) if (entrants, size) == _KIRKMAN else None


def _dimension(entrants: int, size: int) -> int | None:
    powers = {size**dimension: dimension for dimension in range(1, 6)}
    return powers.get(entrants) if size in (3, 4, 5) else None


def _affine(size: int, dimension: int) -> Schedule:
    """Entrants are the points of an affine space, tables its lines, a round all parallel lines."""

    def move(start: int, steps: int, stride: int) -> int:
        if size == 4:
            return start ^ _GF4_PRODUCTS[steps][stride]
        return (start + steps * stride) % size

    points = {point: index for index, point in enumerate(product(range(size), repeat=dimension))}

    def line(point: tuple[int, ...], direction: tuple[int, ...]) -> tuple[int, ...]:
        along = (tuple(map(move, point, [steps] * dimension, direction)) for steps in range(size))
        return tuple(sorted(points[reached] for reached in along))

    directions = [point for point in points if next(filter(None, point), 0) == 1]
    return [sorted({line(point, direction) for point in points}) for direction in directions]


def _rotational(entrants: int, size: int) -> Schedule:
    """Berger's idea for larger tables: one entrant stays put while the rest turn in rings.

    Turning carries a pair through a whole orbit of pairs, so it is enough to find a first
    round that holds no two pairs of one orbit.
    """
    rounds = (entrants - 1) // (size - 1)

    def turn(entrant: int, steps: int) -> int:
        ring, position = divmod(entrant - 1, rounds)
        return entrant and 1 + ring * rounds + (position + steps) % rounds

    orbit = {
        pair: min(tuple(sorted(turn(one, steps) for one in pair)) for steps in range(rounds))
        for pair in combinations(range(entrants), 2)
    }

    def complete(seated: list[int], used: set[tuple[int, ...]]) -> Iterator[list[int]]:
        free = [entrant for entrant in range(entrants) if entrant not in seated]
        if not free:
            yield seated
        table = seated[len(seated) - len(seated) % size :]
        for entrant in [one for one in free if one > table[-1]] if table else free[:1]:
            orbits = {orbit[other, entrant] for other in table}
            if len(orbits) == len(table) and not orbits & used:
                yield from complete([*seated, entrant], used | orbits)

    first = next(complete([], set()))
    tables = [first[start : start + size] for start in range(0, entrants, size)]
    return [
        [tuple(turn(entrant, steps) for entrant in table) for table in tables]
        for steps in range(rounds)
    ]
