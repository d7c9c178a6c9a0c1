// A bot that plays at random. Make `choose` smarter.
const { createHash } = require("node:crypto");
const { createInterface } = require("node:readline");

// Returns an index into `moves`. `view` is what you can see, `events` what happened since your
// last move, and `start.components` the cards and the board. console.error writes to your log.
function choose(start, { id, view, events, moves }) {
  if (id === 1) {
    console.error(`Turn ${view.turn}: ${moves.length} moves, such as ${moves[0].type}`);
  }
  // Seeded from the match, so that `ladder replay debug` sees the same choices.
  const dice = createHash("sha256").update(`${start.seed_hash} ${start.seat} ${id}`).digest();
  return dice.readUInt32BE() % moves.length;
}

let start;
createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "start") {
    start = message;
    console.log(JSON.stringify({ type: "ready" }));
  } else if (message.type === "decide") {
    console.log(JSON.stringify({ type: "move", id: message.id, index: choose(start, message) }));
  }
});
