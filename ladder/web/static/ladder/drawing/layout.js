// The furniture that every board has: a status line, areas, player panels, cards and tracks.

import { html, seatColour, seatLabel, seatShape } from "./draw.js";
import { picture } from "./art.js";

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export const byId = (items) => new Map(items.map((item) => [item.id, item]));

/** An id such as `tail_wind`, as people write it. */
export const spoken = (id) => id[0].toUpperCase() + id.slice(1).replaceAll(/[_-]/g, " ");

export const box = (kind, ...children) => html("div", { class: kind }, children);

export const row = (...children) => box("pieces", children);

export const note = (...words) => html("span", { class: "remark" }, words);

export const badge = (...words) => html("span", { class: "flag" }, words);

export const status = (headline, ...details) =>
  box(
    "state",
    html("strong", null, headline),
    details.map((detail) => detail && html("span", null, detail)),
  );

export const area = (kind, title, ...children) =>
  html("section", { class: `area ${kind}` }, html("h3", { "aria-level": 2 }, title), children);

/** A captioned row of pieces, or nothing if there are none. */
export const shelf = (caption, ...pieces) =>
  pieces.flat(Infinity).some(Boolean) && box("shelf", note(caption), row(pieces));

/** Scrolls sideways, by keyboard too, where the screen is narrower than its contents. */
export const pan = (label, ...children) =>
  html("div", { class: "pan", tabindex: 0, role: "group", "aria-label": label }, children);

export const seatMarker = (seat, names) =>
  picture("marker", "-1.2 -1.2 2.4 2.4", names[seat], seatShape(seat, 0, 0, 1));

/** Gives an element the names by which moves and events find it. */
export function thing(names, element) {
  element.dataset.thing = [names].flat().join(" ");
  return element;
}

/** Makes an element part of a sheet. A narrow screen shows one sheet at a time. */
export function sheet(name, element) {
  element.dataset.sheet = name;
  return element;
}

/** `acting` is true for the seat to move, or else the seat's role in words. */
export const playerPanel = ({ seat, names, score, acting }, ...children) =>
  html(
    "section",
    {
      class: `player ${acting && acting !== "forfeited" ? "acting" : ""}`,
      style: `--seat: ${seatColour(seat)}`,
    },
    html(
      "h3",
      { "aria-level": 2 },
      thing(`seat-${seat}`, seatLabel(seat, names)),
      acting && badge(acting === true ? "to move" : acting),
      html("span", { class: "score", title: "Points" }, score),
    ),
    children,
  );

export const face = (kind, label, ...children) =>
  html("div", { class: `face ${kind}`, title: label }, children);

export const back = (kind, label, ...children) =>
  html("div", { class: `back ${kind}`, title: label, role: "img", "aria-label": label }, children);

export const deck = (kind, name, size) =>
  back(`${kind} ${size ? "stack" : "spent"}`, `${name}: ${size}`, html("b", null, size));

/** Spaces from 0 to `end`, with each seat's marker on its own. `marks` names the special ones. */
export function track(end, positions, names, marks = {}) {
  const space = (step) =>
    box(
      `step ${step in marks ? "marked" : ""}`,
      html("small", null, step),
      positions.map(
        (position, seat) => Math.min(position, end) === step && seatMarker(seat, names),
      ),
      step in marks && html("b", null, marks[step]),
    );
  return box("steps", times(end + 1, space));
}
