// Finds room on the map for the names of places.

import { svg } from "/static/ladder/drawing/draw.js";
import { text } from "/static/ladder/drawing/art.js";
import { HEIGHT, WIDTH, spotsOf } from "./projection.js";

// As in map.css.
const FONTS = { port: "700 12px", sea: "italic 12px", callout: "700 25px" };
const [LINE, CALLOUT_LINE] = [12, 25];
// A name prefers to be on one line, and to lie on a lane rather than on another name.
const SECOND_LINE = 25;
// A line longer than this reaches to other places, and may be taken for their name.
const LONG_NAME = 85;
const NAME_WEIGHT = 6;
const PASSES = 3;

const ruler = document.createElement("canvas").getContext("2d");
const family = getComputedStyle(document.documentElement).getPropertyValue("--display") || "serif";

function widthOf(words, kind) {
  ruler.font = `${FONTS[kind]} ${family}`;
  return ruler.measureText(words).width;
}

const overlap = (a, b) =>
  Math.max(0, (a.width + b.width) / 2 - Math.abs(a.x - b.x)) *
  Math.max(0, (a.height + b.height) / 2 - Math.abs(a.y - b.y));

const crowding = (box, taken) =>
  taken.reduce((sum, other) => sum + overlap(box, other) * (other.weight ?? 1), 0);

/** Boxes of one size on each side of a point, and `gap` away, moved in from the map's edges. */
function around(spot, gap, { width, height }) {
  const [x, y] = spot;
  const [across, down] = [width / 2 + gap, height / 2 + gap - 2];
  const sides = [
    [across, 1],
    [-across, 1],
    [0, down],
    [across - gap, down],
    [gap - across, down],
    [across - 2, down - 5],
    [2 - across, down - 5],
    [across - 2, 5 - down],
    [2 - across, 5 - down],
    [0, -down],
  ];
  const within = (middle, size, length) => Math.max(size / 2 + 2, Math.min(length - size / 2 - 2, middle));
  return sides.map(([dx, dy]) => ({
    x: within(x + dx, width, WIDTH),
    y: within(y + dy, height, HEIGHT),
    width,
    height,
    weight: NAME_WEIGHT,
  }));
}

function leastCrowded(boxes, taken) {
  const costs = boxes.map((box) => (box.cost ?? 0) + crowding(box, taken));
  return boxes[costs.indexOf(Math.min(...costs))];
}

/** Every box that a place's name could take, with the `cost` of what it would lie on. */
function sitesOf({ id, kind, supplies }, spot, obstacles) {
  const gap = kind === "sea" ? 12 : 5 + 10 * Math.max(0.8, supplies.length);
  const layouts = id.includes(" ") ? [[id], id.split(/ (?=\S+$)/), id.split(" ")] : [[id]];
  return layouts.flatMap((lines) => {
    const width = Math.max(...lines.map((line) => widthOf(line, kind)));
    return around(spot, gap, { width, height: LINE * lines.length }).map((box) => ({
      ...box,
      kind,
      lines,
      cost: crowding(box, obstacles) + SECOND_LINE * (lines.length - 1) + 6 * Math.max(0, width - LONG_NAME),
    }));
  });
}

/** Each name takes its least crowded side, and chooses again once the others have theirs. */
export function placeNames(places, obstacles) {
  const sites = places.flatMap((place) => spotsOf(place).map((spot) => sitesOf(place, spot, obstacles)));
  const chosen = [];
  for (let pass = 0; pass < PASSES; pass++) {
    sites.forEach((boxes, i) => (chosen[i] = leastCrowded(boxes, chosen.toSpliced(i, 1))));
  }
  const written = ({ x, y, height, kind, lines }) =>
    lines.map((line, i) => text(x, y - height / 2 + LINE * (i + 1) - 2, line, { class: `${kind}-name` }));
  return svg("g", { class: "names" }, chosen.map(written));
}

/** A few large names. One that would lie on an earlier one is left out. */
export function callouts(wanted) {
  const spots = wanted.flatMap(({ place }) => spotsOf(place));
  const clear = spots.map(([x, y]) => ({ x, y, width: 44, height: 44, weight: 3 }));
  const written = [];
  const callout = ({ place, words }) => {
    const size = { width: widthOf(words, "callout"), height: CALLOUT_LINE };
    const best = leastCrowded(around(spotsOf(place)[0], 27, size), [...clear, ...written]);
    if (written.some((other) => overlap(best, other) > 100)) return null;
    written.push(best);
    return text(best.x, best.y + 8, words);
  };
  return svg("g", { class: "callouts" }, wanted.map(callout));
}
