// Making a move by pointing at the board.

import { html } from "../drawing/draw.js";
import { thingsOf } from "./marks.js";

const DOUBLE_CLICK_MS = 300;
let lastClick = 0;

/** The second half of a double click would land on the next position. A slower one is meant. */
export function isRepeat(event) {
  const quick = event.detail > 1 && event.timeStamp - lastClick < DOUBLE_CLICK_MS;
  lastClick = event.timeStamp;
  return quick;
}

/** `offers()` gives the moves now open, and `button(offer)` one that makes a move. */
export function listenForPointing(board, seat, offers, button, play) {
  const menu = html("div", { class: "menu card", role: "group", "aria-label": "Moves here", hidden: "" });
  const close = () => (menu.hidden = true);
  let [under, byFinger] = [null, false];

  function offersAt(element) {
    const things = element ? thingsOf(element) : [];
    return offers().filter(({ move }) => board.targets(move).some((thing) => things.includes(thing)));
  }

  function open(choices, event) {
    menu.replaceChildren(...choices.map(button));
    menu.hidden = false;
    const room = board.element.getBoundingClientRect();
    const within = (start, size, length) => `${Math.max(0, Math.min(start, length - size))}px`;
    const y = event.clientY - room.top;
    // Clear of the thing itself, and of any preview round it.
    const top = y > room.height / 2 ? y - menu.offsetHeight - 56 : y + 56;
    menu.style.left = within(event.clientX - room.left - menu.offsetWidth / 2, menu.offsetWidth, room.width);
    menu.style.top = within(top, menu.offsetHeight, room.height);
  }

  board.frame.addEventListener("pointerdown", (event) => (byFinger = event.pointerType === "touch"));
  board.frame.addEventListener("pointermove", (event) => {
    const element = board.legalAt(event.clientX, event.clientY);
    if (element === under || !menu.hidden) return;
    under = element;
    const [only, another] = offersAt(element);
    board.frame.classList.toggle("pointing", Boolean(only));
    board.frame.title = only && !another ? button(only).textContent : "";
    board.light(another ? null : only?.move, seat, Boolean(only && !another));
  });
  board.frame.addEventListener("click", (event) => {
    if (isRepeat(event)) return;
    const choices = offersAt(board.legalAt(event.clientX, event.clientY));
    const [first] = choices;
    close();
    if (!first) return board.light();
    // A finger cannot hover, so it sees the preview first and then confirms.
    if (choices.length === 1 && !(byFinger && board.hasPreview(first.move))) return play(first);
    board.light(first.move, seat, true);
    open(choices, event);
  });
  document.addEventListener("keydown", (event) => event.key === "Escape" && close());
  board.element.append(menu);
  return close;
}
