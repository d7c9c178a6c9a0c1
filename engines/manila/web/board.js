// Manila: the islands, the cubes, the Manila board and each player's board.

import { amount } from "/static/ladder/drawing/art.js";
import { area, box, note, row, spoken, status } from "/static/ladder/drawing/layout.js";
import { PLANTS } from "./art.js";
import { city } from "./city.js";
import { archipelago, fieldTile } from "./map.js";
import { playerBoard } from "./player.js";
import { BONUS_ROUND, actionsOnOffer, cubeTower, typhoon } from "./rounds.js";

function moment({ phase, round }) {
  if (phase === "over") return "Final scoring";
  if (phase !== "round") return spoken(phase);
  return round === BONUS_ROUND ? "Bonus round" : `Round ${round}`;
}

const supply = ({ view, components }) =>
  area(
    "supply",
    "Supply",
    row(components.plants.map((plant, i) => amount(PLANTS[i], view.plant_supply[plant], plant))),
    box(
      "field-supply",
      Object.entries(view.field_supply).map(
        ([shape, left]) =>
          left > 0 && box("stock", fieldTile(shape, components.shapes[shape]), note(left)),
      ),
    ),
  );

export function draw(table) {
  const { view } = table;
  return box(
    "game manila",
    status(
      moment(view),
      `Season ${view.season}`,
      `${view.finished_islands.length} of ${view.islands.length} islands finished`,
    ),
    box(
      "seascape",
      archipelago(table),
      box("areas", actionsOnOffer(table), cubeTower(table), typhoon(table), supply(table)),
    ),
    box(
      "players",
      view.players.map((player, seat) => playerBoard(player, seat, table)),
    ),
    city(table),
  );
}
