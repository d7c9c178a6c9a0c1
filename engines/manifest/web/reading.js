// Pointing at any card says what it does, and pointing at a contract lights its ports.

import { html } from "/static/ladder/drawing/draw.js";
import { ABILITIES } from "./abilities.js";
import { portsOf, route } from "./map.js";
import { cardTitle } from "./names.js";

function cardInWords({ id, move, money, ability }, { letters }) {
  const upgrade = letters.find(({ starter }) => starter.id === id)?.upgrade;
  return [
    html("b", null, cardTitle(id)),
    ` · ${move} Move or $${money}. ${ABILITIES[ability]}`,
    upgrade ? ` For $5 it becomes ${cardTitle(upgrade.id)}: ${ABILITIES[upgrade.ability]}` : "",
  ];
}

function contractInWords({ cargo, destination, points }, components) {
  const sources = (id) => portsOf(id, components).map((port) => port.id);
  const loads = cargo.map((id) => `${id} at ${sources(id).join(" or ")}`);
  return [
    `Load ${loads.join(", and ")}. Deliver to `,
    html("b", null, destination),
    ` for ${points} ${points === 1 ? "point" : "points"}.`,
  ];
}

export function explainOnPointing(game, { cards, contracts, components }) {
  const [reading, lights] = [".reading", ".route"].map((part) => game.querySelector(part));

  function explain(element) {
    const pointedAt = element?.closest("[data-card], [data-contract]")?.dataset;
    const [card, contract] = [cards.get(pointedAt?.card), contracts.get(pointedAt?.contract)];
    const words = card
      ? cardInWords(card, components)
      : contract && contractInWords(contract, components);
    reading.replaceChildren(...(words ?? []));
    lights.replaceChildren(...(contract ? route(contract, components) : []));
  }

  game.addEventListener("pointerover", (event) => explain(event.target));
  // What a finger touched stays lit, so that it can turn to the map and look.
  game.addEventListener("pointerleave", (event) => event.pointerType === "touch" || explain(null));
}
