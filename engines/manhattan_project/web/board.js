// The Manhattan Project: the action under way, the main board, the cards on offer and the nations.

import { html } from "/static/ladder/drawing/draw.js";
import { box, byId, sheet } from "/static/ladder/drawing/layout.js";
import { desk } from "./desk.js";
import { mainBoard } from "./main-board.js";
import { nationPanel } from "./nation.js";
import { calendar, designs, generalSupply, market } from "./supply.js";

export { preview } from "./desk.js";
export { about, targets } from "./things.js";

export function draw({ view, components, names, roles = null, moves = [] }) {
  const table = {
    view,
    components,
    names,
    roles,
    moves,
    buildings: byId(components.buildings),
    bombs: byId(components.bombs),
  };
  const seats = view.nations.length;
  return box(
    `game manhattan seats-${seats} ${seats > 3 ? "crowded" : ""}`,
    desk(table),
    sheet("Board", mainBoard(table)),
    box("offers", sheet("Market", market(table)), sheet("Designs", designs(table))),
    sheet("Market", generalSupply(table)),
    sheet("Designs", calendar(table)),
    html(
      "div",
      { class: "players", tabindex: 0, role: "group", "aria-label": "The players" },
      view.nations.map((nation, seat) => sheet(`seat-${seat}`, nationPanel(nation, seat, table))),
    ),
  );
}
