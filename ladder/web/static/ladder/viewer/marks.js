// Rings round things on a board. They lie on a layer of their own, so HTML and SVG look alike.

import { html } from "../drawing/draw.js";

const PIECES = "[data-thing], .face, .amount, .score";
const SMALLEST_RING = 14;
// A finger may miss a small thing by this much.
const REACH = 16;

export const thingsOf = (element) => element.dataset.thing?.split(" ") ?? [];

export const findThings = (board, things) =>
  [...board.querySelectorAll("[data-thing]")].filter((element) =>
    thingsOf(element).some((thing) => things.includes(thing)),
  );

function fingerprints(drawing) {
  const panels = [...drawing.querySelectorAll(".player")];
  return [...drawing.querySelectorAll(PIECES)]
    .filter((piece) => !piece.closest("[data-choices]"))
    .map((piece) => ({ piece, print: panels.indexOf(piece.closest(".player")) + piece.outerHTML }));
}

/** The smallest pieces of one drawing that the earlier one did not have. */
export function changedSince(before, after) {
  const had = new Map();
  for (const { print } of fingerprints(before)) had.set(print, (had.get(print) ?? 0) + 1);
  const fresh = fingerprints(after)
    .filter(({ print }) => {
      const left = had.get(print) ?? 0;
      had.set(print, left - 1);
      return left <= 0;
    })
    .map(({ piece }) => piece);
  return fresh.filter((piece) => !fresh.some((other) => other !== piece && piece.contains(other)));
}

/** The parts of the frame, and the frame itself, that scroll the element. */
function* scrollers(element, frame) {
  for (let part = element.parentElement; frame.contains(part); part = part.parentElement) {
    const overflows =
      part.scrollHeight > part.clientHeight + 1 || part.scrollWidth > part.clientWidth + 1;
    if (overflows && /auto|scroll/.test(getComputedStyle(part).overflow)) yield part;
  }
}

const centre = (box) => [box.left + box.width / 2, box.top + box.height / 2];

const distance = (box, x, y) =>
  Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom));

export function isInSight(element, frame) {
  const box = element.getBoundingClientRect();
  const [x, y] = centre(box);
  return (
    box.width + box.height > 0 &&
    [...scrollers(element, frame)].every((part) => !distance(part.getBoundingClientRect(), x, y))
  );
}

/** Unlike scrollIntoView, it leaves the page where it is. */
export function scrollToward(element, frame) {
  for (const part of scrollers(element, frame)) {
    const [x, y] = centre(element.getBoundingClientRect());
    const box = part.getBoundingClientRect();
    const [middleX, middleY] = centre(box);
    const scale = box.width / part.offsetWidth;
    if (distance(box, x, y)) part.scrollBy((x - middleX) / scale, (y - middleY) / scale);
  }
}

export function createMarks(frame) {
  const layer = html("div", { class: "marks", "aria-hidden": true });
  /** @type {Record<string, any[]>} */
  const marked = { changed: [], legal: [], lit: [] };

  function ring(kind, element, origin) {
    const box = element.getBoundingClientRect();
    const [x, y] = centre(box);
    const [width, height] = [box.width, box.height].map((size) => Math.max(size, SMALLEST_RING));
    const left = x - width / 2 - origin.left;
    const top = y - height / 2 - origin.top;
    return html("div", {
      class: `mark ${kind} ${element.matches("circle, [data-round]") ? "round" : ""}`,
      "data-ringless": element.closest("[data-ringless]") && "",
      "data-marks": element.dataset.thing,
      style: `left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px`,
    });
  }

  function place() {
    const origin = layer.getBoundingClientRect();
    layer.replaceChildren(
      ...Object.entries(marked).flatMap(([kind, elements]) =>
        elements
          .filter((element) => isInSight(element, frame))
          .map((element) => ring(kind, element, origin)),
      ),
    );
  }

  /** The legal thing under a point, or else the nearest within reach. Of several, the smallest. */
  function legalAt(x, y) {
    const near = marked.legal
      .filter((element) => isInSight(element, frame))
      .map((element) => ({ element, box: element.getBoundingClientRect() }))
      .map(({ element, box }) => ({
        element,
        gap: distance(box, x, y),
        area: Math.round((box.width * box.height) / 50),
        offCentre: Math.hypot(centre(box)[0] - x, centre(box)[1] - y),
      }))
      .filter(({ gap }) => gap <= REACH);
    near.sort((a, b) => a.gap - b.gap || a.area - b.area || a.offCentre - b.offCentre);
    return near[0]?.element;
  }

  frame.addEventListener("scroll", place, true);
  return { layer, marked, place, legalAt };
}
