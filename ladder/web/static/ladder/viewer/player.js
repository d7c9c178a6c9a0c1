// Steps through a finished match.

import { html } from "../drawing/draw.js";
import { createCharts } from "./chart.js";
import { getJson, insisting } from "./fetching.js";
import { fetchMoves, fetchTurns } from "./replay.js";
import { createStage, rolesOf } from "./stage.js";
import { createTransport } from "./transport.js";

// Browsers limit how often a page may change its address.
const ADDRESS_MS = 150;

const inAddress = (name) => new URLSearchParams(location.hash.slice(1)).get(name);
const seatInAddress = () => (/^\d+$/.test(inAddress("seat")) ? +inAddress("seat") : null);

/** Move by move if the site can, and else turn by turn. */
async function load(root) {
  for (const seat of new Set([seatInAddress(), null])) {
    try {
      return { ...(await fetchMoves(root.dataset.positions, seat)), seat };
    } catch (error) {
      if (error.passing) throw error;
      if (seat === null) return { ...(await fetchTurns(root.dataset.replay)), seat, why: error.message };
    }
  }
}

/** What a seat was asked, the moves that it had, and what its bot printed meanwhile. */
function decision(stage, { asked, chosen, decision: number }, seat, log) {
  const offer = ({ text, move }, index) =>
    html(
      "li",
      { class: index === chosen && "chosen", ...stage.lighting(move, seat, true) },
      stage.named(text),
      index === chosen && html("strong", null, " (played)"),
    );
  const span = log?.log_lines[number];
  const printed = span ? log.log.split("\n").slice(...span).join("\n") : "";
  return [
    html("p", { class: "question" }, stage.named(`Seat ${seat} is asked: ${asked.question}`)),
    html("ul", { class: "had", tabindex: 0, "aria-label": "Its moves" }, asked.moves.map(offer)),
    printed && html("pre", { class: "printed", tabindex: 0 }, printed),
  ].filter(Boolean);
}

function linkButton(address) {
  const say = (words) => {
    button.textContent = words;
    setTimeout(() => (button.textContent = "Link"), 2000);
  };
  async function copy() {
    try {
      await navigator.clipboard.writeText(address());
      say("Copied");
    } catch {
      // Browsers offer the clipboard only over HTTPS and on loopback.
      prompt("Copy this address:", address());
    }
  }
  const button = html("button", { type: "button", title: "Copy a link to this position", click: copy }, "Link");
  return button;
}

export async function playReplay(root) {
  let match = await insisting(root, () => load(root));
  const { names, outcome } = match;
  const stage = await createStage(root, match.components, names);
  // A slow read of the logs must not hold up the board, and a failed one only leaves them out.
  let logs = [];
  let [charts, addressTimer] = [null, null];

  const lastOfTurn = (turn) => match.positions.findLastIndex((position) => position.turn <= turn);
  const cursor = {
    index: 0,
    last: match.positions.length - 1,
    seconds: match.byMove ? 0.7 : 1.2,
    goTo,
    stepTurn(by) {
      const { turn } = match.positions[cursor.index];
      const underWay = by > 0 && cursor.index < lastOfTurn(turn);
      goTo(lastOfTurn(underWay ? turn : turn + by), true);
    },
  };

  function address() {
    const { move, turn } = match.positions[cursor.index];
    const side = match.seat === null ? "" : `&seat=${match.seat}`;
    return new URL(`#${match.byMove ? `move=${move}` : `turn=${turn}`}${side}`, location.href).href;
  }

  function narrate(first, wholeTurn) {
    const shown = match.positions.slice(first, cursor.index + 1).flatMap(({ entries }) => entries);
    const byMove = match.byMove && !wholeTurn;
    const entries = shown.map((each, i) => stage.entry(each, byMove && i === shown.length - 1 ? "fresh" : ""));
    stage.narration.replaceChildren(...entries);
    stage.scrollTo(byMove ? entries.at(-1) : null);
  }

  function goTo(index, wholeTurn = false) {
    cursor.index = Math.max(0, Math.min(cursor.last, index));
    const position = match.positions[cursor.index];
    const { turn, move, mover, asked, out, verdict } = position;
    const ended = cursor.index === cursor.last;
    const first = lastOfTurn(turn - 1) + 1;
    const moverOfTurn = wholeTurn ? match.positions[first].mover : mover;
    const [actor, role] = asked ? [match.seat, "to move"] : [moverOfTurn, "moved"];
    stage.show({
      ...position,
      roles: rolesOf(names, ended ? null : actor, role, out),
      outcome: ended && outcome,
      before: match.positions[(wholeTurn ? first : cursor.index) - 1]?.view,
      moves: asked?.moves.map((offer) => offer.move),
    });
    const moment = match.byMove ? `Turn ${turn}, move ${move}` : `Turn ${turn}`;
    stage.heading.textContent = ended ? "The end" : cursor.index ? moment : "The set-up";
    const log = logs.find(({ seat }) => seat === match.seat);
    stage.now.replaceChildren(
      ...(verdict ? [html("p", { class: "verdict" }, stage.named(verdict))] : []),
      ...(asked ? decision(stage, position, match.seat, log) : []),
    );
    const chosen = stage.now.querySelector(".chosen");
    if (chosen) chosen.parentElement.scrollTop = chosen.offsetTop;
    narrate(first, wholeTurn);
    charts.moveTo(cursor.index);
    transport.follow();
    const over = ended && outcome.reason !== "forfeit";
    takeOver.hidden = !root.dataset.play || !match.byMove || over;
    takeOver.href = `${root.dataset.play}?move=${move}&seat=${match.seat ?? position.view.to_act}`;
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => history.replaceState(null, "", address()), ADDRESS_MS);
  }

  function chart() {
    charts = createCharts(match, match.seat, (index, wholeTurn) => {
      transport.stop();
      goTo(index, wholeTurn);
    });
    insight.replaceChildren(...charts.parts, notice);
    notice.textContent = match.why ? `Shown turn by turn. ${match.why}` : "";
    side.value = match.seat ?? "";
  }

  async function takeSide(seat) {
    try {
      const found = await fetchMoves(root.dataset.positions, seat);
      // Another side may have been chosen meanwhile.
      if (side.value !== String(seat ?? "")) return;
      match = { ...found, seat };
      chart();
      goTo(cursor.index);
    } catch (error) {
      side.value = match.seat ?? "";
      notice.textContent = error.message;
    }
  }

  function followAddress() {
    const [move, turn, seat] = [inAddress("move"), inAddress("turn"), seatInAddress()];
    const byMove = match.positions.findLastIndex((position) => position.move <= Number(move));
    transport.stop();
    if (move === "end") goTo(cursor.last);
    else goTo(move === null ? lastOfTurn(Number(turn)) : byMove, move === null);
    if (match.byMove && seat !== match.seat && (seat === null || seat in names)) {
      side.value = seat ?? "";
      takeSide(seat);
    }
  }

  const transport = createTransport(cursor);
  const notice = html("p", { class: "notice", role: "status" });
  const insight = html("section", { class: "insight card", "aria-label": "How the match went" });
  const takeOver = html("a", { class: "button" }, "Play from here");
  const side = html(
    "select",
    {
      "aria-label": "Whose view",
      hidden: !match.byMove && "",
      change: () => takeSide(side.value ? +side.value : null),
    },
    html("option", { value: "" }, "All hands"),
    names.map((name, seat) => html("option", { value: seat }, `${name} (seat ${seat})`)),
  );
  const download = html("a", { class: "button", href: root.dataset.replay, download: "" }, "Download");
  const tools = html("div", { class: "tools" }, side, transport.tools, linkButton(address), download, takeOver);

  // It changes with every step, which a screen reader should not read out whole.
  stage.narration.ariaLive = "off";
  stage.heading.ariaLive = "polite";
  stage.screen.append(transport.element);
  stage.mount(tools, insight);
  chart();
  addEventListener("hashchange", followAddress);
  followAddress();
  if (root.dataset.logs) {
    ({ seats: logs } = await getJson(root.dataset.logs).catch(() => ({ seats: [] })));
    if (match.seat !== null) goTo(cursor.index);
  }
}
