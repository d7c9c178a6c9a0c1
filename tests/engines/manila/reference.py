"""The geometry of the rules, written naively from views and sharing no code with the engine."""

from itertools import pairwise

STRAIGHT = [(0, -1), (1, 0), (0, 1), (-1, 0)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]


def cells(rows, marks):
    return {(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark in marks}


def joined(starts, within):
    found, queue = set(starts), list(starts)
    for x, y in queue:
        for cell in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
            if cell in within and cell not in found:
                found.add(cell)
                queue.append(cell)
    return found


def coast_faults(rows):
    faults = [
        "corner"
        for upper, lower in pairwise([[mark == "." for mark in row] for row in rows])
        for x in range(len(upper) - 1)
        if upper[x] == lower[x + 1] != upper[x + 1] == lower[x]
    ]
    water = cells(rows, ".")
    return faults + ["lake"] * (joined([(0, 0)], water) != water)


def islands_of(rows):
    land, islands = cells(rows, "#12345^v<>"), []
    while land:
        islands.append(joined([min(land, key=lambda cell: cell[::-1])], land))
        land -= islands[-1]
    return islands


def ways_to_lay(rows):
    shape, ways = cells(rows, "#"), set()
    for _ in range(4):
        shape = {(-y, x) for x, y in shape}
        ways |= {frozenset(shape), frozenset((-x, y) for x, y in shape)}
    return ways


def placements(view, seat, ap, shapes):
    covered = {cell for field in view.fields for cell in field.cells}
    posts = {cell for player in view.players for cell in player.posts}
    linked = joined(view.players[seat].posts, covered | posts)
    free = cells(view.map, "#12345") - covered
    frontier = {(x + dx, y + dy) for x, y in linked for dx, dy in STRAIGHT} & free
    return {
        laid
        for name, rows in shapes.items()
        if view.field_supply.get(name, 1) and "".join(rows).count("#") <= 2 * ap
        for way in ways_to_lay(rows)
        for grip_x, grip_y in way
        for x, y in frontier
        if (laid := frozenset((x + a - grip_x, y + b - grip_y) for a, b in way)) <= free
    }


def one_move(rows, start, diagonal):
    water, reached = cells(rows, "."), set()
    frame = {(x, y) for x, y in water if x in (0, len(rows[0]) - 1) or y in (0, len(rows) - 1)}
    for east, south in STRAIGHT + DIAGONAL * diagonal:
        x, y = start
        while (x + east, y + south) in water:
            x, y = x + east, y + south
            reached.add((x, y))
    return reached | frame if start in frame else reached
