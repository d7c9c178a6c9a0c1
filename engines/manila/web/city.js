// The Manila board: its track, and the tiles that wait at each path.

import { html } from "/static/ladder/drawing/draw.js";
import { icon } from "/static/ladder/drawing/art.js";
import { box, note, seatMarker, thing, times } from "/static/ladder/drawing/layout.js";
import { tileArt } from "./art.js";
import { TILE_TITLES } from "./labels.js";

const TIMINGS = { permanent: "Lasting", instant: "Instant", any_time: "Any time", end_game: "At the end" };

export function tile(name, { tiles }) {
  const { timing, text } = tiles[name];
  return thing(
    `tile-${name}`,
    html(
      "div",
      { class: `tile ${timing}`, title: `${TIMINGS[timing]}: ${text}` },
      icon(tileArt(name)),
      html(
        "span",
        null,
        html("b", null, TILE_TITLES[name]),
        html("span", { class: "effect" }, timing === "end_game" ? `, at the end: ${text}` : `: ${text}`),
      ),
    ),
  );
}

// A pawn and its space are separate things, so that a step rings the pawn alone.
function track({ view, components, names }) {
  const { end, paths } = components.track;
  const space = (step) =>
    box(
      `step ${paths.includes(step) ? "marked" : ""}`,
      html("small", null, step),
      view.players.map(
        (player, seat) =>
          player.track === step && thing([`pawn-${seat}`, `pawn-on-${step}`], seatMarker(seat, names)),
      ),
      thing(`step-${step}`, box("whole")),
    );
  return box("steps", times(end + 1, space));
}

export function city(table) {
  const { view, components, moves } = table;
  const { paths, points } = components.track;
  const slot = (tiles, index) => {
    const onPath = index < paths.length;
    const isChoosing = moves.some((move) => tiles.includes(move.tile));
    return (
      (onPath || tiles.length > 0) &&
      box(
        `slot ${onPath ? "" : "waiting"} ${isChoosing ? "choosing" : ""}`,
        onPath ? note(html("b", null, paths[index]), ` ${points[index]} pts`) : note("Later"),
        tiles.map((name) => tile(name, components)),
      )
    );
  };
  return html(
    "section",
    { class: "area city", tabindex: 0, role: "group", "aria-label": "The Manila track and its tiles" },
    box("road", html("h3", null, "Manila"), track(table)),
    box("slots", view.tile_slots.map(slot)),
  );
}
