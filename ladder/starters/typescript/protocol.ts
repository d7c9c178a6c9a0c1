// The conversation with the referee: one JSON message per line, on stdin and stdout.
import { stdin } from "node:process";
import { createInterface } from "node:readline";
import type { Decide, Simulated, Start } from "./game";

type Seed = number | string;
type Wanted = { moves?: boolean; values?: boolean };
export type Request =
  | ({ op: "imagine"; seed?: Seed } & Wanted)
  | ({ op: "apply"; state: number; index: number } & Wanted)
  | { op: "view"; state: number; seat: number | null; events?: boolean; moves?: boolean }
  | { op: "observe"; state: number; seat?: number }
  | { op: "encoding" }
  | { op: "evaluate" | "drop"; state: number }
  | { op: "suggest"; state: number; seed?: Seed }
  | {
      op: "playout";
      state: number;
      index?: number;
      policy?: "random" | "greedy";
      turns?: number;
      seed?: Seed;
    };

const lines = createInterface({ input: stdin })[Symbol.asyncIterator]();
const send = (message: object) => console.log(JSON.stringify(message));

/** The next message of that type. Nothing, once the match is over. */
async function receive(type: string) {
  for (let line; !(line = await lines.next()).done; ) {
    const message = JSON.parse(line.value);
    if (message.type === type) return message;
  }
}

/** Plays one match. `choose` returns an index into `turn.moves`. */
export async function play(choose: (start: Start, turn: Decide) => number | Promise<number>) {
  const start: Start = await receive("start");
  send({ type: "ready" });
  for (let turn: Decide; (turn = await receive("decide")); ) {
    send({ type: "move", id: turn.id, index: await choose(start, turn) });
  }
}

/** Many requests to the simulator at once. The result of a wrong one has `error`. */
export async function simulateAll(requests: Request[]): Promise<Simulated[]> {
  send({ type: "simulate", requests });
  return (await receive("simulated")).results;
}

/** One request, which throws if it is wrong. Await each before making the next. */
export async function simulate(request: Request): Promise<Simulated> {
  const [result] = await simulateAll([request]);
  if (result.error) throw new Error(result.error);
  return result;
}
