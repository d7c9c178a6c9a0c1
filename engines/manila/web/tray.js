// The choices that have no place on the board, as pictures: shapes, boosts and trades.

import { html } from "/static/ladder/drawing/draw.js";
import { icon } from "/static/ladder/drawing/art.js";
import { box, note, thing, times } from "/static/ladder/drawing/layout.js";
import { ACTIONS, FISH, MONEY, PLANTS, SANDBAG, warehouse } from "./art.js";
import { fieldTile } from "./cells.js";
import { shapeLabel } from "./labels.js";

const HEADINGS = {
  boost: "Pay for more AP?",
  sail: "Choose an arrow on the map, or",
  field: "Choose an island on the map, or",
  shape: "Choose a field",
  orientation: "Choose how it lies",
  warehouse: "Choose a column",
  trade: "Sell fish, or pay 1 to move plants or add storage",
  manila: "Take a step?",
  free_plant: "Take your free plant?",
};
// These have so many answers that the tray takes the room of the actions too.
const LONG = ["shape", "orientation", "trade"];
// So that every field in the tray has the same scale.
const LONGEST_FIELD = 4;

const plantIcon = (plant, { plants }) => icon(PLANTS[plants.indexOf(plant)], plant);
const chipFace = (icons, words) => [box("signs", icons), note(words)];

const FACES = {
  boost: ({ coins, fish }) =>
    coins + fish
      ? chipFace(
          [times(coins, () => icon(MONEY, "coin")), times(fish, () => icon(FISH, "fish"))],
          `+${coins + fish} AP`,
        )
      : note("No more AP"),
  stop: () => note("Do no more"),
  choose_shape: ({ shape }, { components }) => [
    fieldTile(components.shapes[shape], null, LONGEST_FIELD),
    note(shapeLabel(shape)),
  ],
  choose_orientation: ({ rows }) => fieldTile(rows, null, LONGEST_FIELD, LONGEST_FIELD),
  choose_column({ plant }, { view, components }) {
    const { seat } = view.prompts[0];
    const built = view.players[seat].warehouses_built[plant];
    return chipFace(
      [icon(warehouse(seat)), plantIcon(plant, components)],
      `${components.warehouse_costs[built]} AP: ×${components.warehouse_factors[built + 1]}`,
    );
  },
  sell_fish: ({ count }) => chipFace(times(count, () => icon(FISH, "fish")), "Sell"),
  move_plants: ({ plants }, { components }) =>
    box("signs", plants.map((plant) => plantIcon(plant, components))),
  activate_storage: () => chipFace(icon(SANDBAG), "+2 storage"),
  advance: () => chipFace(icon(ACTIONS.manila), "One step"),
  take_free_plant: ({ plant }, { components }) => chipFace(plantIcon(plant, components), plant),
};

/** The name of a move's chip, if it has one. Paying with a coin or a fish shares a chip. */
export function chipOf(move, { view }) {
  if (!(move.type in FACES) || view.prompts[0].kind === "action") return null;
  return `chip-${encodeURIComponent(Object.values({ ...move, pay: "" }).join())}`;
}

export function tray(table) {
  const chips = new Map(table.moves.map((move) => [chipOf(move, table), move]));
  chips.delete(null);
  if (!chips.size) return null;
  const { kind, ap, boost_left } = table.view.prompts[0];
  const heading = boost_left && !ap ? HEADINGS.boost : HEADINGS[kind];
  return html(
    "section",
    { class: `area tray ${kind}-tray ${LONG.includes(kind) ? "long" : ""}`, "data-choices": "" },
    html("h3", null, heading),
    html(
      "div",
      { class: "chips", tabindex: 0, role: "group", "aria-label": "Choices" },
      [...chips].map(([name, move]) => thing(name, box("chip", FACES[move.type](move, table)))),
    ),
  );
}
