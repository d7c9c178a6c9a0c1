// Cargo, ships, dice and the signs on action cards.

import { seatColour } from "/static/ladder/drawing/draw.js";
import { DARK, GOLD, WHITE, WOOD, emblem, flat, line, oval, solid } from "/static/ladder/drawing/art.js";

const crate = (colour) =>
  solid(
    colour,
    "M4 1.5H20Q22.5 1.5 22.5 4V20Q22.5 22.5 20 22.5H4Q1.5 22.5 1.5 20V4Q1.5 1.5 4 1.5Z",
  );

const passenger = (colour, ...hat) => [
  solid(colour, oval(12, 12, 11)),
  solid(WHITE, "M5.5 20Q6.5 15 12 15T18.5 20Q12 25 5.5 20Z"),
  solid("#f3d2ae", oval(12, 11.5, 3.8)),
  ...hat,
];

// Goods are square and passengers round.
const CARGO = {
  coffee: [
    crate("#6b4226"),
    flat("#e8c9a0", oval(12, 12, 5.5, 7.5)),
    line("#6b4226", "M13 4.5Q9 9 12 12T11 19.5", 1.5),
  ],
  copper: [
    crate("#c8642d"),
    solid("#ffd2ae", "M4 18l1.5-5h5l1.5 5ZM12 18l1.5-5h5l1.5 5ZM8 12l1.5-5h5l1.5 5Z"),
  ],
  cotton: [
    crate("#6fa8d6"),
    line(DARK, "M12 15v5", 1.5),
    flat(WHITE, oval(8, 12, 3.8) + oval(16, 12, 3.8) + oval(12, 8, 4) + oval(12, 13, 3.5)),
  ],
  motorcycles: [
    crate("#b92f35"),
    line(
      WHITE,
      `${oval(6.8, 15, 3)}${oval(17.2, 15, 3)}M6.8 15L10 11h5l-3 4M17.2 15L14.5 7H12.5M7 9.5h3`,
      1.4,
    ),
  ],
  rubber: [crate("#3a3f45"), line("#cfd4d8", oval(12, 12, 6), 3.4)],
  sugar: [
    crate("#e79ab8"),
    solid(WHITE, "M12 4.5l7 3.5v8l-7 3.5l-7-3.5v-8Z"),
    line(DARK, "M5 8l7 3.5l7-3.5M12 11.5v8", 0.8),
  ],
  tea: [
    crate("#3b8547"),
    flat("#e3f5c8", "M5 19Q3.5 6 19.5 4.5Q20 19 5 19Z"),
    line("#3b8547", "M5 19L15 9"),
  ],
  wool: [
    crate("#d9c58f"),
    line(DARK, "M9 15v4M14 15v4", 1.5),
    solid(WHITE, oval(11, 11.5, 7, 5)),
    flat(DARK, oval(17.5, 9.5, 2.8, 2.3)),
  ],
  emigrants: passenger("#8460b3", solid("#d8c9a8", "M7.8 10Q8 5.5 13 6.3Q16 7 16 8.7l3 1.3Z")),
  engineers: passenger("#2f6fb0", solid(GOLD, "M6.5 10.3L7.8 9Q8 5 12 5T16.2 9l1.3 1.3Z")),
  merchants: passenger("#2aa69a", solid(DARK, "M6.5 9.5V8.5H9V3h6v5.5h2.5v1Z")),
  tourists: passenger(
    "#f2b632",
    solid(WHITE, "M3.5 9.5L8.5 7.5Q12 3 15.5 7.5l5 2Z"),
    flat(DARK, "M8.3 10.5h7.4v2.2h-7.4Z"),
  ),
};

/** A retyped set may name cargo that has no art, and that is told apart by its colour. */
export function cargoArt(id, components) {
  if (Object.hasOwn(CARGO, id)) return CARGO[id];
  const index = components.cargo.findIndex((cargo) => cargo.id === id);
  const colour = `hsl(${index * 150} 55% 50%)`;
  const slats = line(WHITE, "M6 6h12v12H6ZM6 6l12 12M18 6L6 18");
  return components.cargo[index].kind === "goods" ? [crate(colour), slats] : passenger(colour);
}

export const steamer = (seat) => [
  solid(seatColour(seat), "M9.5 8l.5-5h3.5l.5 5Z"),
  solid(WHITE, "M5.5 12V7.5h12V12Z"),
  solid(seatColour(seat), "M0 11.5H24.5L20.5 20H3Z"),
  emblem(seat, 12, 15.8, 3),
];

const INK = "var(--ink)";
const SKULL = "M12 2.5Q19 2.5 19 9.5Q19 13 16 14v3H8v-3Q5 13 5 9.5Q5 2.5 12 2.5Z";

export const PIRATE = [
  line(INK, "M4 15l16 7M20 15L4 22", 2),
  solid(WHITE, SKULL),
  flat(DARK, oval(9.2, 9.8, 1.9) + oval(14.8, 9.8, 1.9)),
];
export const MOVE = [solid("#5aa9d6", "M2 8h10V3l10 9l-10 9v-5H2Z")];

const SHIELD = [
  solid("#5aa9d6", "M12 2l8.5 3Q21 17 12 22Q3 17 3.5 5Z"),
  line(WHITE, "M8 11.5l3 3l5-6", 2),
];
const WIND = [line(INK, "M2 9h12a3 3 0 1 0-3-3M2 13h17a3 3 0 1 1-3 3M4 17h7", 1.7)];
const WAVES = [
  line(
    "#3b8fc4",
    "M2 7q2.5-4 5 0t5 0t5 0t5 0M2 13q2.5-4 5 0t5 0t5 0t5 0M2 19q2.5-4 5 0t5 0t5 0t5 0",
    2,
  ),
];
const PAPER = [
  solid(WHITE, "M5 2h10l4 4v16H5Z"),
  line(DARK, "M8 8h7M8 11h8M8 14h4", 0.9),
  solid("#c4432e", oval(15.5, 18, 2.4)),
];
const CARDS = [
  solid("#5aa9d6", "M2 6l10-3l4 15l-10 3Z"),
  solid(WHITE, "M10 4h11v16H10Z"),
  line(DARK, "M15.5 9v6M12.5 12h6", 1.5),
];
const CRATES = [
  solid(WOOD, "M2 13h9.5v9H2ZM12.5 13H22v9h-9.5ZM7 3h10v9H7Z"),
  line(DARK, "M2 13l9.5 9M12.5 13l9.5 9M7 3l10 9", 0.7),
];
const SLUMP = [line(INK, "M3 3v18h18"), line("var(--danger)", "M6 5l4 7l3-3l7 8M20 12v5h-5", 2)];
const WHEEL = [
  line(WOOD, "M12 1.5v21M1.5 12h21M4.5 4.5l15 15M19.5 4.5l-15 15", 1.6),
  line(WOOD, oval(12, 12, 7), 2.4),
  solid(GOLD, oval(12, 12, 2.4)),
];

/** @type {[RegExp, object[]][]} */
const SIGNS = [
  [/defence|rescue/, SHIELD],
  [/pirate|theft|mutiny/, PIRATE],
  [/wind|ritz/, WIND],
  [/storm|whirlpool|seas/, WAVES],
  [/contract|renegotiate/, PAPER],
  [/refuel|up_and_up|knees|level|rent/, CARDS],
  [/stacked|hedging|trade/, CRATES],
  [/crisis|crash/, SLUMP],
];

/** Abilities of one family share a sign. */
export const abilityArt = (ability) => SIGNS.find(([family]) => family.test(ability))?.[1] ?? WHEEL;
