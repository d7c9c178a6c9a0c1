// The world map, with the ships on it.

import { seatColour, svg } from "/static/ladder/drawing/draw.js";
import { picture, stamp, text } from "/static/ladder/drawing/art.js";
import { byId, thing } from "/static/ladder/drawing/layout.js";
import { cargoArt, steamer } from "./art.js";
import { drawChart, laneBetween } from "./chart.js";
import { callouts } from "./labels.js";
import { shipLetter, the } from "./names.js";
import { HEIGHT, WIDTH, spotsOf } from "./projection.js";

const SHIP = 32;
const ABREAST = 3;
const charts = new WeakMap();

export const portsOf = (cargo, { places }) =>
  places.filter(({ supplies }) => supplies.includes(cargo));

const rings = (place, r, attributes) =>
  spotsOf(place).map(([cx, cy]) => svg("circle", { cx, cy, r, ...attributes }));

const keelAt = (place, y) => y - (place.supplies.length ? 20 : 15);

/** A ship, with its letter at the bow and its cargo in a row above. */
function shipAt(berth, { seat, number, at, holds }, { components, names }) {
  const [x, y] = berth;
  const cargo = holds.flat();
  const gap = Math.min(10, SHIP / cargo.length);
  const ship = svg(
    "g",
    { class: "ship" },
    svg("title", null, `${names[seat]}: ship ${shipLetter(number)} at ${at}`),
    stamp(steamer(seat), x, y, SHIP),
    cargo.map((id, i) =>
      stamp(cargoArt(id, components), x + gap * (i - (cargo.length - 1) / 2), y - 14, 13),
    ),
    text(x + 11, y + 3, shipLetter(number)),
  );
  return thing(the.ship(seat, number), ship);
}

/** Ships that share a place lie side by side above it, and then in further rows. */
function harbour(place, fleet, table) {
  const here = fleet.filter((ship) => ship.at === place.id);
  if (!here.length) return null;
  // Far north, there is room for few rows.
  const abreast = Math.min(Math.max(ABREAST, Math.ceil(here.length / 2)), here.length);
  const half = (abreast * SHIP) / 2;
  return spotsOf(place).map(([x, y]) => {
    const left = Math.max(half, Math.min(WIDTH - half, x)) - half + SHIP / 2;
    const berth = (i) => [left + SHIP * (i % abreast), keelAt(place, y) - 29 * Math.floor(i / abreast)];
    return svg(
      "g",
      { class: "harbour", style: `transform-origin: ${x}px ${y}px` },
      here.map((ship, i) => shipAt(berth(i), ship, table)),
    );
  });
}

/** The ship as it would lie at a place, and the lane that takes it there. */
function passage(seat, from, to, components) {
  const place = byId(components.places).get(to);
  const lane = laneBetween(from, to, components);
  return svg(
    "g",
    { class: "passage", style: `--seat: ${seatColour(seat)}` },
    lane && svg("path", { class: "wake", d: lane.d }),
    spotsOf(place).map(([x, y]) => stamp(steamer(seat), x, keelAt(place, y), SHIP, null, { class: "ghost" })),
  );
}

export function preview(move, { view, components }) {
  const [prompt] = view.prompts;
  const at = (seat, ship) => view.companies[seat].ships[ship].at;
  if (move.type === "place_ship") return passage(view.seat, null, move.at, components);
  if (move.type === "sail") return passage(view.seat, at(view.seat, move.ship), move.to, components);
  if (move.type !== "push") return null;
  return passage(prompt.owner, at(prompt.owner, prompt.ship), move.to, components);
}

function legBeingPaid({ view, components }) {
  const { sail, seat } = view.prompts[0] ?? {};
  return sail && passage(seat, view.companies[seat].ships[sail.ship].at, sail.to, components);
}

/** Lights on a contract's destination, and on the ports that have its cargo. */
export function route({ cargo, destination }, components) {
  const goal = byId(components.places).get(destination);
  const sources = cargo.flatMap((id) => portsOf(id, components));
  return [
    ...sources.flatMap((port) => rings(port, 19, { class: "source" })),
    ...rings(goal, 22, { class: "goal" }),
    callouts([goal, ...sources].map((place) => ({ place, words: place.id }))),
  ];
}

/** A phone's map is too small for every name, so it has these, the most useful first. */
function chiefNames(destinations, fleet, places, { view, moves, components }) {
  const leg = ({ type, ship, to }) => {
    const from = type === "sail" && view.companies[view.seat].ships[ship].at;
    return { id: to, cost: laneBetween(from, to, components)?.cost };
  };
  const legs = moves.filter(({ to }) => to).map(leg);
  const seat = view.seat ?? view.current.seat;
  const berths = fleet.filter((ship) => ship.seat === seat && ship.at).map(({ at }) => at);
  const ids = new Set([...legs.map(({ id }) => id), ...berths, ...destinations]);
  const costs = (id) => new Set(legs.filter((each) => each.id === id && each.cost).map(({ cost }) => cost));
  return callouts(
    [...ids].map((id) => ({ place: places.get(id), words: `${id} ${[...costs(id)].join("/")}`.trim() })),
  );
}

export function worldMap(table) {
  const { view, components, contracts } = table;
  if (!charts.has(components)) charts.set(components, drawChart(components));
  const { ground, labels } = charts.get(components);
  const places = byId(components.places);
  const fleet = view.companies.flatMap(({ ships }, seat) =>
    ships.map((ship, number) => ({ ...ship, seat, number })),
  );
  const destination = (id) => contracts.get(id).destination;
  const wanted = view.display.flatMap((pile) => pile.slice(0, 1)).map(destination);
  const own = (view.companies[view.seat]?.contracts ?? []).map(destination);
  return picture(
    "world",
    `0 0 ${WIDTH} ${HEIGHT}`,
    "The world's ports, lanes and ships",
    ground.cloneNode(true),
    wanted.map((id) => rings(places.get(id), 13, { class: "wanted" })),
    own.map((id) => rings(places.get(id), 17, { class: "own", stroke: seatColour(view.seat) })),
    labels.cloneNode(true),
    // All of one size, so that of two close together a click takes the nearer.
    components.places.map((place) =>
      rings(place, 11, { class: "spot" }).map((spot) => thing(the.place(place.id), spot)),
    ),
    legBeingPaid(table),
    components.places.map((place) => harbour(place, fleet, table)),
    svg("g", { class: "chief-names" }, chiefNames([...own, ...wanted], fleet, places, table)),
    svg("g", { class: "route" }),
    svg("g", { "data-previews": "" }),
  );
}
