// Fills the page's <div class="viewer">. It has data-replay, a replay's address, or data-live, a
// running match's address in the API; and data-board, the game's id, if that game has a renderer.

import { html } from "../drawing/draw.js";
import { watchLive } from "./live.js";
import { playReplay } from "./player.js";

const root = document.querySelector(".viewer");
try {
  await (root.dataset.replay ? playReplay(root) : watchLive(root));
} catch (error) {
  const message = `This match cannot be shown. ${error.message}`;
  root.replaceChildren(html("p", { class: "card", role: "alert" }, message));
  throw error;
}
