// Builds HTML and SVG from data. Strings become text nodes, so no text is ever read as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === null || value === undefined || value === false) continue;
    if (typeof value === "function") element.addEventListener(name, value);
    // Through the object model, which a Content-Security-Policy allows.
    else if (name === "style") element.style.cssText = value;
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** @type {(tag: string, attributes?: object, ...children: any[]) => any} */
export const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: object, ...children: any[]) => any} */
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const seatColour = (seat) => `var(--seat-${seat % 5})`;

// Circle, square, triangle, diamond and star, each about two units wide, around the origin.
const SHAPES = [
  "M-.95 0a.95 .95 0 1 0 1.9 0a.95 .95 0 1 0-1.9 0Z",
  "M-.85-.85H.85V.85H-.85Z",
  "M0-1.05L1.05.85H-1.05Z",
  "M0-1.1L1.05 0L0 1.1L-1.05 0Z",
  "M0-1.1L.33-.38L1.1-.3L.53.24L.68 1L0 .62L-.68 1L-.53.24L-1.1-.3L-.33-.38Z",
];

/** A seat's shape in its colour, for use inside an SVG. */
export const seatShape = (seat, x, y, radius, attributes) =>
  svg("path", {
    d: SHAPES[seat % SHAPES.length],
    transform: `translate(${x} ${y}) scale(${radius})`,
    fill: seatColour(seat),
    ...attributes,
  });

/** A seat's shape and its bot's name, for use among text. */
export const seatLabel = (seat, names) =>
  html(
    "span",
    { class: "seat-label" },
    svg("svg", { viewBox: "-1.2 -1.2 2.4 2.4", "aria-hidden": true }, seatShape(seat, 0, 0, 1)),
    names[seat],
  );
