// The islands, and everything that is built or afloat.

import { svg } from "/static/ladder/drawing/draw.js";
import { picture, stamp, text } from "/static/ladder/drawing/art.js";
import { box, thing, times } from "/static/ladder/drawing/layout.js";
import { ANCHOR, PLANTS, post, ship, warehouse } from "./art.js";
import { CELL, centre, field, middleOf, outline, square } from "./cells.js";
import { coasts, helm } from "./chart.js";
import { cellLabel, columnLabel, islandLabel } from "./labels.js";

function sea(across, down) {
  const columns = times(across - 1, (x) => `M${(x + 1) * CELL} 0V${down * CELL}`);
  const rows = times(down - 1, (y) => `M0 ${(y + 1) * CELL}H${across * CELL}`);
  return [
    svg("rect", { class: "sea-frame", width: across * CELL, height: down * CELL, rx: 9 }),
    square([1, 1], 0, { class: "open-sea", width: (across - 2) * CELL, height: (down - 2) * CELL }),
    svg("path", { class: "squares", d: [...columns, ...rows].join("") }),
    svg(
      "g",
      { class: "bearings" },
      times(across, (x) => text(...centre([x, 0]), x ? columnLabel(x) : cellLabel([0, 0]))),
      times(down - 1, (y) => text(...centre([0, y + 1]), y + 2)),
    ),
  ];
}

function island({ id, cells, boards }, finished) {
  const squares = cells.map(
    ([x, y]) => `M${x * CELL + 3} ${y * CELL + 3}h${CELL - 6}v${CELL - 6}h${6 - CELL}Z`,
  );
  const spans = `${islandLabel(id)} spans ${boards} ${boards > 1 ? "boards" : "board"}`;
  return svg(
    "g",
    { class: `island ${finished ? "finished" : ""}` },
    svg("title", null, finished ? `${spans}, and is finished` : spans),
    thing(`island-${id}`, svg("path", { class: "shore", d: outline(cells, -0.5, 9) })),
    svg("path", { class: "plots", d: squares.join("") }),
  );
}

/** Just off a north or south coast, where a name hides least and is plainly this island's. */
function berthForName({ cells }, { map, anchors }) {
  const own = new Set(cells.map(String));
  const moorings = new Set(anchors.map(({ cell }) => String(cell)));
  const isLand = (x, y) => (map[y]?.[x] ?? ".") !== ".";
  const [middle] = middleOf(cells);
  const clutter = (x, y, side) =>
    6 * Number(isLand(x, y + side) || moorings.has(String([x, y + side]))) +
    4 * Number(x === 0 || y + side === 0) +
    2 * Number(isLand(x, y + 2 * side)) +
    Number(!own.has(String([x, y])));
  // A name lies along two cells, and may reach a little beyond them.
  const berths = cells.flatMap(([x, y]) =>
    [1, -1].flatMap((side) =>
      [x - 1, x].map((left) => ({
        at: [(left + 1) * CELL, (y + 0.5 + 0.8 * side) * CELL],
        cost:
          clutter(left, y, side) +
          clutter(left + 1, y, side) +
          Math.abs(left + 0.5 - middle) / 10 -
          side / 4,
      })),
    ),
  );
  return berths.reduce((best, berth) => (berth.cost < best.cost ? berth : best)).at;
}

const islandName = (land, view) =>
  thing(
    `name-${land.id}`,
    text(...berthForName(land, view), islandLabel(land.id), {
      class: `island-name ${view.finished_islands.includes(land.id) ? "finished" : ""}`,
    }),
  );

function landing({ cell, post: site }) {
  const [[x, y], [seaX, seaY]] = [centre(site), centre(cell)];
  return [
    svg("path", {
      class: "jetty",
      d: `M${x} ${y}L${x + 0.62 * (seaX - x)} ${y + 0.62 * (seaY - y)}`,
    }),
    svg("circle", { class: "post-space", cx: x, cy: y, r: 7 }),
    stamp(ANCHOR, seaX, seaY, 14),
  ];
}

function wildPlants({ map, fields }, { plants }) {
  const covered = new Set(fields.flatMap(({ cells }) => cells.map(String)));
  return map.map((marks, y) =>
    [...marks].map((mark, x) => {
      const growing = PLANTS[mark - 1] && !covered.has(String([x, y]));
      return (
        growing &&
        stamp(PLANTS[mark - 1], ...centre([x, y]), 19, plants[mark - 1], { class: "plant" })
      );
    }),
  );
}

function pieces({ view, names }) {
  const piece = (name, kind, art, seat, cell, size) =>
    thing(
      name,
      stamp(art, ...centre(cell), size, `${names[seat]}: ${kind} at ${cellLabel(cell)}`, {
        class: `piece ${kind}`,
      }),
    );
  return [
    view.players.map(({ posts }, seat) =>
      posts.map((cell) => piece(`post-${seat}`, "post", post(seat), seat, cell, 23)),
    ),
    view.players.map(({ warehouses }, seat) =>
      warehouses.map((cell) => piece(`shed-${seat}`, "warehouse", warehouse(seat), seat, cell, 22)),
    ),
    view.players.map(({ ships }, seat) =>
      Object.entries(ships).map(([kind, cell]) =>
        piece(`ship-${seat}-${kind}`, "ship", ship(seat, kind === "black"), seat, cell, 28),
      ),
    ),
  ];
}

/** Unseen, and there so that a move or an old line of narration can have any cell ringed. */
const everyCell = (across, down) =>
  svg(
    "g",
    { class: "unseen", "data-choices": "" },
    times(down, (y) => times(across, (x) => thing(`cell-${[x, y]}`, square([x, y], 3)))),
  );

export function archipelago(table) {
  const { view, components } = table;
  const [across, down] = [view.map[0].length, view.map.length];
  const chart = picture(
    "archipelago",
    `0 0 ${across * CELL} ${down * CELL}`,
    "The islands, with their fields, posts, warehouses and ships",
    sea(across, down),
    view.islands.map(({ cells }) => svg("path", { class: "shallows", d: outline(cells, -4, 11) })),
    view.islands.map((land) => island(land, view.finished_islands.includes(land.id))),
    coasts(table),
    view.anchors.map(landing),
    wildPlants(view, components),
    view.fields.map(({ cells }) => thing(`field-${cells[0]}`, field(cells))),
    view.islands.map((land) => islandName(land, view)),
    pieces(table),
    everyCell(across, down),
    helm(table),
    svg("g", { class: "ghost", "data-previews": "" }),
  );
  chart.style.setProperty("--across", String(across));
  return box("seascape", chart);
}
