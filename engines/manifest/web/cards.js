// Action cards, contracts, cargo tokens and dice.

import { html } from "/static/ladder/drawing/draw.js";
import { coin, icon } from "/static/ladder/drawing/art.js";
import { back, box, face, thing } from "/static/ladder/drawing/layout.js";
import { ABILITIES } from "./abilities.js";
import { MOVE, PIRATE, abilityArt, cargoArt } from "./art.js";
import { cardTitle, the } from "./names.js";

export const token = (id, { components }) => icon(cargoArt(id, components), id, "cargo");

/** The styles lay it out as a whole card or, as `brief`, in one line. */
export function actionCard(id, { cards }, kind = "") {
  const { ability, move, money, upgraded } = cards.get(id);
  const card = face(
    `action ${kind} ${upgraded ? "upgraded" : ""}`,
    id,
    html("b", { class: "move" }, icon(MOVE, "Move"), move),
    icon(abilityArt(ability), null, "sign"),
    coin(money),
    html("span", { class: "name" }, cardTitle(id)),
    html("span", { class: "does" }, ABILITIES[ability]),
  );
  card.dataset.card = id;
  return card;
}

export function contractCard(id, table, kind = "") {
  const { cargo, destination, points } = table.contracts.get(id);
  const card = face(
    `contract ${kind}`,
    id,
    cargo.map((item) => token(item, table)),
    html("span", { class: "name" }, `${cargo.join(" and ")} to `, html("b", null, destination)),
    html("b", { class: "worth", title: "Points" }, points),
  );
  card.dataset.contract = id;
  return thing(the.contract(id), card);
}

export const contractBack = (price, kind = "") =>
  back(`contract ${kind}`, `A contract worth ${price}`, coin(price));

export const die = (value) =>
  html(
    "div",
    { class: "die", role: "img", "aria-label": `Die: ${value}` },
    value === "pirate" ? icon(PIRATE) : value !== "blank" && value,
  );

/** A button for each of these moves, which have no place of their own on the board. */
export function choices(moves, words) {
  const buttons = box(
    "choices",
    moves.map((move) => thing(the.choice(move), html("span", null, words(move)))),
  );
  buttons.dataset.choices = "";
  return buttons;
}
