// The world map, with the ships on it.

import { svg } from "/static/ladder/drawing/draw.js";
import { picture, stamp } from "/static/ladder/drawing/art.js";
import { byId, pan } from "/static/ladder/drawing/layout.js";
import { cargoArt, steamer } from "./art.js";
import { HEIGHT, WIDTH, drawChart, spotsOf } from "./chart.js";

const SHIP = 30;
const ABREAST = 3;
const charts = new WeakMap();

/** A ship, with its cargo in a row above. */
function shipAt([x, y], { seat, number, at, holds }, { components, names }) {
  const cargo = holds.flat();
  const gap = Math.min(9, SHIP / cargo.length);
  return svg(
    "g",
    { class: "ship" },
    svg("title", null, `${names[seat]}: ship ${number} at ${at}`),
    stamp(steamer(seat), x, y, SHIP),
    cargo.map((id, i) =>
      stamp(cargoArt(id, components), x + gap * (i - (cargo.length - 1) / 2), y - 12, 12),
    ),
  );
}

/** Ships that share a place lie side by side above it, and then in further rows. */
function harbour(place, fleet, table) {
  const here = fleet.filter((ship) => ship.at === place.id);
  const abreast = Math.min(ABREAST, here.length);
  const half = (abreast * SHIP) / 2;
  return spotsOf(place).map(([x, y]) => {
    const left = Math.max(half, Math.min(WIDTH - half, x)) - half + SHIP / 2;
    const keel = y - (place.supplies.length ? 19 : 14);
    const berth = (i) => [left + SHIP * (i % ABREAST), keel - 27 * Math.floor(i / ABREAST)];
    return here.map((ship, i) => shipAt(berth(i), ship, table));
  });
}

export function worldMap(table) {
  const { view, components, contracts } = table;
  if (!charts.has(components)) charts.set(components, drawChart(components));
  const { ground, labels } = charts.get(components);
  const places = byId(components.places);
  const fleet = view.companies.flatMap(({ ships }, seat) =>
    ships.map((ship, number) => ({ ...ship, seat, number })),
  );
  const wanted = view.display
    .filter((pile) => pile.length)
    .flatMap(([top]) => spotsOf(places.get(contracts.get(top).destination)));
  return pan(
    "World map",
    picture(
      "world",
      `0 0 ${WIDTH} ${HEIGHT}`,
      "The world's ports, lanes and ships",
      ground.cloneNode(true),
      wanted.map(([cx, cy]) => svg("circle", { class: "wanted", cx, cy, r: 12 })),
      labels.cloneNode(true),
      components.places.map((place) => harbour(place, fleet, table)),
    ),
  );
}
