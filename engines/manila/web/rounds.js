// The cubes that choose each round's actions, the typhoon that ends each season, and the supply.

import { html } from "/static/ladder/drawing/draw.js";
import { amount, icon } from "/static/ladder/drawing/art.js";
import { area, back, box, face, note, row, spoken, thing, times } from "/static/ladder/drawing/layout.js";
import { ACTIONS, PLANTS, SANDBAG, TYPHOON, cube } from "./art.js";
import { fieldTile } from "./cells.js";
import { shapeLabel } from "./labels.js";

export const BONUS_ROUND = 22;
const SEASON_ENDS = [7, 14, BONUS_ROUND];
// The last of the three typhoon tiles stays in the box.
const TYPHOON_TILES = 2;

const PURPOSES = {
  sail: "Move your ship, with 1 AP extra. A free anchor gives you a trading post",
  field: "Lay fields that join your posts, for points and plants",
  warehouse: "Build on a field, so that a column's plants score more",
  sandbags: "Store a sandbag for each AP, against the typhoon",
  fish: "Catch a fish for each AP",
  trade: "Sell fish, put plants in their columns, or add storage",
  manila: "Step along the track, to tiles and points",
};
// The prompts that are not named for their action.
const LATER_STEPS = {
  destination: "sail",
  shape: "field",
  orientation: "field",
  placement: "field",
  warehouse_site: "warehouse",
};

export function actionUnderWay({ prompts: [prompt] }) {
  if (!prompt) return null;
  return prompt.kind in ACTIONS ? prompt.kind : (LATER_STEPS[prompt.kind] ?? prompt.action);
}

const cubes = (actions, { cube_colours }) =>
  row(actions.map((action) => icon(cube(cube_colours[action]), action, "cube")));

export function actionsOnOffer({ view, components }) {
  const [prompt] = view.prompts;
  const playing = view.phase === "round";
  const offer = (action) => {
    const isChosen = action === actionUnderWay(view);
    const isOpen = isChosen || prompt?.any_action || (playing && view.actions.includes(action));
    const thrown = view.action_space.filter((each) => each === action);
    return html(
      "div",
      { class: `offer ${isOpen ? "open" : ""} ${isChosen ? "chosen" : ""}`, title: PURPOSES[action] },
      icon(ACTIONS[action]),
      cubes(thrown, components),
      html("span", null, spoken(action)),
      thing(`action-${action}`, box("whole")),
    );
  };
  const ap = prompt?.kind === "action" ? prompt.ap : playing && view.ap;
  return area(
    "offers",
    ["Actions ", ap && thing("ap", html("span", null, `${ap} AP`))],
    Object.keys(components.cube_colours).map(offer),
  );
}

export function cubeTower({ view, components }) {
  const spaces = view.round_spaces;
  const current =
    view.phase === "round" && view.round !== BONUS_ROUND ? (view.round - 1) % spaces.length : null;
  const first = (view.season - 1) * spaces.length + 1;
  const space = (held, index) =>
    box(
      `round-space ${index === current ? "current" : ""}`,
      note(index ? first + index : `Round ${first}`),
      cubes(held, components),
    );
  return box(
    "area cubes",
    spaces.map(space),
    box("round-space tower", note("Tower"), cubes(view.tower, components)),
  );
}

const typhoon = (view) =>
  thing(
    "typhoon",
    box(
      "pieces typhoon",
      note(`Typhoon after round ${SEASON_ENDS[view.season - 1]}`),
      view.typhoon_tiles.map((strength) =>
        face("storm", `Typhoon tile: ${strength}`, amount(TYPHOON, strength, "strength")),
      ),
      times(TYPHOON_TILES - view.typhoon_tiles.length, () => back("storm", "A face-down typhoon tile")),
      note("needs"),
      amount(SANDBAG, view.typhoon_strength, "sandbags"),
    ),
  );

export function supply({ view, components }) {
  const plant = (name, i) => thing(`supply-${i}`, amount(PLANTS[i], view.plant_supply[name], name));
  const stock = ([shape, left]) =>
    thing(
      `shape-${Object.keys(components.shapes).indexOf(shape)}`,
      box(
        `stock ${left ? "" : "none"}`,
        fieldTile(components.shapes[shape], `The ${shapeLabel(shape)} field`),
        note(left),
      ),
    );
  return box(
    "area supply",
    row(note("Supply"), components.plants.map(plant)),
    typhoon(view),
    box("field-supply", Object.entries(view.field_supply).map(stock)),
  );
}
