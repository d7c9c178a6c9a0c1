"""Sets of cells as bitboards: cell (x, y) is the spot `y * STRIDE + x`, and that bit of an int."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from engines.manila.names import Cell, Direction

LARGEST_BOARD = 8
# Four boards, the frame, and a gap that keeps shifts from wrapping into the next row.
STRIDE = 4 * LARGEST_BOARD + 3
CELLS: tuple[Cell, ...] = tuple((x, y) for y in range(STRIDE) for x in range(STRIDE))

STRAIGHT: dict[Direction, int] = {"north": -STRIDE, "east": 1, "south": STRIDE, "west": -1}
STEPS: dict[Direction, int] = {
    **STRAIGHT,
    "north_east": 1 - STRIDE,
    "south_east": 1 + STRIDE,
    "south_west": STRIDE - 1,
    "north_west": -STRIDE - 1,
}
# From a trading-post space to its anchor.
ARROWS = {"^": -STRIDE, ">": 1, "v": STRIDE, "<": -1}
_ARROWS_TURNED = str.maketrans("^>v<", ">v<^")


def spot_of(cell: Cell) -> int:
    return cell[1] * STRIDE + cell[0]


def mask_of(cells: Iterable[Cell]) -> int:
    mask = 0
    for x, y in cells:
        mask |= 1 << (y * STRIDE + x)
    return mask


def mask_at(spots: Iterable[int]) -> int:
    mask = 0
    for spot in spots:
        mask |= 1 << spot
    return mask


def spots_in(mask: int) -> list[int]:
    """In reading order."""
    spots = []
    while mask:
        spots.append(last := mask.bit_length() - 1)
        mask ^= 1 << last
    spots.reverse()
    return spots


def cells_in(mask: int) -> tuple[Cell, ...]:
    return tuple(CELLS[spot] for spot in spots_in(mask))


def marked(rows: Sequence[str], marks: str) -> int:
    """The cells of a drawing that bear one of the marks."""
    flat = "".join([row.ljust(STRIDE) for row in rows]).encode("ascii", "replace")
    return int(flat.translate(_digits_for(marks))[::-1], 2)


@lru_cache(maxsize=32)
def _digits_for(marks: str) -> bytes:
    return bytes(b"01"[chr(code) in marks] for code in range(256))


def turned(rows: Sequence[str]) -> tuple[str, ...]:
    """A drawing after a quarter turn clockwise, its arrows included."""
    columns = zip(*reversed(rows), strict=True)
    return tuple("".join(column).translate(_ARROWS_TURNED) for column in columns)


def neighbours(mask: int) -> int:
    return mask << 1 | mask >> 1 | mask << STRIDE | mask >> STRIDE


def flood(start: int, within: int) -> int:
    """`start`, and all of `within` that joins it edge to edge."""
    while (grown := start | neighbours(start) & within) != start:
        start = grown
    return start


def pieces(mask: int) -> list[int]:
    """The parts of a mask that hang together, in the reading order of their first cells."""
    found = []
    while mask:
        found.append(piece := flood(mask & -mask, mask))
        mask ^= piece
    return found


def is_legal_coast(land: int, water: int, sea: int = 1) -> bool:
    """No two lands meet at only a corner, and all of the water joins the `sea`."""
    falling = land & land >> STRIDE + 1 & water >> 1 & water >> STRIDE
    rising = water & water >> STRIDE + 1 & land >> 1 & land >> STRIDE
    return not (falling or rising) and flood(sea, water) == water
