// The strip that shows the action under way: what is settled so far, and what is left to choose.

import { html, seatLabel } from "/static/ladder/drawing/draw.js";
import { box, note, seatMarker } from "/static/ladder/drawing/layout.js";
import { workerArt } from "./art.js";
import { chip, choices, goods, needed, printed, worker } from "./cards.js";
import { pickerOf } from "./supply.js";
import { choice, rivalChoice } from "./things.js";
import { bombCrew, bombText, counted, goodsText, nameOf, workText } from "./words.js";

const STAGES = {
  fresh: "place workers, or retrieve",
  must_place: "a worker must still be placed",
  board_open: "the main board is still open",
  board_closed: "buildings and bombs, or end the turn",
};
const STEPS = {
  bonus: "choose a starting worker",
  crew: "choose a worker",
  pay: "choose how to pay",
  output: "take the output",
  recruit: "choose the recruits",
  buy: "buy a building",
  offer: "offer deals",
  strike: "strike aircraft or buildings",
};

const findSite = ({ spaces, buildings, bombs }, id) =>
  [...spaces, ...buildings, ...bombs].find((each) => each.id === id);

/** The workers sent for this action, and those that it still needs. */
function crewSoFar(table) {
  const { board, nations, prompt } = table.view;
  const site = findSite(table.components, prompt.site);
  const cards = nations.flatMap((nation) => [...nation.buildings, ...nation.bombs]);
  const standing = board[site.id] ?? cards.find(({ id }) => id === site.id)?.workers ?? [];
  const sent = (site.workers ?? bombCrew(site)).length - prompt.workers_needed.length;
  return box(
    "crew",
    standing.slice(standing.length - sent).map((one) => worker(one, table)),
    prompt.workers_needed.map(needed),
  );
}

function pickers({ view, names }) {
  const made = view.drafts.at(-1).picks.length;
  return view.nations.map((_, pick) =>
    html(
      "span",
      { class: `picker ${pick === made ? "now-picking" : ""}` },
      seatMarker(pickerOf(view, pick), names),
      pick < made ? "picked" : pick === made ? "picks" : "waits",
    ),
  );
}

function stepText(table) {
  const { view, names, components } = table;
  const { decision, offer, repairs_made } = view.prompt;
  if (decision === "draft") return pickers(table);
  if (decision === "repair") return `repair (${repairs_made} of ${components.repair_prices.length} made)`;
  if (decision === "answer") {
    const deal = offer.target === null ? "a truce" : ["a joint strike on ", seatLabel(offer.target, names)];
    return [seatLabel(offer.dealer, names), " offers ", deal];
  }
  if (decision !== "turn") return STEPS[decision];
  return view.spy_visits ? `spies open ${counted(view.spy_visits, "rival building")}` : STAGES[view.stage];
}

function moveChip(move, table) {
  const { seat } = table.view;
  const kind = move.worker;
  switch (move.type) {
    case "take_bonus":
    case "assign":
      return chip(
        choice(move),
        `A ${move.contractor ? "contract" : "permanent"} ${kind}`,
        worker({ kind, owner: move.contractor ? null : seat }, table),
        note(kind),
      );
    case "pay":
    case "take":
      return chip(choice(move), goodsText(move.goods), note(move.type), goods(move.goods));
    case "recruit":
      return chip(
        choice(move),
        null,
        move.permanent > 0 && printed(workerArt(kind, seat), move.permanent, "permanent"),
        move.contractors > 0 && printed(workerArt(kind, null), move.contractors, "on contract"),
      );
    default:
      return [];
  }
}

function chips(table) {
  const offers = table.moves.filter(({ type }) => type.startsWith("offer_"));
  return [
    ...table.moves.flatMap((move) => moveChip(move, table)),
    ...[...new Set(offers.map(({ rival }) => rival))].map((rival) =>
      chip(rivalChoice(rival), null, seatLabel(rival, table.names)),
    ),
  ];
}

/** For a phone, where the seat's own panel is on another sheet. */
function purse({ view }) {
  const { money, yellowcake, uranium, plutonium, workers, contractors } = view.nations[view.seat];
  const atHome = Object.keys(workers).map((kind) =>
    printed(workerArt(kind, view.seat), workers[kind] + contractors[kind], `${kind}s at home`),
  );
  return box("purse", box("side", goods({ money, yellowcake, uranium, plutonium })), box("side", atHome));
}

function action(table) {
  const { view, names } = table;
  const { prompt, to_act } = view;
  if (!prompt) return box("doing", html("b", null, "The game is over"));
  // After a forfeit, the viewer may name nobody to act.
  if (to_act === null) return box("doing", html("b", null, `Round ${view.round || 1}`));
  const offered = chips(table);
  const heading = prompt.site ? nameOf(prompt.site) : `Round ${view.round || 1}`;
  const who = prompt.site ? seatMarker(to_act, names) : seatLabel(to_act, names);
  return [
    box(
      "doing",
      html("b", null, who, html("span", { class: prompt.site ? "" : "on-phones" }, heading)),
      html("span", null, stepText(table)),
    ),
    prompt.site && prompt.decision !== "draft" && crewSoFar(table),
    choices(offered),
    view.seat !== null && !offered.length && ["turn", "buy"].includes(prompt.decision) && purse(table),
  ];
}

export const desk = (table) =>
  html("div", { class: `desk ${table.moves.length ? "asking" : ""}`, "data-previews": "" }, action(table));

function explanation(move, { view, components }) {
  const site = findSite(components, move.space ?? move.building ?? move.bomb);
  switch (move.type) {
    case "use_space":
    case "use_building":
    case "buy":
      return [nameOf(site.id), workText(site)];
    case "build_bomb":
    case "draft_bomb":
      return [nameOf(site.id), bombText(site)];
    case "load_bomb":
      return ["Load", `Costs $${site.load_cost} and 1 bomber. Scores ${components.loaded_points} more.`];
    case "test_bomb":
      return [
        "Test",
        `Give up this bomb for ${view.test_counters[0]} points. Your other plutonium bombs then score their higher figure.`,
      ];
    case "retrieve":
      return ["Retrieve", "Your whole turn. Your permanent workers come home, and contractors leave you and the main board."];
    default:
      return null;
  }
}

/** A card's pictures in words, laid over the strip. */
export function preview(move, table) {
  const [name, words] = explanation(move, table) ?? [];
  return name ? box("explanation", html("span", null, html("b", null, `${name}. `), words)) : null;
}
