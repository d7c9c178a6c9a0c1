// One player's goods, workers, aircraft, buildings and bombs.

import { html, seatLabel } from "/static/ladder/drawing/draw.js";
import { amount, coin, icon } from "/static/ladder/drawing/art.js";
import { back, badge, box, playerPanel, row, shelf, times } from "/static/ladder/drawing/layout.js";
import { GOODS } from "./art.js";
import { bombCard, buildingCard, worker } from "./cards.js";
import { testCounter } from "./main-board.js";

const gang = (counts, owner, table) =>
  Object.entries(counts).map(([kind, count]) => times(count, () => worker({ kind, owner }, table)));

const squadron = (nation, kind) =>
  nation[kind] > 0 &&
  html(
    "span",
    {
      class: `squadron ${kind}`,
      role: "img",
      "aria-label": `${nation[kind]} ${kind}`,
      title: kind,
    },
    times(nation[kind], () => icon(GOODS[kind])),
  );

export function nationPanel(nation, seat, table) {
  const { view, names } = table;
  const { hand, test, owes_strike_on: target } = nation;
  const designs =
    hand?.map((id) => bombCard({ id }, table)) ??
    times(nation.hand_size, () => back("bomb", "A secret design"));
  return playerPanel(
    { seat, names, score: nation.score, acting: view.to_act === seat },
    html("progress", {
      max: view.goal,
      value: nation.score,
      "aria-label": "Points towards the goal",
    }),
    box(
      "goods",
      coin(nation.money),
      ["yellowcake", "uranium", "plutonium", "spies"].map((name) =>
        amount(GOODS[name], nation[name], name),
      ),
    ),
    row(
      squadron(nation, "fighters"),
      squadron(nation, "bombers"),
      target !== null && badge("Must strike ", seatLabel(target, names)),
    ),
    box(
      "barracks",
      shelf(
        "Workers at home",
        gang(nation.workers, seat, table),
        gang(nation.contractors, null, table),
      ),
    ),
    shelf(
      "Buildings",
      nation.buildings.map((building) => buildingCard(building, table)),
    ),
    box(
      "shelves",
      shelf(
        "Bombs",
        nation.bombs.map((bomb) => bombCard(bomb, table)),
        test &&
          box(
            "stock",
            testCounter(test.points),
            box(
              "crew",
              test.workers.map((one) => worker(one, table)),
            ),
          ),
      ),
      shelf("In hand", designs),
    ),
  );
}
