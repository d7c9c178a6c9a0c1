"""Lays out a knockout's tables in columns, with a line along each bot's way through. In pixels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

from ladder.tournaments.models import Entry, Table

# The same as in site.css.
WIDTH, CAPTION, ROW = 232, 24, 30
COLUMN_GAP, GAP, HEADING = 48, 14, 32
# The rest of a round's byes are listed with its tables.
MOST_BYES = 32


@dataclass(frozen=True)
class Box:
    table: Table
    x: int
    y: int

    @property
    def height(self) -> int:
        return _height(self.table)


@dataclass(frozen=True)
class Byes:
    entries: list[Entry]
    more: int
    x: int
    y: int

    @property
    def height(self) -> int:
        return CAPTION + ROW * len(self.entries)


@dataclass(frozen=True)
class Bracket:
    boxes: list[Box]
    byes: list[Byes]
    # Each with its x and y.
    headings: list[tuple[str, int, int]]
    paths: list[str]
    width: int
    height: int


def lay_out(tables: Sequence[Table], byes: Mapping[int, list[Entry]]) -> Bracket:
    """`tables` come in the order of their rounds, with their rounds and seats loaded.

    `byes` are by round, and go under its tables.
    """
    numbers = sorted({table.round.number for table in tables})
    columns = {number: n * (WIDTH + COLUMN_GAP) for n, number in enumerate(numbers)}
    headings = [(f"Round {number}", x, 0) for number, x in columns.items()]
    boxes = _band([t for t in tables if t.bracket != Table.Bracket.LOWER], columns, HEADING)
    if lower := [table for table in tables if table.bracket == Table.Bracket.LOWER]:
        top = _bottom(boxes) + 2 * GAP
        headings.append(("Lower bracket", columns[lower[0].round.number], top))
        boxes += _band(lower, columns, top + HEADING)
    boxes.sort(key=lambda box: (box.x, box.y))
    resting = []
    for number, x in columns.items():
        if entries := byes.get(number):
            y = _bottom([box for box in boxes if box.x == x]) + GAP
            resting.append(Byes(entries[:MOST_BYES], len(entries[MOST_BYES:]), x, y))
    width, height = max(columns.values()) + WIDTH, _bottom([*boxes, *resting])
    return Bracket(boxes, resting, headings, _paths(boxes), width, height)


def _height(table: Table) -> int:
    return CAPTION + ROW * len(table.seats.all())


def _bottom(boxes: Sequence[Box | Byes]) -> int:
    return max((box.y + box.height for box in boxes), default=0)


def _band(tables: Sequence[Table], columns: dict[int, int], top: int) -> list[Box]:
    """Each table is level with those that its bots came from, where there is room."""
    boxes = []
    came_from: dict[int, float] = {}
    for number, in_round in groupby(tables, key=lambda table: table.round.number):
        free = top
        for table in in_round:
            entries = [seat.entry_id for seat in table.seats.all()]
            middles = [came_from[entry] for entry in entries if entry in came_from]
            y = max(free, round(fmean(middles) - _height(table) / 2) if middles else top)
            boxes.append(Box(table, columns[number], y))
            came_from |= dict.fromkeys(entries, y + _height(table) / 2)
            free = y + _height(table) + GAP
    return boxes


def _paths(boxes: Sequence[Box]) -> list[str]:
    paths = []
    left_at: dict[int, tuple[int, int]] = {}
    for box in boxes:
        for row, seat in enumerate(box.table.seats.all()):
            y = box.y + CAPTION + ROW * row + ROW // 2
            if start := left_at.pop(seat.entry_id, None):
                bend, half = box.x - COLUMN_GAP, COLUMN_GAP // 2
                paths.append(
                    f"M{start[0]} {start[1]}H{bend}"
                    f"C{bend + half} {start[1]} {bend + half} {y} {box.x} {y}"
                )
            # A drop to the lower bracket has no line: it would cross all the others.
            through = seat.place and seat.place <= box.table.advance
            if through or box.table.bracket == Table.Bracket.FINAL:
                left_at[seat.entry_id] = (box.x + WIDTH, y)
    return paths
