// The islands, and everything that is built or afloat.

import { svg } from "/static/ladder/drawing/draw.js";
import { picture, stamp, text } from "/static/ladder/drawing/art.js";
import { pan, times } from "/static/ladder/drawing/layout.js";
import { ANCHOR, PLANTS, post, ship, warehouse } from "./art.js";

const CELL = 24;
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

const plus = ([x, y], [dx, dy]) => [x + dx, y + dy];
const centre = (cell) => cell.map((index) => (index + 0.5) * CELL);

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
function outline(cells, inset, radius) {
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

function sea(across, down) {
  const columns = times(across - 1, (x) => `M${(x + 1) * CELL} 0V${down * CELL}`);
  const rows = times(down - 1, (y) => `M0 ${(y + 1) * CELL}H${across * CELL}`);
  return [
    svg("rect", {
      class: "open-sea",
      x: CELL,
      y: CELL,
      width: (across - 2) * CELL,
      height: (down - 2) * CELL,
    }),
    svg("path", { class: "squares", d: [...columns, ...rows].join("") }),
    // The narration names cells by these numbers.
    svg(
      "g",
      { class: "bearings" },
      times(across, (x) => text(...centre([x, 0]), x)),
      times(down - 1, (y) => text(...centre([0, y + 1]), y + 1)),
    ),
  ];
}

function island({ id, cells, boards }, finished) {
  const squares = cells.map(
    ([x, y]) => `M${x * CELL + 3} ${y * CELL + 3}h${CELL - 6}v${CELL - 6}h${6 - CELL}Z`,
  );
  return svg(
    "g",
    { class: `island ${finished ? "finished" : ""}` },
    svg("title", null, `Island ${id}, on ${boards} of the boards${finished ? ", finished" : ""}`),
    svg("path", { class: "shore", d: outline(cells, -0.5, 9) }),
    svg("path", { class: "plots", d: squares.join("") }),
  );
}

function field({ cells }) {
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

/** A field tile off the map, from the rows of its shape. */
export function fieldTile(name, rows) {
  const cells = rows.flatMap((marks, y) =>
    [...marks].flatMap((mark, x) => (mark === "#" ? [[x, y]] : [])),
  );
  return picture(
    "field-tile",
    `0 0 ${rows[0].length * CELL} ${Math.max(3, rows.length) * CELL}`,
    `Field ${name}`,
    field({ cells }),
  );
}

function landing({ cell, post: site }) {
  const [[x, y], [seaX, seaY]] = [centre(site), centre(cell)];
  return [
    svg("path", {
      class: "jetty",
      d: `M${x} ${y}L${x + 0.62 * (seaX - x)} ${y + 0.62 * (seaY - y)}`,
    }),
    svg("circle", { class: "post-space", cx: x, cy: y, r: 7 }),
    stamp(ANCHOR, seaX, seaY, 13),
  ];
}

function wildPlants({ map, fields }, { plants }) {
  const covered = new Set(fields.flatMap(({ cells }) => cells.map(String)));
  return map.map((marks, y) =>
    [...marks].map((mark, x) => {
      const growing = PLANTS[mark - 1] && !covered.has(String([x, y]));
      return (
        growing &&
        stamp(PLANTS[mark - 1], ...centre([x, y]), 17, plants[mark - 1], { class: "plant" })
      );
    }),
  );
}

function pieces({ view, names }) {
  const piece = (kind, art, seat, cell, size) =>
    stamp(art, ...centre(cell), size, `${names[seat]}: ${kind} at ${cell}`, {
      class: `piece ${kind}`,
    });
  return [
    view.players.map(({ posts }, seat) =>
      posts.map((cell) => piece("post", post(seat), seat, cell, 23)),
    ),
    view.players.map(({ warehouses }, seat) =>
      warehouses.map((cell) => piece("warehouse", warehouse(seat), seat, cell, 22)),
    ),
    view.players.map(({ ships }, seat) =>
      Object.entries(ships).map(([kind, cell]) =>
        piece("ship", ship(seat, kind === "black"), seat, cell, 28),
      ),
    ),
  ];
}

export function archipelago(table) {
  const { view, components } = table;
  const [across, down] = [view.map[0].length, view.map.length];
  return pan(
    "The islands",
    picture(
      "archipelago",
      `0 0 ${across * CELL} ${down * CELL}`,
      "The islands, with their fields, posts, warehouses and ships",
      sea(across, down),
      view.islands.map(({ cells }) =>
        svg("path", { class: "shallows", d: outline(cells, -4, 11) }),
      ),
      view.islands.map((land) => island(land, view.finished_islands.includes(land.id))),
      view.anchors.map(landing),
      wildPlants(view, components),
      view.fields.map(field),
      pieces(table),
    ),
  );
}
