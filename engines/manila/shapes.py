"""Field tiles: what a shape costs and scores, the ways it can lie, and where it fits."""

from functools import cache

from msgspec import Struct

from engines.manila.grid import marked, spots_in, turned

CELLS_PER_AP = 2
LARGE_FIELD_AP = 3
LARGEST_FIELD = CELLS_PER_AP * LARGE_FIELD_AP
# By a field's cost in AP. Small fields never run out, so they have no count of copies.
POINTS = {1: 1, 2: 3, 3: 6}
COPIES = {2: 4, 3: 1}


class Orientation(Struct, frozen=True):
    """Its origin is the north-west corner of `rows`."""

    rows: tuple[str, ...]
    mask: int
    offsets: tuple[int, ...]

    def origins(self, free: int, touching: int) -> int:
        """The origins at which it lies wholly on `free` and covers some of `touching`."""
        fitting = -1
        for offset in self.offsets:
            fitting &= free >> offset
            if not fitting:
                return 0
        linked = 0
        for offset in self.offsets:
            linked |= touching >> offset
        return fitting & linked


class Shape(Struct, frozen=True, cache_hash=True):
    name: str
    size: int
    ap: int
    orientations: tuple[Orientation, ...]

    def fits(self, free: int, touching: int) -> bool:
        return any(way.origins(free, touching) for way in self.orientations)


@cache
def orientation_of(rows: tuple[str, ...]) -> Orientation:
    mask = marked(rows, "#")
    return Orientation(rows, mask, tuple(spots_in(mask)))


def cost_of(size: int) -> int:
    return (size + 1) // CELLS_PER_AP


def shape_of(name: str, rows: tuple[str, ...]) -> Shape:
    drawings = []
    for drawing in (rows, rows[::-1]):
        for _ in range(4):
            drawings.append(drawing)
            drawing = turned(drawing)
    size = "".join(rows).count("#")
    return Shape(name, size, cost_of(size), tuple(map(orientation_of, dict.fromkeys(drawings))))
