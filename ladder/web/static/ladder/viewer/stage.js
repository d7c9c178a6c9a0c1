// What a replay, a live match and a seat all have, on one screen: board, scores and narration.

import { html, seatLabel } from "../drawing/draw.js";
import { createBoard } from "./board.js";

// Lines that a long game's narration keeps.
const MOST_ENTRIES = 2000;

export const duration = (ms) => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);

const ordinal = (place) => `${place}${["", "st", "nd", "rd"][place] ?? "th"}`;

/** By seat: what the scores and the panels say beside its name, if anything. */
export const rolesOf = (names, seat, role, out = []) =>
  names.map((_, each) => (out.includes(each) ? "forfeited" : each === seat && role));

export async function createStage(root, components, names) {
  const board = root.dataset.board ? await createBoard(root.dataset.board, components, names) : null;
  const scores = html("tbody");
  const heading = html("h2");
  const now = html("div", { class: "now" });
  const narration = html("div", { class: "narration", tabindex: 0, role: "log" });
  narration.ariaLabel = "What happened";
  const screen = html(
    "div",
    { class: "screen" },
    html("table", { class: "scores card", "aria-label": "Scores" }, scores),
    board?.element,
    html("section", { class: "story card" }, heading, now, narration),
  );

  // Splitting on a group leaves the seat numbers at the odd places.
  const named = (text) =>
    text.split(/\b[Ss]eat (\d+)/).map((part, i) => (i % 2 ? seatLabel(+part, names) : part));

  /** Listeners that light something up on the board while their element is pointed at. */
  function lighting(record, seat, isOffer = false) {
    if (!board || !record) return {};
    const on = () => board.light(record, seat, isOffer);
    const off = () => board.light();
    const showIt = () => {
      on();
      board.revealLit();
    };
    // A finger leaves as soon as it is lifted.
    const leave = (event) => event.pointerType === "touch" || off();
    return { pointerenter: showIt, pointerleave: leave, focus: showIt, blur: off };
  }

  /** A move and what came of it. */
  const entry = ({ lines, ms = 0 }, kind = "") =>
    html(
      "div",
      { class: `entry ${kind}` },
      ms > 0 && html("small", { class: "muted" }, duration(ms)),
      lines.map(({ text, record, seat, forfeit }) =>
        html("p", { class: forfeit && "forfeit", ...lighting(record, seat) }, named(text)),
      ),
    );

  function append(entries) {
    narration.append(...entries.filter((each) => each.hasChildNodes()));
    while (narration.children.length > MOST_ENTRIES) narration.firstChild.remove();
  }

  /** Shows this entry from its beginning, or as low as the end of the narration allows. */
  function scrollTo(first) {
    anchor = first;
    narration.scrollTop = first ? first.offsetTop : 0;
  }
  let anchor = null;
  new ResizeObserver(() => anchor?.isConnected && scrollTo(anchor)).observe(narration);

  function show({ view, scores: points, roles, usedMs = null, outcome = null, ...rest }) {
    // A renderer that knows nothing of roles goes by `to_act`.
    const waitsFor = outcome || roles[view.to_act] === "forfeited" ? null : view.to_act;
    board?.show({ ...rest, view: { ...view, to_act: waitsFor }, roles });
    const remark = (seat) =>
      outcome && roles[seat] !== "forfeited" ? ordinal(outcome.places[seat]) : roles[seat];
    scores.replaceChildren(
      ...names.map((_, seat) =>
        html(
          "tr",
          { class: roles[seat] && roles[seat] !== "forfeited" && "to-act" },
          html("th", { scope: "row" }, seatLabel(seat, names)),
          html("td", { class: "role muted" }, remark(seat)),
          html("td", { class: "time muted", title: "Time used" }, usedMs && duration(usedMs[seat])),
          html("td", { class: "points" }, points[seat]),
        ),
      ),
    );
  }

  /** Takes the room that the page's header leaves. */
  function mount(...more) {
    root.classList.toggle("boardless", !board);
    root.replaceChildren(screen, ...more);
    const measure = () =>
      root.style.setProperty("--above", `${Math.round(root.getBoundingClientRect().top + scrollY)}px`);
    measure();
    addEventListener("resize", measure);
  }

  return { board, screen, heading, now, narration, named, lighting, entry, append, scrollTo, show, mount };
}
