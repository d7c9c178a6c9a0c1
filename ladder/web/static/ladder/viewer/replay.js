// A finished match as positions: one for each move, or else one for each turn.

import { getLines } from "./fetching.js";

/** From the site, which plays the moves again. `seat` is whose side to take; null opens all hands. */
export async function fetchMoves(address, seat) {
  const [head, ...found] = await getLines(seat === null ? address : `${address}?seat=${seat}`);
  const usedMs = head.names.map(() => 0);
  const positions = found.map((position, move) => {
    if (position.ms) usedMs[position.mover] += position.ms;
    return { out: [], ...position, move, entries: [position], usedMs: [...usedMs] };
  });
  return { ...head, positions, byMove: true };
}

const plain = (texts) => texts.map((text) => ({ text }));

/** From the replay's own snapshots, which need no engine. */
export async function fetchTurns(address) {
  const [header, ...lines] = await getLines(address);
  const names = header.seats.map((seat) => seat.bot);
  const [positions, usedMs, outcome] = [[], names.map(() => 0), lines.at(-1)];
  let [entries, move, out] = [[], 0, []];
  entries.push({ lines: plain(header.text) });
  for (const line of lines) {
    if (line.type === "decision") {
      move += 1;
      usedMs[line.seat] += line.time_ms;
      entries.push({ lines: plain(line.text), ms: line.time_ms, mover: line.seat });
    } else if (line.type === "forfeit") {
      out = [...out, line.seat];
      entries.push({ lines: [{ text: `Seat ${line.seat} forfeits: ${line.cause}.`, forfeit: true }] });
    } else if (line.type === "snapshot") {
      const { state: view, scores } = line;
      const [turn, mover] = [positions.length, entries[0]?.mover];
      positions.push({ turn, move, mover, view, scores, out, entries, usedMs: [...usedMs] });
      entries = [];
    }
  }
  // A forfeit can end the match with no move, and so no snapshot, after it.
  const last = positions.at(-1);
  Object.assign(last, { entries: [...last.entries, ...entries], out, verdict: verdict(outcome) });
  return { names, components: header.components, outcome, positions, byMove: false };
}

function verdict({ places, faults, reason }) {
  const first = places.flatMap((place, seat) => (place === 1 && !faults[seat] ? `seat ${seat}` : []));
  const ending = `The game ended by “${reason.replaceAll("-", " ")}”.`;
  return `First place: ${first.join(" and ") || "nobody"}. ${ending}`;
}
