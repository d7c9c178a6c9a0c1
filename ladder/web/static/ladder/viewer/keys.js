// The viewer's keys, and the list of them.

import { html } from "../drawing/draw.js";

const SHOWN_AS = { " ": "Space", ArrowLeft: "←", ArrowRight: "→" };

/** Each binding has a `key`, perhaps `shift`, a `name` and what it `does`. Gives the list's parts. */
export function bindKeys(bindings) {
  const close = html("form", { method: "dialog" }, html("button", null, "Close"));
  const rows = bindings.map(({ key, shift, name }) => [
    html("dt", null, html("kbd", null, shift && "Shift + ", SHOWN_AS[key] ?? key)),
    html("dd", null, name),
  ]);
  const list = html("dialog", { class: "keys card", "aria-label": "Keys" }, html("dl", null, rows), close);
  const open = () => list.showModal();

  // Only a control that was reached with Tab keeps its own keys.
  let byPointer = false;
  document.addEventListener("pointerdown", () => (byPointer = true), true);
  document.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.key === "Tab") byPointer = false;
    const typed = "textarea, input:not([type=range]), dialog";
    const own = event.key === " " ? "button, select, summary" : "select, .pan, .magnified";
    const taken = target.closest(typed) || (!byPointer && target.closest(own));
    if (taken || event.altKey || event.ctrlKey || event.metaKey) return;
    const bound = bindings.find(({ key, shift }) => key === event.key && !shift === !event.shiftKey);
    if (!bound && event.key !== "?") return;
    event.preventDefault();
    if (byPointer) target.blur();
    (bound?.does ?? open)();
  });
  return [html("button", { type: "button", title: "Press ? for this list", click: open }, "Keys"), list];
}
