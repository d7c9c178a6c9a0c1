//! A bot that plays at random. Make `choose` smarter.
mod json;

use json::Json;
use std::collections::hash_map::DefaultHasher;
use std::hash::{Hash, Hasher};

/// Returns an index into turn["moves"]. turn["view"] is what you can see, turn["events"] what
/// happened since your last move, and start["components"] the cards and the board.
/// eprintln! writes to your log.
fn choose(start: &Json, turn: &Json) -> usize {
    let (id, moves) = (turn["id"].integer(), turn["moves"].items());
    if id == 1 {
        let (number, first) = (turn["view"]["turn"].integer(), moves[0]["type"].text());
        eprintln!("Turn {number}: {} moves, such as {first}", moves.len());
    }
    // Seeded from the match, so that `ladder replay debug` sees the same choices.
    let mut dice = DefaultHasher::new();
    (start["seed_hash"].text(), start["seat"].integer(), id).hash(&mut dice);
    dice.finish() as usize % moves.len()
}

fn main() {
    let mut start = Json::Null;
    for line in std::io::stdin().lines() {
        let message = Json::parse(&line.unwrap());
        match message["type"].text() {
            "start" => {
                start = message;
                println!(r#"{{"type":"ready"}}"#);
            }
            "decide" => {
                let (id, index) = (message["id"].integer(), choose(&start, &message));
                println!(r#"{{"type":"move","id":{id},"index":{index}}}"#);
            }
            _ => {}
        }
    }
}
