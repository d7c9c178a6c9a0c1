// What belongs to nobody: the market, the designs and their draft, the general supply, the round.

import { html } from "/static/ladder/drawing/draw.js";
import { amount, coin, icon } from "/static/ladder/drawing/art.js";
import { area, box, note, seatMarker, shelf, status, thing } from "/static/ladder/drawing/layout.js";
import { printedWorker, workerArt } from "./art.js";
import { bombCard, buildingCard, testCounter } from "./cards.js";
import { counted } from "./words.js";

// As in rulesets.py. A view has `last_advance` only under rules that have this limit.
const ROUNDS_TO_STALL = 20;

const stall = (card, ...caption) => box("stall", card, box("side caption", caption));

export function market(table) {
  const { view, components } = table;
  const stalls = view.market.map((id, index) => {
    const { price, free_for_engineer, takes_bribes, bribe } = components.market[index];
    const remark = (words, title) => html("span", { class: "remark", title }, words);
    return stall(
      buildingCard({ id }, table),
      coin(price),
      free_for_engineer && [note("/"), icon(printedWorker("engineer"), "Free for an engineer")],
      takes_bribes && remark(`+$${view.bribes}`, "It comes with the bribe pile"),
      bribe > 0 && remark("bribe", `Buying it adds $${bribe} to the bribe pile`),
    );
  });
  const title = ["Market", note(`${view.building_deck_size} more in the deck`)];
  return area("market", title, box("stalls", stalls));
}

/** The seat that makes a draft's pick of this number. */
export const pickerOf = (view, pick) => (view.drafts.at(-1).designer + pick) % view.nations.length;

/** The whole row is public. What has become of each card shows as far as this view knows it. */
function draft(table) {
  const { view, names } = table;
  const { row, picks, packet: seen } = view.drafts.at(-1);
  const { packet } = view.prompt;
  const stalls = row.map((id) => {
    const card = bombCard({ id }, table);
    const isPicked = picks.includes(id);
    const isGone = isPicked || (packet ?? seen)?.includes(id) === false;
    card.classList.toggle("gone", isGone);
    if (isPicked) return stall(card, seatMarker(pickerOf(view, picks.indexOf(id)), names), note("kept"));
    if (isGone) return stall(card, note("taken"));
    return stall(card, note(packet ? "in packet" : seen ? "passed on" : "unseen"));
  });
  return area("designs drafting", ["Draft", note("picks are secret")], box("stalls", stalls));
}

export function designs(table) {
  const { bomb_row, bomb_deck_size, prompt } = table.view;
  if (prompt?.decision === "draft") return draft(table);
  const stalls = bomb_row.map((id) => stall(bombCard({ id }, table)));
  return area(
    "designs",
    ["Designs", note(`${bomb_deck_size} more in the deck`)],
    box("stalls", stalls.length ? stalls : note("Too few remain for another draft.")),
  );
}

export function generalSupply({ view }) {
  const contractors = Object.entries(view.contractors).map(([kind, count]) =>
    thing("contractors", amount(workerArt(kind, null), count, `contract ${kind}s`)),
  );
  return box(
    "supply",
    shelf("Contractors", contractors),
    shelf("Bribes", thing("bribes", coin(view.bribes))),
    shelf("Test counters", view.test_counters.map(testCounter)),
  );
}

function stallWarning({ round, last_advance }) {
  const left = last_advance + ROUNDS_TO_STALL - round;
  return html(
    "span",
    {
      class: `stall-count ${left <= 5 ? "urgent" : ""}`,
      title: "The game is then drawn, unless somebody drafts, scores or beats their fuel record",
    },
    left ? `Stalls in ${counted(left, "round")}` : "Stalls after this round",
  );
}

export function calendar({ view }) {
  const { round, goal, ending, options } = view;
  const cap = options.round_cap - round < ROUNDS_TO_STALL ? ` of ${options.round_cap}` : "";
  return status(
    round ? `Round ${round}${cap}` : "Set-up",
    `First to ${goal}`,
    "last_advance" in view && !ending && stallWarning(view),
  );
}
