// Turns a replay file into positions: one for each snapshot, with what led up to it.

export async function fetchReplay(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error((await response.json()).detail);
  const unpacked = response.body.pipeThrough(new DecompressionStream("gzip"));
  const text = await new Response(unpacked).text();
  return readReplay(text.split("\n").filter((line) => line.trim()).map((line) => JSON.parse(line)));
}

function readReplay([header, ...lines]) {
  const positions = [];
  const usedMs = header.seats.map(() => 0);
  let steps = [{ text: header.text }];
  for (const line of lines) {
    if (line.type === "decision") {
      usedMs[line.seat] += line.time_ms;
      steps.push({ text: line.text, ms: line.default ? undefined : line.time_ms });
    } else if (line.type === "forfeit") {
      steps.push({ text: [`Seat ${line.seat} forfeits: ${line.cause}.`], forfeit: true });
    } else if (line.type === "snapshot") {
      positions.push({ view: line.state, scores: line.scores, usedMs: [...usedMs], steps });
      steps = [];
    }
  }
  // A forfeit can end the match with no move, and so no snapshot, after it.
  positions.at(-1).steps.push(...steps);
  return { header, positions, outcome: lines.at(-1) };
}
