// What is drawn over the map during a move: courses, the islands on offer, and previews.

import { svg } from "/static/ladder/drawing/draw.js";
import { stamp } from "/static/ladder/drawing/art.js";
import { thing } from "/static/ladder/drawing/layout.js";
import { post, ship, warehouse } from "./art.js";
import { CELL, centre, field, outline, plus, square } from "./cells.js";

const STEPS = {
  north: [0, -1],
  north_east: [1, -1],
  east: [1, 0],
  south_east: [1, 1],
  south: [0, 1],
  south_west: [-1, 1],
  west: [-1, 0],
  north_west: [-1, -1],
};
const [ARROW, TWO_WAY] = ["M-6 0H6M1-5L6 0L1 5", "M-8 0H8M4-4L8 0L4 4M-4-4L-8 0L-4 4"];
const [BUTTON_RADIUS, FROM_SHIP] = [12, 31];

/** The first and last cells of a side of the frame. The corners are in the north and south ones. */
function endsOf(side, { map }) {
  const [east, south] = [map[0].length - 1, map.length - 1];
  const [x, y, lastX, lastY] = {
    north_frame: [0, 0, east, 0],
    south_frame: [0, south, east, south],
    west_frame: [0, 1, 0, south - 1],
    east_frame: [east, 1, east, south - 1],
  }[side];
  return [
    [x, y],
    [lastX, lastY],
  ];
}

const button = (name, x, y, angle, sign) =>
  svg(
    "g",
    { class: "helm", transform: `translate(${x} ${y})` },
    thing(name, svg("circle", { r: BUTTON_RADIUS })),
    svg("path", { d: sign, transform: `rotate(${(angle * 180) / Math.PI})` }),
  );

function arrow({ ship: kind, course }, view) {
  const [x, y] = centre(view.players[view.prompts[0].seat].ships[kind]);
  const angle = Math.atan2(STEPS[course][1], STEPS[course][0]);
  const within = (at, cells) => Math.min(Math.max(at, BUTTON_RADIUS), cells * CELL - BUTTON_RADIUS);
  return button(
    `course-${kind}-${course}`,
    within(x + FROM_SHIP * Math.cos(angle), view.map[0].length),
    within(y + FROM_SHIP * Math.sin(angle), view.map.length),
    angle,
    ARROW,
  );
}

function edge(side, view) {
  const [first, last] = endsOf(side, view);
  const [[x, y], [lastX, lastY]] = [centre(first), centre(last)];
  const size = { width: lastX - x + CELL - 6, height: lastY - y + CELL - 6 };
  return [
    button(side, (x + lastX) / 2, (y + lastY) / 2, x === lastX ? Math.PI / 2 : 0, TWO_WAY),
    thing(side, square(first, 3, { class: "unseen", ...size })),
  ];
}

const coast = (kind, { cells }) => svg("path", { class: kind, d: outline(cells, -2, 10) });

// Islands interlock, so each is pointed at cell by cell, and not by the box round it.
const islandOnOffer = (land) => [
  coast("coast on-offer", land),
  land.cells.map((cell) =>
    thing(`land-${land.id}`, square(cell, 0, { class: "unseen", "data-ringless": "" })),
  ),
];

function wake(kind, course, view) {
  const start = view.players[view.prompts[0].seat].ships[kind];
  const step = STEPS[course];
  const isWater = (cell) => view.map[cell[1]]?.[cell[0]] === ".";
  let end = start;
  while (step && isWater(plus(end, step))) end = plus(end, step);
  const [from, to] = step ? [plus(start, step.map((part) => part / 2)), end] : endsOf(course, view);
  return svg("path", { class: "wake", d: `M${centre(from)}L${centre(to)}` });
}

/** The island that is chosen, or those on offer. It lies under the pieces. */
export function coasts({ view, moves }) {
  const chosen = view.islands[view.prompts[0]?.island];
  return svg(
    "g",
    { "data-choices": "" },
    chosen && coast("coast", chosen),
    moves.filter((move) => "island" in move).map(({ island }) => islandOnOffer(view.islands[island])),
  );
}

export function helm({ view, moves }) {
  const [prompt] = view.prompts;
  const courses = moves.filter(({ type }) => type === "set_course" || type === "choose_side");
  const sides = new Set(courses.map((move) => move.side ?? move.course).filter((way) => !STEPS[way]));
  return svg(
    "g",
    { "data-choices": "" },
    prompt?.kind === "destination" && wake(prompt.ship, prompt.course, view),
    [...sides].map((side) => edge(side, view)),
    courses.filter(({ course }) => STEPS[course]).map((move) => arrow(move, view)),
  );
}

/** A ship at a cell, with the post that it would build there. */
function arrival(kind, cell, view) {
  const { seat } = view.prompts[0];
  const site = view.anchors.find((anchor) => String(anchor.cell) === String(cell))?.post;
  const isTaken = view.players.some(({ posts }) => posts.map(String).includes(String(site)));
  return [
    site && !isTaken && view.players[seat].posts_left > 0 && stamp(post(seat), ...centre(site), 23),
    stamp(ship(seat, kind === "black"), ...centre(cell), 28),
  ];
}

const PREVIEWS = {
  choose_start: (move, view) => [field([move.field]), arrival("own", move.anchor, view)],
  set_course: (move, view) => wake(move.ship, move.course, view),
  sail_to: ({ cell }, view) => arrival(view.prompts[0].ship, cell, view),
  place_field: ({ cells }) => field(cells),
  build_warehouse: ({ cell }, view) => stamp(warehouse(view.prompts[0].seat), ...centre(cell), 22),
  launch_black_ship: ({ cell }, view) => arrival("black", cell, view),
  land: (move, view) => arrival(move.ship, move.anchor, view),
};

export const preview = (move, { view }) =>
  move.type in PREVIEWS ? svg("g", null, PREVIEWS[move.type](move, view)) : null;
