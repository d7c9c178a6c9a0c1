// Manifest: the world map, what lies on the table, and each player's company.

import { amount } from "/static/ladder/drawing/art.js";
import {
  area,
  back,
  badge,
  box,
  byId,
  deck,
  note,
  row,
  shelf,
  spoken,
  status,
} from "/static/ladder/drawing/layout.js";
import { cargoArt } from "./art.js";
import { actionCard, contractBack, contractCard, die } from "./cards.js";
import { companyPanel } from "./company.js";
import { worldMap } from "./map.js";

function publicContracts(table) {
  const { display, contract_deck_prices: prices, current } = table.view;
  const pile = ([top, ...buried]) =>
    box(
      "pile",
      top ? contractCard(top, table) : back("contract spent", "An empty space"),
      box(
        "buried",
        buried.map((id) => contractCard(id, table, "slim")),
      ),
    );
  const drawPile =
    prices.length > 0 &&
    box("pile", contractBack(prices[0], "stack"), note(`${prices.length} left`));
  return area(
    "display",
    "Public contracts",
    row(display.map(pile), drawPile),
    shelf(
      "Being rearranged",
      current.lifted.map((id) => contractCard(id, table)),
    ),
  );
}

function commonCards(table) {
  const { options, market, deck_size, discards } = table.view;
  const forSale = market.map((id) =>
    id ? actionCard(id, table) : back("action spent", "An empty slot"),
  );
  return area(
    "market",
    options.mode === "expert" ? "Market" : "Action cards",
    row(deck("action", "Cards in the deck", deck_size), forSale),
    note(`${discards.length} discarded`),
  );
}

const supply = ({ view, components }) =>
  area(
    "supply",
    "Supply",
    box(
      "stocks",
      components.cargo.map(({ id }) =>
        box("stock", amount(cargoArt(id, components), view.supply[id], id), note(id)),
      ),
    ),
  );

const lastRoll = ({ dice }) =>
  area("dice", "Last roll", dice ? row(dice.map(die)) : note("None yet"));

export function draw({ view, components, names }) {
  const lettered = components.letters.flatMap(({ starter, upgrade }) => [
    starter,
    { ...upgrade, upgraded: true },
  ]);
  const cards = byId([...components.standard_deck, ...components.market_deck, ...lettered]);
  const table = { view, components, names, cards, contracts: byId(components.contracts) };
  return box(
    "game manifest",
    status(
      view.round ? `Round ${view.round}` : "Setting out",
      `${spoken(view.options.mode)} game to ${view.target} points`,
      view.last_turn !== null && view.to_act !== null && badge("Last turns"),
    ),
    worldMap(table),
    box("areas", publicContracts(table), commonCards(table), lastRoll(view)),
    box(
      "players",
      view.companies.map((company, seat) => companyPanel(company, seat, table)),
      supply(table),
    ),
  );
}
