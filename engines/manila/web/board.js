// Manila: the islands, the cubes, the Manila board and each player's board.

import { html } from "/static/ladder/drawing/draw.js";
import { badge, box, sheet, spoken, status } from "/static/ladder/drawing/layout.js";
import { city } from "./city.js";
import { courseLabel, islandLabel, shapeLabel } from "./labels.js";
import { archipelago } from "./map.js";
import { playerBoard } from "./player.js";
import { BONUS_ROUND, actionUnderWay, actionsOnOffer, cubeTower, supply } from "./rounds.js";
import { tray } from "./tray.js";

export { preview } from "./chart.js";
export { about, targets } from "./things.js";

function moment({ phase, round }) {
  if (phase === "over") return "Final scoring";
  if (phase !== "round") return spoken(phase);
  return round === BONUS_ROUND ? "Bonus round" : `Round ${round}`;
}

/** What is settled so far, in an action that takes several choices. */
function settled(view) {
  const action = actionUnderWay(view);
  if (!action) return null;
  const { ap = 0, course, island, shape, plant } = view.prompts[0];
  const choices = [
    `${spoken(action)}, ${ap} AP`,
    course && courseLabel(course),
    island !== undefined && islandLabel(island),
    shape && shapeLabel(shape),
    plant,
  ];
  return badge(choices.filter(Boolean).join(" › "));
}

export function draw(given) {
  const table = { moves: [], ...given };
  const { view } = table;
  const choices = tray(table);
  const players = html(
    "div",
    { class: "players", tabindex: 0, role: "group", "aria-label": "Players" },
    view.players.map((player, seat) => sheet(`seat-${seat}`, playerBoard(player, seat, table))),
  );
  const stock = sheet("Supply", supply(table));
  // A wide map leaves room under it for the players, and a square one only for the supply.
  const isWide = view.map[0].length > view.map.length;
  return box(
    `game manila seats-${view.players.length}`,
    box(
      "main",
      sheet("Map", status(moment(view), `Season ${view.season} of 3`, settled(view))),
      sheet("Map", archipelago(table)),
      !isWide && stock,
      isWide && players,
    ),
    box(
      "side",
      box(
        "desk",
        sheet("Map", actionsOnOffer(table)),
        sheet("Supply", cubeTower(table)),
        choices && sheet("Map", choices),
      ),
      sheet("Manila", city(table)),
      isWide ? stock : players,
    ),
  );
}
