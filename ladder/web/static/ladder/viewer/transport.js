// The buttons, keys and slider that move through a match.

import { html, svg } from "../drawing/draw.js";
import { bindKeys } from "./keys.js";

const SPEEDS = [0.5, 1, 2, 4, 8];
const ICONS = {
  Start: "M3 3h2v10H3zM13 3v10L6 8z",
  "Previous turn": "M8 3v10L2 8zM14 3v10L8 8z",
  Back: "M10 3L5 8l5 5l1.4-1.4L7.8 8l3.6-3.6z",
  Play: "M4 2v12l10-6z",
  Pause: "M3 2h4v12H3zM9 2h4v12H9z",
  Forward: "M6 3l5 5l-5 5l-1.4-1.4L8.2 8L4.6 4.4z",
  "Next turn": "M8 3v10l6-5zM2 3v10l6-5z",
  End: "M11 3h2v10h-2zM3 3v10l7-5z",
};

const icon = (name) =>
  svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

/** `cursor` has `index`, `last`, `seconds` for a step at normal speed, `goTo` and `stepTurn`. */
export function createTransport(cursor) {
  let timer = null;

  function setPlaying(playing) {
    clearInterval(timer);
    timer = playing ? setInterval(advance, (1000 * cursor.seconds) / speed.value) : null;
    toggle.ariaLabel = toggle.title = playing ? "Pause" : "Play";
    toggle.replaceChildren(icon(toggle.title));
  }

  function advance() {
    cursor.goTo(cursor.index + 1);
    if (cursor.index === cursor.last) setPlaying(false);
  }

  function togglePlaying() {
    if (!timer && cursor.index === cursor.last) cursor.goTo(0);
    setPlaying(!timer);
  }

  const stopping = (step) => () => {
    setPlaying(false);
    step();
  };
  const back = stopping(() => cursor.goTo(cursor.index - 1));
  const forward = stopping(() => cursor.goTo(cursor.index + 1));
  const bindings = [
    { name: "Start", key: "Home", does: stopping(() => cursor.goTo(0)) },
    { name: "Previous turn", key: "ArrowLeft", shift: true, does: stopping(() => cursor.stepTurn(-1)) },
    { name: "Back", key: "ArrowLeft", does: back },
    { name: "Play", key: " ", does: togglePlaying },
    { name: "Forward", key: "ArrowRight", does: forward },
    { name: "Next turn", key: "ArrowRight", shift: true, does: stopping(() => cursor.stepTurn(1)) },
    { name: "End", key: "End", does: stopping(() => cursor.goTo(cursor.last)) },
  ];
  const buttons = bindings.map(({ name, does }) =>
    html("button", { type: "button", "aria-label": name, title: name, click: does }, icon(name)),
  );
  const toggle = buttons.find(({ title }) => title === "Play");
  toggle.className = "primary";
  const scrubber = html("input", {
    type: "range",
    max: cursor.last,
    "aria-label": "Position",
    input: stopping(() => cursor.goTo(+scrubber.value)),
  });
  const speed = html(
    "select",
    { "aria-label": "Speed", change: () => setPlaying(Boolean(timer)) },
    SPEEDS.map((value) => html("option", { value, selected: value === 1 && "" }, `${value}×`)),
  );
  const counter = html("span", { class: "counter" });

  return {
    element: html("div", { class: "transport" }, buttons, scrubber, counter),
    tools: [speed, bindKeys(bindings)],
    stop: () => setPlaying(false),
    follow() {
      scrubber.value = cursor.index;
      counter.textContent = `${cursor.index} / ${cursor.last}`;
    },
  };
}
