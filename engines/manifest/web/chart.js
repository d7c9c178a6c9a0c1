// The part of the map that never changes: land, lanes and ports.

import { svg } from "/static/ladder/drawing/draw.js";
import { stamp, text } from "/static/ladder/drawing/art.js";
import { byId, times } from "/static/ladder/drawing/layout.js";
import { cargoArt } from "./art.js";
import { LAKES, LANDS } from "./coasts.js";
import { placeNames } from "./labels.js";
import { HEIGHT, MARGIN, WIDTH, project, spotsOf } from "./projection.js";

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

/** The lane that joins two places, if one does, with its line as `d`. */
export function laneBetween(from, to, { lanes, places }) {
  const lane = lanes.find(({ ends }) => ends.includes(from) && ends.includes(to));
  return lane && { ...lane, d: course(lane, byId(places)).map(through).join("") };
}

function placeMarker(place, components) {
  const { id, kind, supplies } = place;
  const supplied = ([x, y]) =>
    supplies.map((cargo, i) =>
      stamp(
        cargoArt(cargo, components),
        x + 19 * (i - (supplies.length - 1) / 2),
        y,
        20,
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
    text(32, 4, "Red water"),
    svg("circle", { class: "wanted", cx: 118, r: 7 }),
    text(131, 4, "A public contract ends here"),
    text(320, 4, "Point at a contract to see its ports"),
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
  const taken = [
    ...lanes.map(({ middle: [x, y] }) => ({ x, y, width: 14, height: 14, weight: 5 })),
    ...components.places.flatMap(spotsOf).map(([x, y]) => ({ x, y, width: 18, height: 18, weight: 8 })),
    // Where a ship would anchor.
    ...components.places.flatMap(spotsOf).map(([x, y]) => ({ x, y: y - 18, width: 30, height: 18, weight: 0.7 })),
    ...lanes
      .flatMap(({ points }) => dotted(points))
      .map(([x, y]) => ({ x, y, width: 2, height: 2 })),
  ];
  const cost = ({ middle: [x, y], cost, red, ends }) =>
    svg(
      "g",
      { class: `cost ${red ? "red" : ""}` },
      svg("title", null, `${ends.join(" to ")}: ${cost} Move${red ? ", red water" : ""}`),
      svg("circle", { cx: x, cy: y, r: 6.8 }),
      text(x, y + 4.2, cost),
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
    legend(440, 494),
    components.places.map((place) => placeMarker(place, components)),
  );
  return { ground, labels: placeNames(components.places, taken) };
}
