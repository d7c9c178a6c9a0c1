// The Manila board: its track, and the tiles that wait at each path.

import { html } from "/static/ladder/drawing/draw.js";
import { icon } from "/static/ladder/drawing/art.js";
import { area, box, note, pan, track } from "/static/ladder/drawing/layout.js";
import { tileArt } from "./art.js";

export function tile(name, { tiles }) {
  const { type, text } = tiles[name];
  return html("div", { class: `tile type-${type}` }, icon(tileArt(name)), html("span", null, text));
}

export function city({ view, components, names }) {
  const { end, paths, points } = components.track;
  const marks = Object.fromEntries(paths.map((step, path) => [step, `${points[path]} pts`]));
  const slot = (tiles, index) =>
    (index < paths.length || tiles.length > 0) &&
    box(
      `slot ${index < paths.length ? "" : "waiting"}`,
      note(index < paths.length ? `Path at ${paths[index]}` : "Waiting"),
      tiles.map((name) => tile(name, components)),
    );
  return area(
    "city",
    "Manila",
    pan(
      "The Manila track and its tiles",
      track(
        end,
        view.players.map((player) => player.track),
        names,
        marks,
      ),
      box("slots", view.tile_slots.map(slot)),
    ),
  );
}
