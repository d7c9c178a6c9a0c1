// How each seat stood through the match, and the turns at which that changed most.

import { html, seatColour, seatLabel, seatShape, svg } from "../drawing/draw.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [320, 84, 30, 310, 8, 76];
const SWINGS = 3;

const leadOf = (values, seat) => values[seat] - Math.max(...values.filter((_, other) => other !== seat));

/** The turns that cost a seat most of its lead: the given seat, or else whichever lost most. */
export function biggestSwings(points, seat) {
  // At the end, estimates give way to scores, which is nobody's mistake.
  const swings = points.slice(1, -1).map(({ index, values }, i) => {
    const changes = values.map((_, each) => leadOf(values, each) - leadOf(points[i].values, each));
    const loser = seat ?? changes.indexOf(Math.min(...changes));
    return { index, seat: loser, change: changes[loser] };
  });
  const losses = swings.filter(({ change }) => change <= -0.05);
  return losses.toSorted((a, b) => a.change - b.change).slice(0, SWINGS);
}

function plot(points, last, label, onPick) {
  const seats = points[0].values.map((_, seat) => seat);
  const low = Math.floor(points.reduce((least, { values }) => Math.min(least, ...values), 0));
  const high = Math.ceil(points.reduce((most, { values }) => Math.max(most, ...values), low + 1));
  const x = (index) => LEFT + ((RIGHT - LEFT) * index) / Math.max(1, last);
  const y = (value) => BOTTOM - ((BOTTOM - TOP) * (value - low)) / (high - low);

  const rules = [...new Set([low, Math.round((low + high) / 2), high])].map((value) => [
    svg("line", { class: "rule", x1: LEFT, x2: RIGHT, y1: y(value), y2: y(value) }),
    svg("text", { x: LEFT - 5, y: y(value) + 3.5 }, value),
  ]);
  const lines = seats.map((seat) =>
    svg("polyline", {
      stroke: seatColour(seat),
      points: points.map(({ index, values }) => `${x(index)},${y(values[seat])}`).join(" "),
    }),
  );
  const cursor = svg("g");
  const pick = (event) => {
    const box = element.getBoundingClientRect();
    const across = (((event.clientX - box.left) / box.width) * WIDTH - LEFT) / (RIGHT - LEFT);
    onPick(Math.round(across * last));
  };
  const viewBox = `0 0 ${WIDTH} ${HEIGHT}`;
  const attributes = { class: "score-chart", viewBox, role: "img", "aria-label": label, click: pick };
  const element = svg("svg", attributes, rules, lines, cursor);
  const moveTo = (at) => {
    const { values } = points.findLast(({ index }) => index <= at);
    cursor.replaceChildren(
      svg("line", { class: "cursor", x1: x(at), x2: x(at), y1: TOP, y2: BOTTOM }),
      ...seats.map((seat) => seatShape(seat, x(at), y(values[seat]), 4)),
    );
  };
  return { element, moveTo };
}

/** `goTo` takes a position's index, and whether to mark all that its turn changed. */
export function createCharts({ positions, names }, seat, goTo) {
  const series = (field) =>
    positions.flatMap((position, index) => (position[field] ? { index, values: position[field] } : []));
  // Only the differences between the seats mean anything.
  const prospects = series("prospects").map(({ index, values }) => {
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    return { index, values: values.map((value) => value - mean) };
  });
  const kinds = { ...(prospects.length && { Prospects: prospects }), Scores: series("scores") };
  const charts = Object.entries(kinds).map(([name, points]) =>
    plot(points, positions.length - 1, `${name} through the match`, goTo),
  );
  const choose = () => charts.forEach(({ element }, i) => element.toggleAttribute("hidden", i !== kind.selectedIndex));
  const kind = html(
    "select",
    { "aria-label": "Chart", change: choose },
    Object.keys(kinds).map((name) => html("option", null, name)),
  );
  const jump = ({ index, seat: loser, change }) => {
    const { turn } = positions[index];
    const loss = `−${(-change).toFixed(change > -10 ? 1 : 0)}`;
    const title = `Turn ${turn} ${loss}: ${names[loser]} falls back`;
    const shape = seatLabel(loser, names.map(() => ""));
    const attributes = { type: "button", title, "aria-label": title, click: () => goTo(index, true) };
    return html("button", attributes, `Turn ${turn} `, shape, loss);
  };
  const swings = biggestSwings(prospects, seat).map(jump);
  choose();
  return {
    parts: [
      html("header", null, kind, swings.length > 0 && html("small", { class: "muted" }, "and the biggest swings")),
      ...charts.map(({ element }) => element),
      html("div", { class: "swings" }, swings),
    ],
    moveTo: (index) => charts.forEach((chart) => chart.moveTo(index)),
  };
}
