import { seatColour, seatShape, svg } from "../drawing/draw.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [320, 130, 32, 308, 10, 118];

/** Every seat's score through the match. Returns the element, and a way to move its cursor. */
export function scoreChart(positions, onPick) {
  const seats = positions[0].scores.map((_, seat) => seat);
  const low = positions.reduce((least, { scores }) => Math.min(least, ...scores), 0);
  const high = positions.reduce((most, { scores }) => Math.max(most, ...scores), 1);
  const last = Math.max(1, positions.length - 1);
  const x = (index) => LEFT + ((RIGHT - LEFT) * index) / last;
  const y = (score) => BOTTOM - ((BOTTOM - TOP) * (score - low)) / (high - low);

  const rules = [...new Set([low, Math.round((low + high) / 2), high])].map((score) => [
    svg("line", { class: "rule", x1: LEFT, x2: RIGHT, y1: y(score), y2: y(score) }),
    svg("text", { x: LEFT - 5, y: y(score) + 3.5 }, score),
  ]);
  const lines = seats.map((seat) =>
    svg("polyline", {
      stroke: seatColour(seat),
      points: positions.map(({ scores }, index) => `${x(index)},${y(scores[seat])}`).join(" "),
    }),
  );
  const cursor = svg("g");
  const pick = (event) => {
    const box = element.getBoundingClientRect();
    const across = (((event.clientX - box.left) / box.width) * WIDTH - LEFT) / (RIGHT - LEFT);
    onPick(Math.round(across * last));
  };
  const element = svg(
    "svg",
    {
      class: "score-chart",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": "Scores through the match",
      click: pick,
    },
    rules,
    lines,
    cursor,
  );
  const moveTo = (index) =>
    cursor.replaceChildren(
      svg("line", { class: "cursor", x1: x(index), x2: x(index), y1: TOP, y2: BOTTOM }),
      ...seats.map((seat) => seatShape(seat, x(index), y(positions[index].scores[seat]), 5)),
    );
  return { element, moveTo };
}
