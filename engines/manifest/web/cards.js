// Action cards, contracts, cargo tokens and dice.

import { html } from "/static/ladder/drawing/draw.js";
import { amount, coin, icon } from "/static/ladder/drawing/art.js";
import { back, box, face } from "/static/ladder/drawing/layout.js";
import { MOVE, PIRATE, abilityArt, cargoArt } from "./art.js";

export const token = (id, { components }) => icon(cargoArt(id, components), id, "cargo");

/** An id ends with what tells its copies apart, in brackets, which the card's face shows anyway. */
const title = (id) => id.replace(/\s*\(.*\)$/, "");

export function actionCard(id, { cards }) {
  const { ability, move, money, upgraded } = cards.get(id);
  return face(
    `action ${upgraded ? "upgraded" : ""}`,
    id,
    box("values", amount(MOVE, move, "Move"), coin(money)),
    icon(abilityArt(ability), null, "sign"),
    html("span", null, title(id)),
  );
}

export function contractCard(id, table, kind = "") {
  const { cargo, destination, points } = table.contracts.get(id);
  return face(
    `contract ${kind}`,
    id,
    box(
      "values",
      cargo.map((item) => token(item, table)),
      html("b", { title: "Points" }, points),
    ),
    html("span", null, destination),
  );
}

export const contractBack = (price, kind = "") =>
  back(`contract ${kind}`, `A contract worth ${price}`, coin(price));

export const die = (value) =>
  html(
    "div",
    { class: "die", role: "img", "aria-label": `Die: ${value}` },
    value === "pirate" ? icon(PIRATE) : value !== "blank" && value,
  );
