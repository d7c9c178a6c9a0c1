"""Connects a faultless bot for each key in $BOT_KEYS."""

import os
import random
import threading
import time

from ladder.sdk import connect

THINKING_SECONDS = 0.02
MATCHES_AT_ONCE = 3


def choose(turn):
    time.sleep(THINKING_SECONDS)
    return random.choice(turn.moves)


if __name__ == "__main__":
    for key in os.environ["BOT_KEYS"].split():
        options = {"key": key, "matches": MATCHES_AT_ONCE}
        threading.Thread(target=connect, args=[choose], kwargs=options).start()
