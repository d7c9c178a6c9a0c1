// Holds a game's drawing within the room that the screen has, and marks things on it.

import { html, seatLabel } from "../drawing/draw.js";
import { changedSince, createMarks, findThings, isInSight, scrollToward } from "./marks.js";
import { loadRenderer } from "./renderer.js";

// Below this width, a board shows one of its sheets at a time.
const NARROW = 700;
// A drawing shrinks to fit, until it could no longer be read. Then it scrolls.
const SMALLEST_SCALE = 0.7;
const SCALE_STEP = 0.05;
const SCROLLING = ".pan, .players, [data-sheet]";

const sheetOf = (element) => element.closest("[data-sheet]")?.dataset.sheet;

export async function createBoard(game, components, names) {
  const renderer = await loadRenderer(game);
  const board = html("div", { class: "board" });
  const frame = html("div", { class: "frame", tabindex: 0, role: "group", "aria-label": "Board" });
  const marks = createMarks(frame);
  const tabs = html("div", { class: "sheets" });
  const magnifier = html(
    "button",
    { type: "button", class: "magnifier", "aria-pressed": "false", click: magnify },
    "Zoom",
  );
  frame.append(board, marks.layer);
  const element = html("div", { class: "boards" }, html("div", { class: "bar" }, tabs, magnifier), frame);
  let [table, sheet, scale, ghost, aims] = [null, null, 1, null, []];

  const all = (selector) => [...board.querySelectorAll(selector)];
  const sheets = () => [...new Set(all("[data-sheet]").map(sheetOf))];
  const isNarrow = () => element.clientWidth < NARROW;

  function magnify() {
    magnifier.ariaPressed = String(frame.classList.toggle("magnified"));
    marks.place();
  }

  function tab(name) {
    const has = (kind) => marks.marked[kind].some((thing) => sheetOf(thing) === name);
    const seat = name.match(/^seat-(\d+)$/)?.[1];
    return html(
      "button",
      {
        type: "button",
        class: has("legal") ? "has-legal" : has("changed") && "has-changed",
        "aria-pressed": String(name === sheet),
        click: () => {
          turnTo(name);
          tabs.querySelector("[aria-pressed=true]").focus({ preventScroll: true });
        },
      },
      seat ? seatLabel(+seat, names) : name,
    );
  }

  function layOut() {
    const narrow = isNarrow();
    if (!sheets().includes(sheet)) [sheet] = sheets();
    element.classList.toggle("narrow", narrow);
    for (const part of all("[data-sheet]")) {
      part.toggleAttribute("hidden", narrow && part.dataset.sheet !== sheet);
    }
    tabs.replaceChildren(...(narrow ? sheets().map(tab) : []));
    // It does not grow again by itself, or it would pulse from move to move.
    const overflows = () =>
      board.scrollHeight > board.clientHeight + 1 || board.scrollWidth > board.clientWidth + 1;
    board.style.setProperty("--fit", String(scale));
    while (scale - SCALE_STEP > SMALLEST_SCALE - 0.001 && overflows()) {
      board.style.setProperty("--fit", String((scale -= SCALE_STEP)));
    }
    marks.place();
  }

  function turnTo(name) {
    [sheet, scale] = [name, 1];
    layOut();
  }

  /** Turns to a sheet that has one of these, and scrolls there, unless one is in sight. */
  function reveal(things) {
    if (!things.length || things.some((thing) => isInSight(thing, frame))) return;
    const thing = things.find((each) => sheetOf(each) === sheet) ?? things[0];
    if (isNarrow() && sheetOf(thing) && sheetOf(thing) !== sheet) turnTo(sheetOf(thing));
    scrollToward(thing, frame);
    marks.place();
  }

  /** `before` is the view that the changes are counted from. */
  function show({ view, roles, before = null, moves = [] }) {
    table = { view, components, names, roles, moves };
    const drawing = renderer.draw(table);
    const earlier = before && renderer.draw({ ...table, view: before, moves: [] });
    const changed = earlier ? changedSince(earlier, drawing) : [];
    const offsets = all(SCROLLING).map((part) => [part.scrollLeft, part.scrollTop]);
    board.replaceChildren(drawing);
    const legal = findThings(board, moves.flatMap(targets));
    Object.assign(marks.marked, { changed, legal, lit: [] });
    layOut();
    all(SCROLLING).forEach((part, index) => part.scrollTo(...(offsets[index] ?? [0, 0])));
    // On a phone, a replay does not leaf through the sheets by itself.
    reveal(legal.length || isNarrow() ? legal : changed);
  }

  const targets = (move) => renderer.targets(move, table);

  /** Lights what a move or an event is about. With neither, it puts the light out. */
  function light(record = null, seat = null, isOffer = false) {
    const things = record ? renderer.about(record, table, seat) : [];
    aims = isOffer ? findThings(board, targets(record)) : [];
    marks.marked.lit = [...new Set([...aims, ...findThings(board, things)])];
    ghost?.remove();
    ghost = isOffer ? renderer.preview(record, table) : null;
    if (ghost) board.querySelector("[data-previews]")?.append(ghost);
    marks.place();
  }

  new ResizeObserver(() => turnTo(sheet)).observe(element);
  return {
    element,
    frame,
    show,
    light,
    targets,
    legalAt: marks.legalAt,
    hasPreview: (move) => Boolean(renderer.preview(move, table)),
    revealLit: () => reveal(aims.length ? aims : marks.marked.lit),
  };
}
