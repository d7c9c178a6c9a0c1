"""The island landscape: dealing one, and all that follows from its drawing. It never changes."""

from functools import cache, cached_property, lru_cache

from msgspec import Struct

from engines.chance import Chance
from engines.contract import SetupError
from engines.manila import grid
from engines.manila.components import (
    LAND_MARKS,
    PLANT_MARKS,
    POST_MARKS,
    WATER,
    Components,
    framed,
)
from engines.manila.grid import CELLS, STEPS, STRAIGHT, STRIDE
from engines.manila.names import SIDES, Cell, Course

# Boards across and down, by player count.
LAYOUTS = {2: (3, 3), 3: (4, 3), 4: (4, 4)}
MOST_DEALS = 2000


class Island(Struct, frozen=True):
    """Moves and events name an island by `id`, its place in the view's list."""

    id: int
    boards: int
    cells: tuple[Cell, ...]


class Anchor(Struct, frozen=True):
    """A water cell, and the trading-post space that is built on from it."""

    cell: Cell
    post: Cell
    island: int


class Landscape:
    """Masks and spots are those of `grid`."""

    def __init__(self, rows: tuple[str, ...], board_size: int) -> None:
        self.rows = rows
        self.board_size = board_size
        # The blank last row is also what a step north of the frame lands on.
        self._marks = "".join(row.ljust(STRIDE) for row in (*rows, "", ""))
        self.water = grid.marked(rows, WATER)
        self.land = grid.marked(rows, LAND_MARKS)
        self.post_spaces = grid.marked(rows, POST_MARKS)
        self.plant_spaces = grid.marked(rows, PLANT_MARKS)
        self.islands = grid.pieces(self.land)
        self.post_at_anchor = {
            post + grid.ARROWS[self._marks[post]]: post for post in grid.spots_in(self.post_spaces)
        }
        self.sides, self.frame, self._frame_spots = _frame(len(rows[0]), len(rows))
        self._rays: dict[tuple[int, Course], tuple[int, ...]] = {}

    def plant_at(self, spot: int) -> int:
        return PLANT_MARKS.index(self._marks[spot])

    def island_at(self, spot: int) -> int:
        return islands_under(self, 1 << spot)[0]

    def count_islands(self, pieces: int) -> int:
        return len(islands_under(self, pieces))

    def anchors_of(self, post_spaces: int) -> int:
        anchors = 0
        for step, pointing in self._post_spaces_by_step.items():
            # A row too far south, since a shift cannot be negative.
            anchors |= (post_spaces & pointing) << STRIDE + step
        return anchors >> STRIDE

    def courses_from(self, start: int, diagonal: bool) -> list[Course]:
        """Those that lead anywhere, other ships aside."""
        marks, frame = self._marks, self._frame_spots
        # From the frame, the sides already offer every line that ends at once on the frame.
        offered, sides = (frame, SIDES) if start in frame else ((), ())
        courses: list[Course] = [
            course
            for course, step in (STEPS if diagonal else STRAIGHT).items()
            if marks[start + step] == WATER and start + step not in offered
        ]
        courses += sides
        return courses

    def course(self, start: int, course: Course) -> tuple[int, ...]:
        """The spots that one move on a course can end on, other ships aside."""
        if course in self.sides:
            return self.sides[course]
        ray = self._rays.get((start, course))
        if ray is None:
            end = start + (step := STEPS[course])  # type: ignore[index]
            while self._marks[end] == WATER:
                end += step
            ray = self._rays[start, course] = tuple(range(start + step, end, step))
        return ray

    def one_move_from(self, starts: int, diagonal: bool) -> int:
        """The starts, and every spot that one move from any of them can end on."""
        reached = starts | self.frame if starts & self.frame else starts
        for leaps in self._leaps if diagonal else self._leaps[:2]:
            line = starts
            for length, clear in leaps:
                line |= (line & clear) << length | line >> length & clear
            reached |= line
        return reached

    @cached_property
    def _leaps(self) -> list[list[tuple[int, int]]]:
        """Along each axis, leaps of 1, 2, 4... cells, and the spots with that much water ahead."""
        axes = []
        for length in (1, STRIDE, STRIDE - 1, STRIDE + 1):
            leaps, clear = [], self.water & self.water >> length
            while clear:
                leaps.append((length, clear))
                clear &= clear >> length
                length *= 2
            axes.append(leaps)
        return axes

    @cached_property
    def _post_spaces_by_step(self) -> dict[int, int]:
        return {step: grid.marked(self.rows, arrow) for arrow, step in grid.ARROWS.items()}

    @cached_property
    def land_at_anchor(self) -> dict[int, int]:
        return {
            anchor: self.islands[self.island_at(post)]
            for anchor, post in self.post_at_anchor.items()
        }

    @cached_property
    def openings(self) -> list[tuple[int, int]]:
        """Each anchor whose trading-post space touches a plant, and that plant's spot."""
        return [
            (anchor, post + step)
            for anchor, post in self.post_at_anchor.items()
            for step in STRAIGHT.values()
            if self._marks[post + step] in PLANT_MARKS
        ]

    @cached_property
    def boards_spanned(self) -> list[int]:
        size = self.board_size
        board = grid.marked(["#" * size] * size, "#")
        boards = [
            board << grid.spot_of((x, y))
            for y in range(1, len(self.rows) - 1, size)
            for x in range(1, len(self.rows[0]) - 1, size)
        ]
        return [len([board for board in boards if board & island]) for island in self.islands]

    @cached_property
    def island_list(self) -> tuple[Island, ...]:
        return tuple(
            Island(number, self.boards_spanned[number], grid.cells_in(island))
            for number, island in enumerate(self.islands)
        )

    @cached_property
    def anchor_list(self) -> tuple[Anchor, ...]:
        return tuple(
            Anchor(CELLS[anchor], CELLS[post], self.island_at(post))
            for anchor, post in self.post_at_anchor.items()
        )


@lru_cache(maxsize=1024)
def islands_under(landscape: Landscape, mask: int) -> tuple[int, ...]:
    """The numbers of the islands that have any of these cells."""
    return tuple([number for number, land in enumerate(landscape.islands) if land & mask])


@cache
def _frame(width: int, height: int) -> tuple[dict[Course, tuple[int, ...]], int, frozenset[int]]:
    """The four sides, with the corners in the north and south ones; their mask; their spots."""
    south = (height - 1) * STRIDE
    sides: dict[Course, tuple[int, ...]] = {
        "north_frame": tuple(range(width)),
        "east_frame": tuple(range(STRIDE + width - 1, south, STRIDE)),
        "south_frame": tuple(range(south, south + width)),
        "west_frame": tuple(range(STRIDE, south, STRIDE)),
    }
    spots = frozenset(spot for side in sides.values() for spot in side)
    return sides, grid.mask_at(spots), spots


@lru_cache(maxsize=16)
def landscape_of(rows: tuple[str, ...], board_size: int) -> Landscape:
    """Remembered, so that a game and every imagining of it share what is worked out for one."""
    return Landscape(rows, board_size)


@cache
def _turned(board: tuple[str, ...], quarters: int) -> tuple[str, ...]:
    return grid.turned(_turned(board, quarters - 1)) if quarters else board


def deal_landscape(components: Components, players: int, chance: Chance) -> Landscape:
    """Our boards always fit together, but retyped ones may need many deals."""
    across, down = LAYOUTS[players]
    for _ in range(MOST_DEALS):
        drawn = chance.shuffled(components.boards)[: across * down]
        boards = [_turned(board, chance.below(4)) for board in drawn]
        rows = tuple(
            "".join(parts)
            for first in range(0, len(boards), across)
            for parts in zip(*boards[first : first + across], strict=True)
        )
        landscape = landscape_of(framed(rows), len(boards[0]))
        if (
            grid.is_legal_coast(landscape.land, landscape.water, landscape.frame)
            and len(landscape.islands) >= components.fewest_islands
            and len(dict(landscape.openings)) >= players
        ):
            return landscape
    raise SetupError(
        f"In {MOST_DEALS} deals, Manila's boards never made a legal landscape with "
        f"{components.fewest_islands} islands and {players} starting anchors."
    )
