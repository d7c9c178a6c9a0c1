// One player's goods, workers, deals, buildings and bombs.

import { html, seatLabel } from "/static/ladder/drawing/draw.js";
import { amount, coin } from "/static/ladder/drawing/art.js";
import { back, badge, box, note, playerPanel, thing, times } from "/static/ladder/drawing/layout.js";
import { GOODS } from "./art.js";
import { bombCard, buildingCard, chip, choices, crew, testCounter, worker } from "./cards.js";
import { choice, held } from "./things.js";

// As in rulesets.py. A view has `place_streak` only under rules that have this limit.
const LONGEST_PLACE_STREAK = 8;
const STOCKS = ["yellowcake", "uranium", "plutonium", "fighters", "bombers", "spies"];

const gangs = (counts, owner, table) =>
  Object.entries(counts).map(
    ([kind, count]) => count > 0 && box("gang", times(count, () => worker({ kind, owner }, table))),
  );

function barracks(nation, seat, table) {
  const atHome = [...gangs(nation.workers, seat, table), ...gangs(nation.contractors, null, table)];
  const element = box("barracks", atHome.some(Boolean) ? atHome : "No workers at home");
  return thing(held(seat, "workers"), element);
}

const streak = ({ place_streak: count }) =>
  html(
    "span",
    {
      class: `streak ${count >= LONGEST_PLACE_STREAK - 1 ? "urgent" : ""}`,
      title: `Place turns in a row. After ${LONGEST_PLACE_STREAK}, a seat must retrieve`,
    },
    `Streak ${count}/${LONGEST_PLACE_STREAK}`,
  );

function deals(nation, seat, { view, names }) {
  const target = nation.owes_strike_on;
  const flags = view.deals
    .filter(({ dealer, partner }) => [dealer, partner].includes(seat))
    .map(({ dealer, partner }) => badge("Truce: ", seatLabel(dealer === seat ? partner : dealer, names)));
  if (target !== null) flags.push(badge("Must strike ", seatLabel(target, names)));
  return flags.length > 0 && thing(held(seat, "deals"), box("deals", flags));
}

function cards(nation, seat, table) {
  const { buildings, bombs, test, hand, hand_size } = nation;
  const designs = hand?.map((id) => bombCard({ id }, table));
  const hidden = !hand && hand_size > 0 && back("bomb", `Secret designs: ${hand_size}`, html("b", null, hand_size));
  const tested = test && box("tested", "Tested", testCounter(test.points), crew([], test.workers, table));
  return box(
    "cards",
    !buildings.length && note("No buildings yet. They are bought at Construction."),
    buildings.map((building) => buildingCard(building, table)),
    bombs.map((bomb) => bombCard(bomb, table)),
    tested && thing(held(seat, "test"), tested),
    designs,
    hidden && thing(held(seat, "hand"), hidden),
  );
}

export function nationPanel(nation, seat, table) {
  const { view, names, roles, moves } = table;
  const isOwn = view.seat === seat;
  const retrieval = moves.filter(({ type }) => isOwn && type === "retrieve");
  const progress = html("progress", {
    max: view.goal,
    value: nation.score,
    "aria-label": "Points towards the goal",
  });
  const panel = playerPanel(
    { seat, names, score: nation.score, acting: roles?.[seat] ?? view.to_act === seat },
    progress,
    box(
      "holdings",
      box(
        "goods",
        thing(held(seat, "money"), coin(nation.money)),
        STOCKS.map((name) => thing(held(seat, name), amount(GOODS[name], nation[name], name))),
      ),
      barracks(nation, seat, table),
      choices(retrieval.map((move) => chip(choice(move), null, "Retrieve"))),
      "place_streak" in nation && streak(nation),
    ),
    deals(nation, seat, table),
    cards(nation, seat, table),
  );
  thing(held(seat, "score"), panel.querySelector(".score"));
  if (isOwn) {
    panel.classList.add("own");
    panel.querySelector("h3 .seat-label").after(html("span", { class: "flag you" }, "you"));
  }
  return panel;
}
