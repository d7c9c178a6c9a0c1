// A bot that searches. Greedy's move stands unless another does better in the same imagined deals.
// bot.toml sets the effort.
import type { Decide, Simulated, Start } from "./game";
import { play, simulate } from "./protocol";

// The seat's lead over its best rival where a playout stopped. Winning outweighs any lead.
function worth({ values, outcome }: Simulated, seat: number): number {
  if (outcome) values = values.map((value, s) => value - 100 * outcome.places[s]);
  return values[seat] - Math.max(...values.filter((_, s) => s !== seat));
}

async function choose(start: Start, turn: Decide): Promise<number> {
  // A tenth of the clock, less its last second, so that it lasts however long the match is.
  const deadline = performance.now() + (turn.time_left_ms - 1000) / 10;
  const turns = 1 + Number(start.params.rounds) * start.players;

  const root = await simulate({ op: "imagine", seed: turn.id });
  const advice = await simulate({ op: "suggest", state: root.state, seed: turn.id });
  const favourite = { index: advice.index, total: 0 };
  const others = advice.shortlist.filter((index) => index !== favourite.index);
  const challengers = others.slice(0, Number(start.params.challengers));
  let racers = [favourite, ...challengers.map((index) => ({ index, total: 0 }))];

  for (let deal = 0; deal < Number(start.params.deals) && racers.length > 1; deal++) {
    const seed = `${turn.id}/${deal}`;
    const { state } = await simulate({ op: "imagine", seed });
    for (const racer of racers) {
      if (performance.now() >= deadline) return favourite.index;
      const { index } = racer;
      const result = await simulate({ op: "playout", state, index, policy: "greedy", turns, seed });
      racer.total += worth(result, start.seat);
    }
    // A challenger drops out as soon as it is not ahead.
    racers = racers.filter((racer) => racer === favourite || racer.total > favourite.total + 0.01);
  }
  return racers.reduce((best, racer) => (racer.total > best.total ? racer : best)).index;
}

play(choose);
