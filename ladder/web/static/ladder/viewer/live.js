// Follows a running match, from the public side of its worker's heartbeats.

import { html } from "../drawing/draw.js";
import { getJson, insisting, pause } from "./fetching.js";
import { createStage, rolesOf } from "./stage.js";

const POLL_MS = 1000;

export async function watchLive(root) {
  const match = await insisting(root, () => getJson(root.dataset.live));
  const game = `../../games/${match.game}/?rules_version=${match.rules_version}`;
  const about = new URL(game, new URL(root.dataset.live, location.href));
  const { components } = await insisting(root, () => getJson(about));
  const names = match.seats.map((seat) => seat.bot);
  const stage = await createStage(root, components, names);
  const { narration } = stage;
  narration.ariaLive = "off";
  root.replaceChildren(html("p", { class: "muted" }, "Waiting for the first moves…"));
  let shown = null;

  function tell({ text, told }) {
    const following = narration.scrollHeight - narration.scrollTop - narration.clientHeight < 8;
    // A worker of 1.0.0 does not count its lines, and a new attempt counts from the start.
    const goesOn = told && shown?.told && told >= shown.told;
    if (!goesOn) narration.replaceChildren();
    const unseen = (told ?? text.length) - (goesOn ? shown.told : 0);
    const missed = unseen - text.length;
    const gap = missed > 0 ? [`… ${missed} lines, which the replay will have.`] : [];
    const lines = [...gap, ...text.slice(Math.max(0, -missed))];
    stage.append(lines.map((line) => stage.entry({ lines: [{ text: line }] })));
    if (following) narration.scrollTop = narration.scrollHeight;
  }

  function show(position) {
    if (!stage.screen.isConnected) stage.mount();
    if (position.decisions !== shown?.decisions) {
      const roles = rolesOf(names, position.view.to_act, "to move");
      stage.show({ ...position, roles, before: shown?.view });
      tell(position);
    }
    shown = position;
  }

  for (; ; await pause(POLL_MS)) {
    try {
      const { status, position } = await getJson(`${root.dataset.live}live/`);
      if (status !== "running") {
        // The rest of the page has a result to show, too.
        history.replaceState(null, "", status === "finished" ? "#move=end" : "#");
        return location.reload();
      }
      if (position) show(position);
      stage.heading.textContent = `Live, after ${shown?.decisions} moves`;
      stage.now.replaceChildren();
    } catch (error) {
      const words = `${error.message} Trying again…`;
      stage.heading.textContent = `Not connected. This is move ${shown?.decisions}`;
      const place = shown ? stage.now : root;
      if (place.textContent !== words) place.replaceChildren(html("p", { class: "notice", role: "alert" }, words));
    }
  }
}
