// The conversation with the referee: one JSON message per line, on stdin and stdout.
const { stdin } = require("node:process");
const { createInterface } = require("node:readline");

/** @typedef {import("./game").Start} Start */
/** @typedef {import("./game").Decide} Decide */
/** @typedef {import("./game").Simulated} Simulated */

const lines = createInterface({ input: stdin })[Symbol.asyncIterator]();
const send = (message) => console.log(JSON.stringify(message));

/** The next message of that type. Nothing, once the match is over. */
async function receive(type) {
  for (let line; !(line = await lines.next()).done; ) {
    const message = JSON.parse(line.value);
    if (message.type === type) return message;
  }
}

/**
 * Plays one match. `choose` returns an index into `turn.moves`.
 * @param {(start: Start, turn: Decide) => number | Promise<number>} choose
 */
async function play(choose) {
  const start = await receive("start");
  send({ type: "ready" });
  for (let turn; (turn = await receive("decide")); ) {
    send({ type: "move", id: turn.id, index: await choose(start, turn) });
  }
}

/**
 * Many requests to the simulator at once. The result of a wrong one has `error`.
 * @returns {Promise<Simulated[]>}
 */
async function simulateAll(requests) {
  send({ type: "simulate", requests });
  return (await receive("simulated")).results;
}

/** One request, which throws if it is wrong. Await each before making the next. */
async function simulate(request) {
  const [result] = await simulateAll([request]);
  if (result.error) throw new Error(result.error);
  return result;
}

module.exports = { play, simulate, simulateAll };
