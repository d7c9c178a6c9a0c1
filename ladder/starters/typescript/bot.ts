// A bot that plays at random. Make `choose` smarter.
import { createHash } from "node:crypto";
import type { Decide, Start } from "./game";
import { play } from "./protocol";

// Returns an index into `moves`. `view` is what you can see, `events` what happened since your
// last move, and `start.components` the cards and the board. console.error writes to your log.
function choose(start: Start, { id, view, events, moves }: Decide): number {
  if (id === 1) {
    console.error(`Turn ${view.turn}: ${moves.length} moves, such as ${moves[0].type}`);
  }
  // Seeded from the match, so that `ladder replay debug` sees the same choices.
  const dice = createHash("sha256").update(`${start.seed_hash} ${start.seat} ${id}`).digest();
  return dice.readUInt32BE() % moves.length;
}

play(choose);
