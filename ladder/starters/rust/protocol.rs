//! The conversation with the referee: one JSON message per line, on stdin and stdout.
#![allow(dead_code)]
use crate::game::{Decide, Simulated, Start};
use crate::json::{Decode, Json};

/// The next message of that type. The program ends with its input.
fn receive(kind: &str) -> Json {
    for line in std::io::stdin().lines() {
        let message = Json::parse(&line.unwrap());
        if message["type"].text() == kind {
            return message;
        }
    }
    std::process::exit(0)
}

/// Plays one match. `choose` returns an index into turn.moves.
pub fn play(mut choose: impl FnMut(&Start, &Decide) -> usize) {
    let start = Start::decode(&receive("start"));
    println!(r#"{{"type":"ready"}}"#);
    loop {
        let turn = Decide::decode(&receive("decide"));
        let (id, index) = (turn.id, choose(&start, &turn));
        println!(r#"{{"type":"move","id":{id},"index":{index}}}"#);
    }
}

/// Requests to the simulator, each as JSON. The result of a wrong one has `error`.
pub fn simulate_all(requests: &[String]) -> Vec<Simulated> {
    println!(r#"{{"type":"simulate","requests":[{}]}}"#, requests.join(","));
    receive("simulated").field("results")
}

/// One request, which panics if it is wrong.
pub fn simulate(request: String) -> Simulated {
    let result = simulate_all(&[request]).remove(0);
    if let Some(error) = &result.error {
        panic!("{error}");
    }
    result
}

/// A full game that agrees with your view. The seed, which has no " or \ in it, deals the rest.
pub fn imagine(seed: &str) -> Simulated {
    simulate(format!(r#"{{"op":"imagine","seed":"{seed}"}}"#))
}

/// The `index` that greedy would play, and a `shortlist` of those worth a search.
pub fn suggest(state: i64, seed: &str) -> Simulated {
    simulate(format!(r#"{{"op":"suggest","state":{state},"seed":"{seed}"}}"#))
}

/// The `values` once the move is played, and greedy has played every seat for that many turns.
pub fn playout(state: i64, index: i64, turns: i64, seed: &str) -> Simulated {
    let fields = format!(r#""state":{state},"index":{index},"turns":{turns},"seed":"{seed}""#);
    simulate(format!(r#"{{"op":"playout","policy":"greedy",{fields}}}"#))
}
