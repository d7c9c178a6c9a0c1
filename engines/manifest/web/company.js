// One player's ships, contracts and cards.

import { html, seatColour, seatLabel, svg } from "/static/ladder/drawing/draw.js";
import { coin, picture, stamp, text } from "/static/ladder/drawing/art.js";
import { back, badge, box, note, playerPanel, sheet, thing, times } from "/static/ladder/drawing/layout.js";
import { cargoArt } from "./art.js";
import { actionCard, choices, contractBack, contractCard, token } from "./cards.js";
import { cardTitle, shipLetter, the } from "./names.js";

const WINDS = { tail_wind: "Tail Wind", putting_on_the_ritz: "The Ritz" };
const IN_PORT = {
  load: ({ cargo }) => `Load ${cargo}`,
  dump: () => "Dump",
  deliver_half: ({ cargo }) => `Land ${cargo}`,
};

function hold(tokens, number, ship, seat, { components }) {
  const x = 28 * number + 7;
  const stowed = (id, level) =>
    thing(
      the.token(seat, ship, number, id),
      stamp(cargoArt(id, components), x, 29.5 - 17 * level, 25, `${id} in hold ${number}`, {
        class: "stowed",
      }),
    );
  return thing(
    the.hold(seat, ship, number),
    svg(
      "g",
      null,
      svg("rect", { class: "hold", x: x - 13, y: 16.5, width: 26, height: 26, rx: 4 }),
      text(x, 35, number),
      tokens.map(stowed),
    ),
  );
}

const hull = (ship, number, seat, table) =>
  thing(
    the.ship(seat, number),
    picture(
      `hull ${ship.at ? "" : "absent"}`,
      "0 0 146 46",
      `Ship ${shipLetter(number)}: ${ship.holds.flat().join(", ") || "empty"}`,
      svg("path", { fill: seatColour(seat), d: "M62 7l1.5-6h8l1 6ZM76 7l1.5-6h8l1 6Z" }),
      svg("path", { class: "cabin", d: "M46 13V7h54v6M24 13V3M124 12V2" }),
      svg("path", { fill: seatColour(seat), d: "M1 13H122L145 9Q141 34 133 45H13Q2 36 1 13Z" }),
      text(12, 31, shipLetter(number), { class: "letter" }),
      ship.holds.map((tokens, index) => hold(tokens, index + 1, number, seat, table)),
    ),
  );

function vessel(ship, number, seat, table) {
  const { view, moves } = table;
  const move = ship.move + ship.doubled_move;
  const business = moves.filter(
    (each) => seat === view.seat && each.type in IN_PORT && each.ship === number,
  );
  return box(
    "vessel",
    hull(ship, number, seat, table),
    box(
      "log",
      thing(
        the.berth(seat, number),
        box(
          "berth",
          html("span", null, ship.at ?? (view.turn ? "Sunk" : "Not yet placed")),
          move > 0 && badge(`${move} Move`),
          ship.wind && badge(WINDS[ship.wind]),
          ship.double_stacked && badge("Stacking"),
        ),
      ),
      choices(business, (each) => IN_PORT[each.type](each)),
    ),
  );
}

/** Of a hidden hand of contracts, those taken in the open are shown and the rest lie face down. */
function privateContracts({ contracts, known_contracts, contract_prices }, seat, table) {
  const seen = contracts ?? known_contracts;
  const prices = [...contract_prices];
  for (const id of seen) prices.splice(prices.indexOf(table.contracts.get(id).points), 1);
  const faceDown = prices.map((price) => contractBack(price));
  return [
    seen.map((id) => contractCard(id, table)),
    faceDown.length > 0 && thing(the.secrets(seat), box("backs", faceDown)),
  ];
}

const heldCard = (id, seat, table, kind = "") =>
  thing(the.held(seat, id), actionCard(id, table, kind));

const hiddenHand = (size, seat) =>
  size > 0 &&
  thing(
    the.hand(seat),
    box(
      "backs",
      times(size, () => back("action", "A hidden card")),
    ),
  );

/** Pointing at a card plays it. To upgrade it, or add it to a payment, there are buttons on it. */
function cardInHand(id, seat, table) {
  const { view, moves, cards } = table;
  const extras = moves.filter(
    ({ type, card, rented }) =>
      seat === view.seat &&
      card === id &&
      view.prompts[0].type === "acting" &&
      (type === "upgrade" || (type === "pay" && !rented)),
  );
  const { move, money } = cards.get(id);
  const adds = view.current.paid_for?.type === "sail" ? `Add ${move} Move` : `Add $${money}`;
  return box(
    "held",
    heldCard(id, seat, table),
    choices(extras, ({ type }) => (type === "pay" ? adds : "Upgrade")),
  );
}

function turnSoFar({ seat, purse, rolls_owed, quay, halves, whammies = [] }, table) {
  return [
    purse > 0 && thing("purse", badge("Purse", coin(purse))),
    purse < 0 && badge(`Owes $${-purse}`),
    whammies.map((id) =>
      thing(the.whammy(seat, id), badge(`${cardTitle(id)}: ${table.cards.get(id).move} Move`)),
    ),
    quay.length > 0 && thing("quay", badge("To stow", ...quay.map((id) => token(id, table)))),
    rolls_owed > 0 && thing("rolls", badge(`Rolls owed: ${rolls_owed}`)),
    halves.map(([port, cargo]) => badge(`${cargo} landed at ${port}`)),
  ];
}

const inEffect = (company, seat, table) => [
  table.view.current.seat === seat && turnSoFar(table.view.current, table),
  company.cash_crisis && thing("cash-crisis", badge("Cash Crisis")),
  company.debt > 0 && badge(`Owes $${company.debt}`),
  company.spare_defence && thing(the.spareDefence(seat), badge("A second defence")),
];

const captioned = (caption, pieces) =>
  pieces.length > 0 && box("captioned", note(caption), pieces);

function donation({ donation: id, donation_price: price }, table) {
  if (id) return [contractCard(id, table, "slim")];
  return price ? [contractBack(price)] : [];
}

/** A panel that is not `roomy` has its cards in brief, except on a phone, where it is a sheet. */
export function companyPanel(company, seat, roomy, table) {
  const { view, names, roles } = table;
  const { hand, hand_size, played, completed, deck_size, discards } = company;
  const panel = playerPanel(
    { seat, names, score: company.score, acting: roles?.[seat] ?? view.to_act === seat },
    box(
      "fleet",
      company.ships.map((ship, number) => vessel(ship, number, seat, table)),
    ),
    box("hand", hand?.map((id) => cardInHand(id, seat, table)) ?? hiddenHand(hand_size, seat)),
    box(
      "orders",
      roomy && note("Private contracts"),
      privateContracts(company, seat, table),
      captioned("Donated", donation(company, table)),
      captioned(
        "Delivered",
        completed.map((id) => contractCard(id, table, "done")),
      ),
    ),
    box(
      "trail",
      view.options.mode === "expert" && note(`Deck ${deck_size} · discards ${discards.length}`),
      inEffect(company, seat, table),
      played.length > 0 && note("Played"),
      played.map((id) => thing(the.played(seat, id), actionCard(id, table, "brief"))),
    ),
  );
  panel.classList.add(roomy ? "roomy" : "compact");
  if (seat === view.seat) {
    panel.querySelector(".seat-label").after(html("span", { class: "flag you" }, "you"));
  }
  return sheet(the.seat(seat), panel);
}

/** Under a phone's map, so that most turns need no other sheet. It repeats part of a panel. */
export function pocket(seat, table) {
  const company = table.view.companies[seat];
  const { hand, hand_size, ships } = company;
  const element = box(
    "pocket",
    box(
      "hulls",
      seat !== table.view.seat && seatLabel(seat, table.names),
      ships.map((ship, number) => hull(ship, number, seat, table)),
    ),
    box("cards", hand?.map((id) => heldCard(id, seat, table, "brief")) ?? hiddenHand(hand_size, seat)),
    box("papers", privateContracts(company, seat, table)),
    box(
      "effects",
      ships.map(({ move, doubled_move }, number) => {
        const left = move + doubled_move;
        return left > 0 && badge(`Ship ${shipLetter(number)}: ${left} Move`);
      }),
      inEffect(company, seat, table),
    ),
  );
  element.dataset.choices = "";
  return element;
}
