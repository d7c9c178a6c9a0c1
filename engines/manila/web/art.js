// Plants, buildings, goods and the signs of the seven actions.

import { seatColour } from "/static/ladder/drawing/draw.js";
import { COIN, DARK, GOLD, WHITE, WOOD, emblem, flat, line, oval, solid } from "/static/ladder/drawing/art.js";

// In the order of the components' plants.
export const PLANTS = [
  [
    solid("#7a5230", "M5 14l7 8l7-8Z"),
    solid(WHITE, "M7 17a4.5 4.5 0 0 1-.5-9a5.5 5.5 0 0 1 11 0a4.5 4.5 0 0 1-.5 9Z"),
  ],
  [
    solid("#7a4a26", oval(12, 12, 9)),
    flat(DARK, oval(9.5, 9, 1.4) + oval(14.5, 9, 1.4) + oval(12, 13, 1.4)),
  ],
  [
    solid("#e2b33c", "M4 20Q1 5 21 3Q22 21 4 20Z"),
    line(DARK, "M2.5 21.5L16 8M9 15v-5M9 15h5", 0.9),
  ],
  [
    solid("#2f7d43", "M11 10Q11 1 21 2Q21 10 11 10Z"),
    solid("#d2362d", oval(7, 12, 4.3) + oval(16, 14, 4.3)),
    solid("#d2362d", oval(10, 18, 4.3)),
  ],
  [
    solid("#9a62b8", "M5 22L7 4h4L9.5 22ZM13 22l1.5-15h4L17.5 22Z"),
    line(WHITE, "M6.5 10h3.5M6 16h3.5M14.3 12h3.5M14 17h3.5"),
    solid("#57a64a", "M9 5Q13-1 21 2Q14 2 9 5Z"),
  ],
];

export const post = (seat, colour = seatColour(seat)) => [
  solid(colour, "M4 11h16v11H4Z"),
  solid(colour, "M12 1.5L23 12H1Z"),
  emblem(seat, 12, 16.8, 3.6),
];

const shed = (colour) => [
  solid(colour, "M1 21V10l4-6h14l4 6v11Z"),
  solid(WHITE, "M1 10l4-6h14l4 6Z"),
];

export const warehouse = (seat) => [...shed(seatColour(seat)), emblem(seat, 12, 15.5, 3.8)];

const boat = (sail, hull) => [
  solid(sail, "M13 0Q22 7 21.5 16H3Q10 9 13 0Z"),
  solid(hull, "M0 17H24L19.5 23H4.5Z"),
];

export const ship = (seat, black) =>
  black
    ? [
        ...boat(DARK, DARK).map((layer) => ({ ...layer, stroke: WHITE })),
        emblem(seat, 14, 11, 4, seatColour(seat)),
      ]
    : [...boat(WHITE, seatColour(seat)), emblem(seat, 14, 11, 4, seatColour(seat))];

export const ANCHOR = [
  line("var(--anchor)", `${oval(12, 4.5, 2.2)}M12 7v14M8 10h8M4 14q1 7 8 7t8-7`, 2),
];
export const FISH = [
  solid("#8cc4dc", "M1.5 12Q9 2 17.5 10.5L22.5 6v12l-5-4.5Q9 22 1.5 12Z"),
  flat(DARK, oval(6.5, 11, 1.1)),
];
export const SANDBAG = [
  solid("#d6bd8a", "M9 7L7 2.5h10L15 7Q22 12 20.5 19Q20 22 12 22T3.5 19Q2 12 9 7Z"),
  line(DARK, "M8.5 7h7", 1.5),
];
export const MONEY = [...COIN, solid("#a87a12", "M10 10h4v4h-4Z")];
export const TYPHOON = [
  line(
    "var(--ink)",
    "M12 12a2 2 0 0 1 4 0a4.5 4.5 0 0 1-9 0a7 7 0 0 1 14 0a9.5 9.5 0 0 1-16 7",
    1.8,
  ),
];
export const STAR = [
  solid(GOLD, "M12 1.5l3.2 6.8l7.3 1l-5.3 5.1l1.3 7.3L12 18.2l-6.5 3.5l1.3-7.3L1.5 9.3l7.3-1Z"),
];

export const ACTIONS = {
  sail: boat(WHITE, WOOD),
  field: [
    solid("#b98a4e", "M2 3h10v9h10v9H2Z"),
    line("#5d8a35", "M4.5 6h5M4.5 9.5h5M4.5 14.5h15M4.5 18h15", 1.5),
  ],
  warehouse: [...shed("#9aa0a3"), flat(DARK, "M9 13h6v8H9Z")],
  sandbags: SANDBAG,
  fish: FISH,
  trade: MONEY,
  manila: [
    solid("#e9b7c0", "M2 22V11h5V7l5-5.5L17 7v4h5v11Z"),
    flat(DARK, `M9 22v-5a3 3 0 0 1 6 0v5Z${oval(12, 9, 1.6)}`),
  ],
};

const CUBE_COLOURS = {
  turquoise: "#35bdbd",
  brown: "#8d5a2b",
  gray: "#9aa0a3",
  black: "#303030",
  red: "#d2362d",
  pink: "#f2a0c0",
};

export const cube = (colour) => [
  {
    ...solid(CUBE_COLOURS[colour] ?? colour, "M12 1.5l9.5 5v11l-9.5 5l-9.5-5v-11Z"),
    stroke: "var(--muted)",
  },
  flat("#ffffff55", "M12 1.5l9.5 5l-9.5 5l-9.5-5Z"),
  flat("#00000030", "M12 11.5l9.5-5v11l-9.5 5Z"),
];

/** @type {[RegExp, object[]][]} */
const TILE_SIGNS = [
  [/typhoon/, TYPHOON],
  [/fish/, FISH],
  [/sandbag|storage/, SANDBAG],
  [/coin|trade|income/, MONEY],
  [/sail|ship|post/, ACTIONS.sail],
  [/field/, ACTIONS.field],
  [/warehouse/, ACTIONS.warehouse],
  [/plant|delivery/, PLANTS[2]],
  [/manila|tile|copy/, ACTIONS.manila],
];

/** A Manila tile bears the sign of what it concerns. */
export const tileArt = (name) => TILE_SIGNS.find(([subject]) => subject.test(name))?.[1] ?? STAR;
