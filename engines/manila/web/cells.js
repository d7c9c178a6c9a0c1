// Cells as points, outlines and fields.

import { svg } from "/static/ladder/drawing/draw.js";
import { picture } from "/static/ladder/drawing/art.js";
import { times } from "/static/ladder/drawing/layout.js";

export const CELL = 24;
// A cell's sides, clockwise: the step to the neighbour, and the corners that the side runs between.
const SIDES = [
  [
    [0, -1],
    [0, 0],
    [1, 0],
  ],
  [
    [1, 0],
    [1, 0],
    [1, 1],
  ],
  [
    [0, 1],
    [1, 1],
    [0, 1],
  ],
  [
    [-1, 0],
    [0, 1],
    [0, 0],
  ],
];

export const plus = (cell, step) => [cell[0] + step[0], cell[1] + step[1]];
export const centre = (cell) => cell.map((index) => (index + 0.5) * CELL);

/** The corners round a group of cells, clockwise. The rules allow no holes and no pinches. */
function border(cells) {
  const inside = new Set(cells.map(String));
  const onward = new Map();
  for (const cell of cells) {
    for (const [step, from, to] of SIDES) {
      if (!inside.has(String(plus(cell, step))))
        onward.set(String(plus(cell, from)), plus(cell, to));
    }
  }
  let [corner] = onward.values();
  return times(onward.size, () => (corner = onward.get(String(corner))));
}

/** A path round the cells, drawn in by `inset` and with its corners rounded. */
export function outline(cells, inset, radius) {
  const corners = border(cells);
  const bends = corners.flatMap(([x, y], i) => {
    const [before, after] = [corners.at(i - 1), corners[(i + 1) % corners.length]];
    const [inX, inY, outX, outY] = [x - before[0], y - before[1], after[0] - x, after[1] - y];
    if (inX === outX) return [];
    const [tipX, tipY] = [x * CELL - inset * (inY + outY), y * CELL + inset * (inX + outX)];
    return `${tipX - radius * inX} ${tipY - radius * inY}Q${tipX} ${tipY} ${tipX + radius * outX} ${tipY + radius * outY}`;
  });
  return `M${bends.join("L")}Z`;
}

export const square = (cell, inset = 0, attributes = {}) =>
  svg("rect", {
    x: cell[0] * CELL + inset,
    y: cell[1] * CELL + inset,
    width: CELL - 2 * inset,
    height: CELL - 2 * inset,
    ...attributes,
  });

export function middleOf(cells) {
  const mean = (axis) => cells.reduce((sum, cell) => sum + cell[axis], 0) / cells.length;
  return [mean(0), mean(1)];
}

export function field(cells) {
  const furrows = cells.flatMap(([x, y]) =>
    times(3, (i) => `M${x * CELL + 6} ${y * CELL + 7 + 5 * i}h${CELL - 12}`),
  );
  return svg(
    "g",
    { class: `field size-${Math.ceil(cells.length / 2)}` },
    svg("path", { d: outline(cells, 1.5, 4) }),
    svg("path", { class: "furrows", d: furrows.join("") }),
  );
}

/** A field tile off the map, from the rows of its shape, in a box of at least so many cells. */
export function fieldTile(rows, label, leastAcross = 1, leastDown = 3) {
  const cells = rows.flatMap((marks, y) =>
    [...marks].flatMap((mark, x) => (mark === "#" ? [[x, y]] : [])),
  );
  const [across, down] = [Math.max(leastAcross, rows[0].length), Math.max(leastDown, rows.length)];
  const frame = [(rows[0].length - across) / 2, (rows.length - down) / 2, across, down];
  return picture("field-tile", frame.map((size) => size * CELL).join(" "), label, field(cells));
}
