// Fills the page's <div class="viewer">, whose data attributes say what to show:
//   replay, positions  a replay's address, and that of its moves; perhaps with logs and play
//   live               a running match's address in the API
//   seat               the address of a person's seat in a game
//   board              the game's id, if it has a renderer

import { html } from "../drawing/draw.js";
import { watchLive } from "./live.js";
import { playReplay } from "./player.js";
import { takeSeat } from "./seat.js";

const root = /** @type {HTMLElement} */ (document.querySelector(".viewer"));
const { replay, seat } = root.dataset;
const run = replay ? playReplay : seat ? takeSeat : watchLive;
run(root).catch((error) => {
  const message = `This match cannot be shown. ${error.message}`;
  root.replaceChildren(html("p", { class: "card", role: "alert" }, message));
  throw error;
});
