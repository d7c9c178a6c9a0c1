// Manifest: the world map, what lies on the table, and each player's company.

import { html } from "/static/ladder/drawing/draw.js";
import { badge, box, byId, sheet, spoken, status } from "/static/ladder/drawing/layout.js";
import { commonCards, lastRoll, publicContracts, supply } from "./commons.js";
import { companyPanel, pocket } from "./company.js";
import { worldMap } from "./map.js";
import { explainOnPointing } from "./reading.js";

export { preview } from "./map.js";
export { about, targets } from "./targets.js";

const scrolling = (kind, label, ...children) =>
  html("div", { class: kind, tabindex: 0, role: "group", "aria-label": label }, children);

function cardsOf({ letters, standard_deck, market_deck }) {
  const lettered = letters.flatMap(({ starter, upgrade }) => [
    starter,
    { ...upgrade, upgraded: true },
  ]);
  return byId([...standard_deck, ...market_deck, ...lettered]);
}

/** A seat's own panel stands apart from the rest, which share what room is left. */
function companies(table) {
  const { companies: all, seat: own } = table.view;
  const panels = all.map((company, seat) =>
    companyPanel(company, seat, seat === own || (own === null && all.length === 2), table),
  );
  const others = panels.filter((_, seat) => seat !== own);
  return box("companies", panels[own], scrolling(`players of-${others.length}`, "Players", others));
}

export function draw({ view, components, names, roles = null, moves = [] }) {
  const [cards, contracts] = [cardsOf(components), byId(components.contracts)];
  const table = { view, components, names, roles, moves, cards, contracts };
  const chart = box(
    "chart",
    status(
      view.round ? `Round ${view.round}` : "Setting out",
      `${spoken(view.options.mode)} game to ${view.target} points`,
      view.last_turn !== null && view.to_act !== null && badge("Last turns"),
    ),
    lastRoll(view),
    box("globe", worldMap(table), box("reading")),
    pocket(view.seat ?? view.current.seat, table),
  );
  const commons = [publicContracts(table), commonCards(table), supply(table)];
  const game = box(
    "game manifest",
    sheet("Map", chart),
    sheet("Table", scrolling("commons", "The table", commons)),
    companies(table),
  );
  explainOnPointing(game, table);
  return game;
}
