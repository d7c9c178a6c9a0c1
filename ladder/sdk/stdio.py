"""Plays one match over standard input and output."""

import os
import sys
from collections.abc import Callable

import msgspec

from engines.messages import Start
from engines.records import Outcome
from ladder.sdk.session import Choose, Session

STDOUT, STDERR = 1, 2


def run(choose: Choose, at_end: Callable[[Start, Outcome], object] | None = None) -> None:
    """Answer each decision with `choose(turn)`. Whatever the bot prints goes to its log."""
    if sys.stdin.isatty():
        sys.exit(f"This is a bot, which needs a referee: ladder play GAME {sys.argv[0]} greedy")
    # Moving the descriptor also catches what C libraries and child processes print.
    replies = os.fdopen(os.dup(STDOUT), "wb", buffering=0)
    os.dup2(STDERR, STDOUT)
    sys.stdout.flush()
    sys.stdout = sys.stderr

    session = Session(choose)
    encode = msgspec.json.Encoder().encode
    with replies:
        for line in sys.stdin.buffer:
            reply = session.receive(line)
            if session.over:
                if at_end and session.outcome:
                    at_end(session.started, session.outcome)
                return
            # Or the referee would blame an index that the author never gave.
            excuse = {"error": session.mistake} if session.mistake else None
            replies.write(encode(msgspec.to_builtins(reply) | excuse if excuse else reply) + b"\n")
