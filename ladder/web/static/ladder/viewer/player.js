// Steps through a finished match.

import { scoreChart } from "./chart.js";
import { html, svg } from "../drawing/draw.js";
import { fetchReplay } from "./replay.js";
import { createTable } from "./table.js";

const SECONDS_PER_TURN = 1.2;
const SPEEDS = [0.5, 1, 2, 4, 8];
const ICONS = {
  Start: "M3 3h2v10H3zM13 3v10L6 8z",
  Back: "M11 3v10L4 8z",
  Play: "M4 2v12l10-6z",
  Pause: "M3 2h4v12H3zM9 2h4v12H9z",
  Forward: "M5 3v10l7-5z",
  End: "M11 3h2v10h-2zM3 3v10l7-5z",
};

const icon = (name) =>
  svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

const iconButton = (name, click) =>
  html("button", { type: "button", "aria-label": name, title: name, click }, icon(name));

export async function playReplay(root) {
  const { header, positions, outcome } = await fetchReplay(root.dataset.replay);
  const names = header.seats.map((seat) => seat.bot);
  const table = await createTable(root, header.components, names);
  const last = positions.length - 1;
  let current = 0;
  let timer = null;

  function show(index) {
    current = Math.max(0, Math.min(last, index));
    const ended = current === last;
    const title = ended ? `The end: ${outcome.reason}` : current ? `Turn ${current}` : "The set-up";
    table.show(positions[current], title, ended && outcome);
    chart.moveTo(current);
    scrubber.value = current;
    counter.textContent = `${current} / ${last}`;
    link.href = `#turn=${current}`;
  }

  function setPlaying(playing) {
    clearInterval(timer);
    timer = playing ? setInterval(advance, (1000 * SECONDS_PER_TURN) / speed.value) : null;
    const name = playing ? "Pause" : "Play";
    toggle.ariaLabel = toggle.title = name;
    toggle.replaceChildren(icon(name));
  }

  function advance() {
    show(current + 1);
    if (current === last) setPlaying(false);
  }

  function go(index) {
    setPlaying(false);
    show(index);
  }

  function togglePlaying() {
    if (!timer && current === last) show(0);
    setPlaying(!timer);
  }

  const keys = {
    Home: () => go(0),
    ArrowLeft: () => go(current - 1),
    " ": togglePlaying,
    ArrowRight: () => go(current + 1),
    End: () => go(last),
  };
  const chart = scoreChart(positions, go);
  const toggle = iconButton("Play", togglePlaying);
  toggle.className = "primary";
  const scrubber = html("input", {
    type: "range",
    max: last,
    "aria-label": "Turn",
    input: () => go(+scrubber.value),
  });
  const speed = html(
    "select",
    { "aria-label": "Speed", change: () => setPlaying(Boolean(timer)) },
    SPEEDS.map((value) => html("option", { value, selected: value === 1 && "" }, `${value}×`)),
  );
  const counter = html("span", { class: "counter" });
  const link = html("a", { class: "button", title: "Put this turn in the address bar" }, "Link");
  const controls = html(
    "div",
    { class: "controls card" },
    [iconButton("Start", keys.Home), iconButton("Back", keys.ArrowLeft), toggle],
    [iconButton("Forward", keys.ArrowRight), iconButton("End", keys.End)],
    [scrubber, counter, speed, link],
    html("a", { class: "button", href: root.dataset.replay, download: "" }, "Download"),
  );

  document.addEventListener("keydown", (event) => {
    // Fields keep their own keys, and a focused button its space bar.
    const own = event.key === " " ? "input, select, textarea, button, summary" : "input, select, textarea, .pan";
    const modified = event.altKey || event.ctrlKey || event.metaKey;
    if (!keys[event.key] || modified || event.target.closest(own)) return;
    event.preventDefault();
    keys[event.key]();
  });
  const followAddress = () => go(+(location.hash.match(/turn=(\d+)/)?.[1] ?? current));
  addEventListener("hashchange", followAddress);

  table.standing.append(chart.element);
  root.replaceChildren(controls, table.element);
  followAddress();
}
