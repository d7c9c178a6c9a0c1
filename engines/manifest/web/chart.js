// The part of the map that never changes: land, lanes and ports.

import { svg } from "/static/ladder/drawing/draw.js";
import { stamp, text } from "/static/ladder/drawing/art.js";
import { byId, times } from "/static/ladder/drawing/layout.js";
import { cargoArt } from "./art.js";
import { LAKES, LANDS } from "./coasts.js";

export const [WIDTH, HEIGHT] = [1000, 510];
const MARGIN = 20;
const EQUATOR = 290;
const LETTER_WIDTHS = { port: 5.7, sea: 4.4 };
const TOO_CROWDED = 60;

/** Widens the crowded Atlantic at the cost of the empty Pacific, and stretches high latitudes. */
function project([longitude, latitude]) {
  const angle = (longitude * Math.PI) / 180;
  const x = WIDTH / 2 + ((WIDTH / 2 - MARGIN) * (angle + 0.2 * Math.sin(angle))) / Math.PI;
  return [x, EQUATOR - 3.05 * (latitude + latitude ** 3 / 20000)];
}

/** Where a place is drawn: twice, if it lies on the edge of the map. */
export const spotsOf = ({ longitude, latitude }) =>
  (Math.abs(longitude) === 180 ? [-180, 180] : [longitude]).map((east) =>
    project([east, latitude]),
  );

const through = (points) =>
  `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;
const outlines = (shapes) => shapes.map((shape) => `${through(shape.map(project))}Z`).join("");

/** A lane's points, taking each stretch the short way round the globe. */
function course(lane, places) {
  const [from, to] = lane.ends.map((id) => [places.get(id).longitude, places.get(id).latitude]);
  const points = [from];
  for (const [longitude, latitude] of [...lane.via, to]) {
    const laps = Math.round((points.at(-1)[0] - longitude) / 360);
    points.push([longitude + 360 * laps, latitude]);
  }
  const easts = points.map(([longitude]) => longitude);
  return [-360, 0, 360]
    .filter((shift) => Math.min(...easts) + shift < 180 && Math.max(...easts) + shift > -180)
    .map((shift) => points.map(([longitude, latitude]) => project([longitude + shift, latitude])));
}

function halfway(points) {
  const lengths = points
    .slice(1)
    .map(([x, y], i) => Math.hypot(x - points[i][0], y - points[i][1]));
  let left = lengths.reduce((sum, length) => sum + length) / 2;
  let leg = 0;
  while (left > lengths[leg]) left -= lengths[leg++];
  const share = left / lengths[leg] || 0;
  return points[leg].map((start, axis) => start + share * (points[leg + 1][axis] - start));
}

/** Points along a lane, close enough together for names to keep clear of it. */
const dotted = (points) =>
  points.slice(1).flatMap(([x, y], i) => {
    const [dx, dy] = [points[i][0] - x, points[i][1] - y];
    const count = Math.ceil(Math.hypot(dx, dy) / 4);
    return times(count, (dot) => [x + (dx * dot) / count, y + (dy * dot) / count]);
  });

const overlap = (a, b) =>
  Math.max(0, (a.width + b.width) / 2 - Math.abs(a.x - b.x)) *
  Math.max(0, (a.height + b.height) / 2 - Math.abs(a.y - b.y));

/** Puts a place's name on whichever side is least crowded. Ships anchor above it. */
function placeName(place, taken) {
  const [[x, y]] = spotsOf(place);
  const width = place.id.length * LETTER_WIDTHS[place.kind];
  const aside =
    width / 2 + 4 + 8 * Math.max(place.kind === "port" ? 1 : 0.5, place.supplies.length);
  const sides = [
    [aside, 1],
    [-aside, 1],
    [0, 14],
    [aside - 5, 12],
    [5 - aside, 12],
    [aside, -9],
    [-aside, -9],
  ];
  const boxes = sides
    .map(([dx, dy]) => ({ x: x + dx, y: y + dy, width, height: 11 }))
    .filter((box) => Math.abs(box.x - WIDTH / 2) + width / 2 < WIDTH / 2);
  const crowding = (box) => taken.reduce((sum, other) => sum + overlap(box, other), 0);
  const best = boxes.reduce((least, box) => (crowding(box) < crowding(least) ? box : least));
  // A sea with no room for its name still has a tooltip.
  if (place.kind === "sea" && crowding(best) > TOO_CROWDED) return null;
  taken.push(best);
  return text(best.x, best.y + 3.5, place.id, { class: `${place.kind}-name` });
}

function placeMarker(place, components) {
  const { id, kind, supplies } = place;
  const supplied = ([x, y]) =>
    supplies.map((cargo, i) =>
      stamp(
        cargoArt(cargo, components),
        x + 17 * (i - (supplies.length - 1) / 2),
        y,
        18,
        `${id} supplies ${cargo}`,
      ),
    );
  const plain = ([cx, cy]) =>
    svg("circle", { class: kind, cx, cy, r: kind === "port" ? 5 : 4.5 }, svg("title", null, id));
  return spotsOf(place).map(supplies.length ? supplied : plain);
}

function graticule() {
  const meridians = times(11, (i) => `M${project([30 * i - 150, 0])[0]} 0V${HEIGHT}`);
  const parallels = times(5, (i) => `M0 ${project([0, 30 * i - 60])[1]}H${WIDTH}`);
  return svg("path", { class: "graticule", d: [...meridians, ...parallels].join("") });
}

const compass = (x, y) =>
  svg(
    "g",
    { class: "compass", transform: `translate(${x} ${y})` },
    svg("circle", { r: 19 }),
    svg("path", { d: "M0-30L5-5L30 0L5 5L0 30L-5 5L-30 0L-5-5Z" }),
    svg("path", { class: "shaded", d: "M0-30L5-5L0 0L30 0L5 5L0 0L0 30L-5 5L0 0L-30 0L-5-5L0 0Z" }),
  );

const legend = (x, y) =>
  svg(
    "g",
    { class: "legend", transform: `translate(${x} ${y})` },
    svg("path", { class: "red-water", d: "M0 0h22" }),
    svg("path", { class: "lane red", d: "M0 0h22" }),
    text(32, 3.5, "Red water"),
    svg("circle", { class: "wanted", cx: 112, r: 7 }),
    text(125, 3.5, "Wanted by a public contract"),
  );

export function drawChart(components) {
  const places = byId(components.places);
  const lanes = components.lanes.flatMap((lane) =>
    course(lane, places).map((points) => ({
      ...lane,
      points,
      d: through(points),
      middle: halfway(points),
    })),
  );
  const berths = components.places.filter(({ kind }) => kind === "port").flatMap(spotsOf);
  const taken = [
    ...lanes.map(({ middle: [x, y] }) => ({ x, y, width: 13, height: 13 })),
    ...components.places.flatMap(spotsOf).map(([x, y]) => ({ x, y: y - 4, width: 16, height: 24 })),
    ...lanes
      .flatMap(({ points }) => dotted(points))
      .map(([x, y]) => ({ x, y, width: 2, height: 2 })),
  ];
  const cost = ({ middle: [x, y], cost, red, ends }) =>
    svg(
      "g",
      { class: `cost ${red ? "red" : ""}` },
      svg("title", null, `${ends.join(" to ")}: ${cost} Move${red ? ", red water" : ""}`),
      svg("circle", { cx: x, cy: y, r: 5.5 }),
      text(x, y + 3.2, cost),
    );
  const land = outlines(LANDS);
  const inside = WIDTH - 2 * MARGIN;
  const ground = svg(
    "g",
    null,
    // A nested drawing clips whatever runs past longitude 180.
    svg(
      "svg",
      { x: MARGIN, width: inside, height: HEIGHT, viewBox: `${MARGIN} 0 ${inside} ${HEIGHT}` },
      svg("rect", { class: "ocean", width: WIDTH, height: HEIGHT }),
      graticule(),
      svg("path", { class: "shallows", d: land }),
      svg("path", { class: "land", d: land }),
      svg("path", { class: "lake", d: outlines(LAKES) }),
      lanes.map(({ red, d }) => red && svg("path", { class: "red-water", d })),
      lanes.map(({ red, d }) => svg("path", { class: `lane ${red ? "red" : ""}`, d })),
      lanes.map(cost),
    ),
    compass(100, 450),
    legend(560, 492),
    components.places.map((place) => placeMarker(place, components)),
  );
  const labels = ["port", "sea"].map((kind) =>
    components.places.map((place) => place.kind === kind && placeName(place, taken)),
  );
  return { ground, labels: svg("g", null, labels) };
}
