// Follows a running match, from the public side of its worker's heartbeats.

import { html } from "../drawing/draw.js";
import { createTable } from "./table.js";

const POLL_MS = 2000;

const getJson = async (address) => (await fetch(address)).json();

export async function watchLive(root) {
  const match = await getJson(root.dataset.live);
  const game = `../../games/${match.game}/?rules_version=${match.rules_version}`;
  const { components } = await getJson(new URL(game, new URL(root.dataset.live, location)));
  const table = await createTable(root, components, match.seats.map((seat) => seat.bot));
  root.replaceChildren(html("p", { class: "muted" }, "Waiting for the first moves…"));

  async function poll() {
    // A poll that fails, as the site restarts, is made good by the next.
    const { status, position } = await getJson(`${root.dataset.live}live/`).catch(() => ({}));
    if (status && status !== "running") return location.reload();
    if (position) {
      const steps = position.text.map((line) => ({ text: [line] }));
      table.show({ ...position, steps }, `Live, after ${position.decisions} moves`);
      if (!table.element.isConnected) root.replaceChildren(table.element);
      table.narration.scrollTop = table.narration.scrollHeight;
    }
    setTimeout(poll, POLL_MS);
  }
  await poll();
}
