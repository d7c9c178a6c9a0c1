// The Manhattan Project: the main board, the tracks and each player's nation.

import { box, byId, status } from "/static/ladder/drawing/layout.js";
import { designs, generalSupply, mainBoard, tracks } from "./main-board.js";
import { nationPanel } from "./nation.js";

export function draw({ view, components, names }) {
  const table = {
    view,
    components,
    names,
    buildings: byId(components.buildings),
    bombs: byId(components.bombs),
  };
  return box(
    "game manhattan",
    status(view.round ? `Round ${view.round}` : "Starting bonuses", `First to ${view.goal} points`),
    mainBoard(table),
    tracks(table),
    designs(table),
    box(
      "players",
      view.nations.map((nation, seat) => nationPanel(nation, seat, table)),
      generalSupply(table),
    ),
  );
}
