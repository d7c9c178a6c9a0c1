//! A bot that plays at random. Make `choose` smarter.
mod game;
mod json;
mod protocol;

use game::{Decide, Start};
use std::collections::hash_map::DefaultHasher;
use std::hash::{Hash, Hasher};

/// Returns an index into turn.moves. turn.view is what you can see, turn.events what happened since
/// your last move, and start.components the cards and the board. eprintln! writes to your log.
fn choose(start: &Start, turn: &Decide) -> usize {
    if turn.id == 1 {
        let (count, first) = (turn.moves.len(), turn.moves[0].kind());
        eprintln!("Turn {}: {count} moves, such as {first}", turn.view.turn);
    }
    // Seeded from the match, so that `ladder replay debug` sees the same choices.
    let mut dice = DefaultHasher::new();
    (&start.seed_hash, start.seat, turn.id).hash(&mut dice);
    dice.finish() as usize % turn.moves.len()
}

fn main() {
    protocol::play(choose);
}
