// The parts that a replay and a live match both have: the board, the scores and the narration.

import { html, seatLabel } from "../drawing/draw.js";

/** A game's renderer is the board.js of its package. The page says whether there is one. */
async function loadRenderer(game) {
  const address = (extension) => `/static/games/${game}/board.${extension}`;
  const styles = html("link", { rel: "stylesheet", href: address("css") });
  const styled = new Promise((resolve) => (styles.onload = styles.onerror = resolve));
  document.head.append(styles);
  const [module] = await Promise.all([import(address("js")), styled]).catch((error) => [
    { draw: () => undrawn(error) },
  ]);
  return (table) => {
    try {
      return module.draw(table);
    } catch (error) {
      return undrawn(error);
    }
  };
}

/** A faulty renderer costs the board, and leaves the scores and the narration. */
function undrawn(error) {
  console.error(error);
  return html("p", { class: "card", role: "alert" }, `The board cannot be drawn. ${error}`);
}

export async function createTable(root, components, names) {
  const draw = root.dataset.board ? await loadRenderer(root.dataset.board) : null;
  const board = html("div", { class: "board", hidden: !draw && "" });
  const scores = html("tbody");
  const narration = html("ol", { class: "narration", tabindex: 0, "aria-label": "What happened" });
  const standing = html("section", { class: "card" }, html("table", { class: "scores" }, scores));
  const heading = html("h2");
  const story = html("section", { class: "card" }, heading, narration);

  function show({ view, scores: points, usedMs, steps }, title, outcome) {
    if (draw) {
      // A board too wide for a phone scrolls sideways, and should stay where it was put.
      const offsets = [...board.querySelectorAll(".pan")].map((part) => part.scrollLeft);
      board.replaceChildren(draw({ view, components, names }));
      board.querySelectorAll(".pan").forEach((part, i) => (part.scrollLeft = offsets[i] ?? 0));
    }
    scores.replaceChildren(
      ...names.map((_, seat) =>
        html(
          "tr",
          { class: seat === view.to_act && !outcome && "to-act" },
          html("th", { scope: "row" }, seatLabel(seat, names)),
          html("td", { class: "muted" }, outcome && result(outcome, seat)),
          html("td", { class: "muted", title: "Time used" }, usedMs && duration(usedMs[seat])),
          html("td", { class: "points" }, points[seat]),
        ),
      ),
    );
    heading.textContent = title;
    narration.replaceChildren(...steps.map((step) => narrate(step, names)));
  }

  const element = html("div", { class: "table" }, board, html("aside", null, standing, story));
  return { element, standing, narration, show };
}

const duration = (ms) => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);

const result = ({ places, faults }, seat) =>
  faults[seat] ?? `${places[seat]}${["", "st", "nd", "rd"][places[seat]] ?? "th"}`;

function narrate({ text, ms, forfeit }, names) {
  // Splitting on a group leaves the seat numbers at the odd places.
  const named = (line) =>
    line.split(/\b[Ss]eat (\d+)/).map((part, i) => (i % 2 ? seatLabel(+part, names) : part));
  return html(
    "li",
    { class: forfeit && "forfeit" },
    ms > 0 && html("small", { class: "muted" }, duration(ms)),
    text.map((line) => html("p", null, named(line))),
  );
}
