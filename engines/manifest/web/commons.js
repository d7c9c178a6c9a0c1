// What belongs to nobody: the public contracts, the market, the supply and the dice.

import { html } from "/static/ladder/drawing/draw.js";
import { amount } from "/static/ladder/drawing/art.js";
import { area, back, box, deck, note, seatMarker, thing, times } from "/static/ladder/drawing/layout.js";
import { cargoArt } from "./art.js";
import { actionCard, contractBack, contractCard, die } from "./cards.js";
import { the } from "./names.js";

const numbered = (index) => html("b", { class: "number" }, index + 1);

function pile([top, ...buried], index, table) {
  const { view, names } = table;
  const donors = view.companies.map(
    ({ donation_pile }, seat) => donation_pile === index && seatMarker(seat, names),
  );
  const filling = view.prompts[0]?.type === "rearranging" && view.prompts[0].pile === index;
  const empty = box("vacant", donors, donors.some(Boolean) ? "Face down" : "Empty");
  return box(
    `pile ${filling ? "filling" : ""}`,
    numbered(index),
    thing(
      the.pile(index),
      box(
        "papers",
        top ? contractCard(top, table) : empty,
        buried.map((id) => contractCard(id, table, "slim")),
      ),
    ),
  );
}

export function publicContracts(table) {
  const { display, contract_deck_prices: prices, current } = table.view;
  return area(
    "display",
    "Public piles",
    prices.length > 0 &&
      box(
        "corner",
        note(`${prices.length} to buy`),
        thing("contract-deck", contractBack(prices[0], "stack")),
      ),
    display.map((contracts, index) => pile(contracts, index, table)),
    current.lifted.length > 0 && note("Being rearranged"),
    current.lifted.map((id) => contractCard(id, table, "slim lifted")),
  );
}

export function commonCards(table) {
  const { options, market, deck_size, discards } = table.view;
  const slot = (id, index) =>
    box(
      "slot",
      numbered(index),
      id
        ? thing([the.slot(index), the.onSale(id)], actionCard(id, table, "wide"))
        : back("action spent", "An empty slot"),
    );
  const drawPile = deck("action", "Cards in the deck", deck_size);
  const expert = options.mode === "expert";
  return area(
    "market",
    expert ? "Market" : "Action cards",
    box(
      "corner",
      note(expert ? "$3 a card · cycle $1" : `${discards.length} discarded`),
      thing("deck", drawPile),
    ),
    market.map(slot),
  );
}

export const supply = ({ view, components }) =>
  area(
    "supply",
    "Supply",
    box("corner", note("$1 to load or dump")),
    box(
      "stocks",
      components.cargo.map(({ id }) =>
        box(
          "stock",
          thing(the.stock(id), amount(cargoArt(id, components), view.supply[id], id)),
          note(id),
        ),
      ),
    ),
  );

export const lastRoll = ({ dice }) =>
  thing(
    "dice",
    html(
      "div",
      { class: "dice", title: dice ? "The last roll" : "The dice" },
      dice?.map(die) ?? times(2, () => box("unrolled")),
    ),
  );
