// A bot that plays at random. Make `choose` smarter.
const { createHash } = require("node:crypto");
const { play } = require("./protocol");

/**
 * Returns an index into `moves`. `view` is what you can see, `events` what happened since your
 * last move, and `start.components` the cards and the board. console.error writes to your log.
 * @param {import("./game").Start} start
 * @param {import("./game").Decide} turn
 */
function choose(start, { id, view, events, moves }) {
  if (id === 1) {
    console.error(`Turn ${view.turn}: ${moves.length} moves, such as ${moves[0].type}`);
  }
  // Seeded from the match, so that `ladder replay debug` sees the same choices.
  const dice = createHash("sha256").update(`${start.seed_hash} ${start.seat} ${id}`).digest();
  return dice.readUInt32BE() % moves.length;
}

play(choose);
