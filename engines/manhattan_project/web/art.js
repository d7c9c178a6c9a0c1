// Workers, goods, bombs and the skylines of buildings.

import { DARK, GOLD, emblem, flat, line, oval, solid } from "/static/ladder/drawing/art.js";
import { seatColour } from "/static/ladder/drawing/draw.js";

const GREY = "#a3a7aa";

// A worker's kind shows in the hat, and its owner in the coat.
const HATS = {
  laborer: [solid("#7a5230", "M7.3 6.5Q7.5 2.5 13 3.2Q16.3 3.7 16.5 5.3l3 1.2Z")],
  engineer: [
    solid("#ffd21f", "M5 7.5L6.8 6Q7 .5 12 .5T17.2 6L19 7.5Z"),
    line(DARK, "M12 .8V5", 0.8),
  ],
  scientist: [
    solid("var(--ink)", "M8 4v2.5h8V4Z"),
    solid("var(--ink)", "M12 0l9.5 3L12 5.5L2.5 3Z"),
    line(DARK, oval(10, 8.7, 1.4) + oval(14, 8.7, 1.4), 0.7),
  ],
  any: [],
};

const figure = (kind, coat) => [
  solid(coat, "M3.5 23.5V18Q3.5 12.5 12 12.5T20.5 18v5.5Z"),
  solid("#f3d2ae", oval(12, 8.3, 4.6)),
  ...HATS[kind],
];

/** A worker on the table. A contractor, who has no owner, is grey. */
export const workerArt = (kind, owner) =>
  owner === null
    ? figure(kind, GREY)
    : [...figure(kind, seatColour(owner)), emblem(owner, 12, 18.5, 3.4)];

/** A worker as a card prints it. */
export function printedWorker(kind) {
  const [coat, ...head] = figure(kind, "none");
  return [{ ...coat, stroke: "var(--ink)" }, ...head];
}

const drum = (colour, letter) => [
  solid(colour, "M4 4Q12 0 20 4V20Q12 24 4 20Z"),
  line(DARK, letter, 1.7),
];

export const GOODS = {
  yellowcake: [
    solid("#f7d417", "M12 3l9 4.5v9L12 21l-9-4.5v-9Z"),
    flat("#00000022", "M12 12l9-4.5v9L12 21Z"),
    line(DARK, "M3 7.5l9 4.5l9-4.5M12 12v9", 0.7),
  ],
  uranium: drum("#8fd35f", "M8.5 7.5v6a3.5 3.5 0 0 0 7 0v-6"),
  plutonium: drum("#f59a6b", "M9.5 17.5v-10h3a3 3 0 0 1 0 6h-3"),
  fighters: [
    solid(
      "#a9c6dc",
      "M12 2l1.8 6.5L21 14v2l-7.5-2l-.3 4.5l3 2.5v1L12 21l-4.2 1v-1l3-2.5l-.3-4.5L3 16v-2l7.2-5.5Z",
    ),
  ],
  bombers: [
    solid(
      "#8b9660",
      "M12 1q2 1 2 7h1.5V5.5h2V8.3L23.5 10v3l-9.5-.5l-.5 6.5l4.5 1v2.5H6V20l4.5-1l-.5-6.5L.5 13v-3l6-1.7V5.5h2V8H10q0-6 2-7Z",
    ),
  ],
  spies: [
    solid("#f3d2ae", oval(12, 12, 5.5)),
    solid("#77808c", "M2 22l3-8l7 5l7-5l3 8ZM2 10l4.5-1.5L8 2.5l4 1l4-1l1.5 6L22 10Z"),
    flat(DARK, "M7 11h10v2.6h-4l-1-1l-1 1H7Z"),
  ],
  laborers: printedWorker("laborer"),
  engineers: printedWorker("engineer"),
  scientists: printedWorker("scientist"),
};

export const BLAST = [
  solid(
    "#e8512c",
    "M12 1l2.5 6l6-3.5l-2.5 6.5l5.5 2.5l-6 2.5l3 6.5l-6.5-3.5L11.5 23l-2-5.5l-6.5 3l3-6.5L.5 11l6-1.5L4 3l5.5 4Z",
  ),
  flat(GOLD, oval(12, 12, 3.5)),
];
export const CLOUD = [
  solid("#f59a6b", "M10 12h4q0 7 5 10H5q5-3 5-10Z"),
  solid(GOLD, "M6 13a4 4 0 0 1-.5-8Q12-1.5 18.5 5a4 4 0 0 1-.5 8Z"),
];

// Slim for uranium and stout for plutonium, on a strip 48 by 24.
export const CASINGS = {
  uranium: [
    solid("#77808c", "M2 5h6l6 5v4l-6 5H2Z"),
    solid("#8fd35f", "M8 12l8-5h24q6 0 6 5t-6 5H16Z"),
    line(DARK, "M22 7v10M38 7v10", 0.8),
  ],
  plutonium: [
    solid("#77808c", "M4 4h8l6 6v4l-6 6H4Z"),
    solid("#f59a6b", "M11 12Q19 2 30 2t13 10q-2 10-13 10T11 12Z"),
    line(DARK, "M30 2v20", 0.8),
  ],
};

const skyline = (d) => [{ ...flat("currentColor", d), "fill-rule": "evenodd" }];

export const SKYLINES = {
  construction: skyline("M5 22V7H1V5l5-3l17 3v2h-3v5h2v4h-5v-4h2V7H8v15Z"),
  factory: skyline("M1 22V12l6-4v4l6-4v4h4V2h4v10h2v10ZM4 16v3h3v-3ZM10 16v3h3v-3ZM16 16v3h3v-3Z"),
  mine: skyline(
    "M2 22L8 8a4.5 4.5 0 1 1 6 0l4 8l5 6ZM11 10l-2 5h4ZM8 17l-1.5 4h9L14 17ZM11 3a1.7 1.7 0 1 0 .1 0Z",
  ),
  university: skyline(
    "M1 9l11-7l11 7v1h-2v9h2v3H1v-3h2v-9H1ZM6 10v9h2v-9ZM11 10v9h2v-9ZM16 10v9h2v-9Z",
  ),
  enrichment: skyline(
    "M1 22v-3h1V7a2.7 2.7 0 0 1 5.4 0v12h1.9V4a2.7 2.7 0 0 1 5.4 0v15h1.9V7A2.7 2.7 0 0 1 22 7v12h1v3Z",
  ),
  reactor: skyline("M1 22Q5 12 4 4h9q-1 5 1 11a5 5 0 0 1 9 2v5ZM5 2.5Q8-1 14 1L12 2.5Z"),
  air_strike: skyline(GOODS.bombers[0].d),
  repair: skyline("M2 19l10-10a6 6 0 0 1 7-7l-3 3l.5 2.5L19 8l3-3a6 6 0 0 1-7 7L5 22Z"),
  design_bomb: skyline("M2 3h20v18H2ZM4.5 8v8l4-3q3 4 7 3.5t4-4.5t-4-4.5t-7 3.5Z"),
  espionage: skyline(
    "M1 12Q12-1 23 12Q12 25 1 12ZM12 7.5a4.5 4.5 0 1 0 .1 0ZM12 10a2 2 0 1 1-.1 0Z",
  ),
};
SKYLINES.aircraft = skyline(GOODS.fighters[0].d);
