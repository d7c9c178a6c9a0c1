//! A bot that searches. Greedy's move stands unless another does better in the same imagined deals.
//! bot.toml sets the effort.
mod game;
mod json;
mod protocol;

use game::{Decide, Simulated, Start};
use protocol::{imagine, playout, suggest};
use std::time::{Duration, Instant};

/// The seat's lead over its best rival where a playout stopped. Winning outweighs any lead.
fn worth(result: Simulated, seat: usize) -> f64 {
    let mut values = result.values;
    if let Some(outcome) = result.outcome {
        for (value, place) in values.iter_mut().zip(outcome.places) {
            *value -= 100.0 * place as f64;
        }
    }
    values.remove(seat) - values.into_iter().fold(f64::MIN, f64::max)
}

fn choose(start: &Start, turn: &Decide) -> usize {
    // A tenth of the clock, less its last second, so that it lasts however long the match is.
    let allowed = (turn.time_left_ms - 1000).max(0) / 10;
    let deadline = Instant::now() + Duration::from_millis(allowed as u64);
    let param = |name: &str| start.params[name].integer();
    let turns = 1 + param("rounds") * start.players;

    let id = turn.id.to_string();
    let advice = suggest(imagine(&id).state, &id);
    let favourite = advice.index;
    let others = advice.shortlist.into_iter().filter(|&index| index != favourite);
    let mut racers = vec![(favourite, 0.0)];
    racers.extend(others.take(param("challengers") as usize).map(|index| (index, 0.0)));

    for deal in 0..param("deals") {
        if racers.len() == 1 {
            break;
        }
        let seed = format!("{id}/{deal}");
        let state = imagine(&seed).state;
        for (index, total) in &mut racers {
            if Instant::now() >= deadline {
                return favourite as usize;
            }
            *total += worth(playout(state, *index, turns, &seed), start.seat as usize);
        }
        // A challenger drops out as soon as it is not ahead.
        let par = racers[0].1 + 0.01;
        racers.retain(|&(index, total)| index == favourite || total > par);
    }
    let best = racers.into_iter().reduce(|best, racer| if racer.1 > best.1 { racer } else { best });
    best.unwrap().0 as usize
}

fn main() {
    protocol::play(choose);
}
