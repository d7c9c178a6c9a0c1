// The cubes that choose each round's actions, and the typhoon that ends each season.

import { html } from "/static/ladder/drawing/draw.js";
import { amount, icon } from "/static/ladder/drawing/art.js";
import { area, back, box, face, note, row, spoken, times } from "/static/ladder/drawing/layout.js";
import { ACTIONS, SANDBAG, TYPHOON, cube } from "./art.js";

export const BONUS_ROUND = 22;
// The last of the three typhoon tiles stays in the box.
const TYPHOON_TILES = 2;

const cubes = (actions, { cube_colours }) =>
  actions.map((action) => icon(cube(cube_colours[action]), action, "cube"));

export function actionsOnOffer({ view, components }) {
  const playing = view.phase === "round";
  const offer = (action) =>
    html(
      "div",
      { class: `offer ${playing && view.actions.includes(action) ? "open" : ""}` },
      icon(ACTIONS[action]),
      html("span", null, spoken(action)),
      row(
        cubes(
          view.action_space.filter((thrown) => thrown === action),
          components,
        ),
      ),
    );
  return area(
    "offers",
    playing ? `Actions, at ${view.ap} AP` : "Actions",
    Object.keys(components.cube_colours).map(offer),
  );
}

export function cubeTower({ view, components }) {
  const spaces = view.round_spaces;
  const current =
    view.phase === "round" && view.round !== BONUS_ROUND ? (view.round - 1) % spaces.length : null;
  const space = (held, index) =>
    box(
      `round-space ${index === current ? "current" : ""}`,
      note(index + 1),
      row(cubes(held, components)),
    );
  return area(
    "cubes",
    "Rounds and tower",
    box(
      "round-spaces",
      spaces.map(space),
      box("round-space tower", note("Tower"), row(cubes(view.tower, components))),
    ),
  );
}

export const typhoon = ({ view }) =>
  area(
    "typhoon",
    "Typhoon",
    row(
      view.typhoon_tiles.map((strength) =>
        face("storm", `Typhoon tile: ${strength}`, amount(TYPHOON, strength, "strength")),
      ),
      times(TYPHOON_TILES - view.typhoon_tiles.length, () =>
        back("storm", "A face-down typhoon tile"),
      ),
      note("Repelled by"),
      amount(SANDBAG, view.typhoon_strength, "sandbags"),
    ),
  );
