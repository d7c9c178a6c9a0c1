"""A remote bot: LADDER_BOT_KEY=... LADDER_GATEWAY_ADDRESS=HOST:PORT python remote.py"""

import random

from ladder.sdk import Turn, connect


def choose(turn: Turn) -> object:
    return random.choice(turn.moves)


connect(choose, matches=2)
