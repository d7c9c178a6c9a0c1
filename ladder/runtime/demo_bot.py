"""The demo's remote bot. It takes the gateway's address and its key from the environment."""

import os
from contextlib import redirect_stderr
from pathlib import Path

from engines.chance import Chance
from engines.records import Move
from ladder.runtime.supervisor import die_with_supervisor
from ladder.sdk import Turn, connect

# With a slip now and then, it settles between the house bots `random` and `greedy`.
SLIPS_ONE_IN = 10


def choose(turn: Turn) -> Move:
    chance = Chance(turn.start.match, str(turn.id))
    if chance.below(SLIPS_ONE_IN) == 0:
        return chance.choice(turn.moves)
    return turn.game.greedy(turn.view, turn.moves, chance)


if __name__ == "__main__":
    die_with_supervisor()
    # A line for every match would soon scroll the first login out of sight.
    with Path(os.devnull).open("w") as nowhere, redirect_stderr(nowhere):
        connect(choose)
