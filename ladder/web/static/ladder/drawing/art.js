// A piece of art is a list of layers on a 24 by 24 square, drawn from the bottom up.

import { html, seatShape, svg } from "./draw.js";

export const [DARK, WHITE, GOLD, WOOD] = ["#2b2620", "#fffdf6", "#eebc3f", "#a9743f"];

export const solid = (fill, d) => ({ d, fill, stroke: DARK, "stroke-width": 0.9 });
export const flat = (fill, d) => ({ d, fill });
export const line = (stroke, d, width = 1.2) => ({
  d,
  stroke,
  fill: "none",
  "stroke-width": width,
});

export const oval = (x, y, across, down = across) =>
  `M${x - across} ${y}a${across} ${down} 0 1 0 ${2 * across} 0a${across} ${down} 0 1 0 ${-2 * across} 0Z`;

/** A seat's shape as a layer, so that a piece does not tell its owner by colour alone. */
export const emblem = (seat, x, y, radius, fill = "var(--card)") => {
  const shape = seatShape(seat, x, y, radius);
  return { d: shape.getAttribute("d"), transform: shape.getAttribute("transform"), fill };
};

export const COIN = [solid(GOLD, oval(12, 12, 10)), line("#a87a12", oval(12, 12, 7.6), 0.8)];

const layers = (art) => art.map((layer) => svg("path", layer));

/** Art inside an SVG, centred on a point. With a label, it has a tooltip. */
export const stamp = (art, x, y, size, label, attributes) =>
  svg(
    "g",
    { transform: `translate(${x - size / 2} ${y - size / 2}) scale(${size / 24})`, ...attributes },
    label && svg("title", null, label),
    layers(art),
  );

/** A drawing among HTML. Without a label it is decoration. */
export const picture = (kind, viewBox, label, ...children) =>
  svg(
    "svg",
    { class: kind, viewBox, role: label && "img", "aria-hidden": !label },
    label && svg("title", null, label),
    children,
  );

export const icon = (art, label, kind = "") =>
  picture(`icon ${kind}`, "0 0 24 24", label, layers(art));

export const text = (x, y, words, attributes) => svg("text", { x, y, ...attributes }, words);

export const coin = (value) =>
  picture(
    "icon coin",
    "0 0 24 24",
    `$${value}`,
    layers(COIN),
    text(12, 12, value, { "font-size": value > 99 ? 8 : 12 }),
  );

/** So many of a thing, as its icon and a number. */
export const amount = (art, count, label) =>
  html(
    "span",
    {
      class: `amount ${count ? "" : "none"}`,
      role: "img",
      "aria-label": `${count} ${label}`,
      title: label,
    },
    icon(art),
    count,
  );
