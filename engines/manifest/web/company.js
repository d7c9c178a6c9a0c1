// One player's ships, contracts and cards.

import { html, seatColour, svg } from "/static/ladder/drawing/draw.js";
import { coin, picture, stamp, text } from "/static/ladder/drawing/art.js";
import { back, badge, box, playerPanel, row, shelf, spoken, times } from "/static/ladder/drawing/layout.js";
import { cargoArt } from "./art.js";
import { actionCard, contractBack, contractCard, token } from "./cards.js";

function hold(tokens, index, { components }) {
  const x = 28 + 27 * index;
  return [
    svg("rect", { class: "hold", x: x - 12.5, y: 19, width: 25, height: 25, rx: 4 }),
    text(x, 35.5, index + 1),
    tokens.map((id, level) =>
      stamp(cargoArt(id, components), x, 31.5 - 17 * level, 24, `${id} in hold ${index + 1}`, {
        class: "stowed",
      }),
    ),
  ];
}

function shipBoard(ship, number, seat, table) {
  const place = ship.at ?? (table.view.turn ? "sunk" : "not yet placed");
  const move = ship.move + ship.doubled_move;
  return box(
    `vessel ${ship.at ? "" : "absent"}`,
    picture(
      "hull",
      "0 0 144 50",
      `Ship ${number}: ${ship.holds.flat().join(", ") || "empty"}`,
      svg("path", { fill: seatColour(seat), d: "M60 8l1.5-7h8l1 7ZM74 8l1.5-7h8l1 7Z" }),
      svg("path", { class: "cabin", d: "M44 15V8h54v7M22 15V3M122 14V2" }),
      svg("path", { fill: seatColour(seat), d: "M2 15H120L143 11Q137 36 126 48H16Q4 38 2 15Z" }),
      ship.holds.map((tokens, index) => hold(tokens, index, table)),
    ),
    html("span", null, html("b", null, `#${number}`), ` ${place}`),
    row(
      move > 0 && badge(`${move} Move`),
      ship.wind && badge(spoken(ship.wind)),
      ship.double_stacked && badge("Double stacked"),
    ),
  );
}

/** Of a hidden hand of contracts, those taken in the open are shown and the rest lie face down. */
function privateContracts({ contracts, known_contracts, contract_prices }, table) {
  const seen = contracts ?? known_contracts;
  const prices = [...contract_prices];
  for (const id of seen) prices.splice(prices.indexOf(table.contracts.get(id).points), 1);
  return [seen.map((id) => contractCard(id, table)), prices.map((price) => contractBack(price))];
}

function turnSoFar({ purse, rolls_owed, quay, halves, whammies = [] }, table) {
  return shelf(
    "This turn",
    purse > 0 && coin(purse),
    purse < 0 && badge(`Owes $${-purse}`),
    whammies.map((id) => badge(`${table.cards.get(id).move} Move waiting`)),
    quay.map((id) => token(id, table)),
    rolls_owed > 0 && badge(`Rolls owed: ${rolls_owed}`),
    halves.map(([port, cargo]) => badge(`${cargo} landed at ${port}`)),
  );
}

export function companyPanel(company, seat, table) {
  const { view, names } = table;
  const cards = (ids) => ids.map((id) => actionCard(id, table));
  const hand = company.hand
    ? cards(company.hand)
    : times(company.hand_size, () => back("action", "A hidden card"));
  const piles =
    view.options.mode === "expert"
      ? ` · ${company.deck_size} in deck · ${company.discards.length} discarded`
      : "";
  const donation = company.donation
    ? contractCard(company.donation, table)
    : company.donation_price && contractBack(company.donation_price);
  const pile = "donation_pile" in company ? ` to pile ${company.donation_pile}` : "";
  return playerPanel(
    { seat, names, score: company.score, acting: view.to_act === seat },
    box(
      "fleet",
      company.ships.map((ship, number) => shipBoard(ship, number, seat, table)),
    ),
    shelf("Contracts", privateContracts(company, table)),
    shelf(`Donating${pile}`, donation || null),
    shelf(`Hand${piles}`, hand),
    shelf("Played", cards(company.played)),
    view.current.seat === seat && turnSoFar(view.current, table),
    shelf(
      "In effect",
      company.cash_crisis && badge("Cash Crisis"),
      company.debt > 0 && badge(`Owes $${company.debt}`),
      company.spare_defence && badge("A second defence"),
    ),
    shelf(
      "Delivered",
      company.completed.map((id) => contractCard(id, table, "slim")),
    ),
  );
}
