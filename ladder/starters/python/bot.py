"""A bot that plays at random. Make `choose` smarter."""

import random

from engines.records import Move
from ladder.sdk import Turn, run


def choose(turn: Turn) -> Move:
    # turn.view is what you can see, turn.events what happened since your last move, and
    # turn.imagine() a full game to try moves on. What you print goes to your log.
    if turn.id == 1:
        print(f"Turn {turn.view.turn}: {len(turn.moves)} moves, such as {turn.moves[0]}")
    # Seeded from the match, so that `ladder replay debug` sees the same choices.
    dice = random.Random(f"{turn.start.seed_hash} {turn.seat} {turn.id}")
    return dice.choice(turn.moves)


if __name__ == "__main__":
    run(choose)
