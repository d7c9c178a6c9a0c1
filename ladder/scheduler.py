"""The one loop that moves things on. Every step is safe to repeat, and to run twice at once."""

import logging
import math
import signal
import threading
import time
from collections.abc import Callable
from datetime import datetime
from functools import partial

from django.db import close_old_connections
from django.utils import timezone

from ladder.ladders import services as ladders
from ladder.matches import dispatch, recovery, services, validation
from ladder.operations import retention
from ladder.tournaments import services as tournaments
from workers.broker import celery_app, send_match

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.5
# Or a night without the database would fill the disk with tracebacks.
LOG_AGAIN_SECONDS = 60

Step = Callable[[datetime], object]


def steps(send: dispatch.Send) -> list[Step]:
    return [
        recovery.reopen_lapsed,
        validation.tick,
        services.take_up_challenges,
        ladders.tick,
        tournaments.tick,
        partial(dispatch.release, send=send),
        retention.tick,
    ]


def serve() -> None:
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    all_steps = steps(partial(send_match, celery_app()))
    logged_at: dict[Step, float] = {}
    while not stop.is_set():
        run_once(all_steps, logged_at)
        stop.wait(TICK_SECONDS)


def run_once(all_steps: list[Step], logged_at: dict[Step, float]) -> None:
    """`logged_at` keeps, from one tick to the next, when each step's failure was last logged."""
    for step in all_steps:
        try:
            step(timezone.now())
        except Exception:
            # The database or the broker is away, or one contest is broken: the rest go on.
            if time.monotonic() - logged_at.get(step, -math.inf) >= LOG_AGAIN_SECONDS:
                logged_at[step] = time.monotonic()
                logger.exception("A scheduler step failed")
            close_old_connections()
    close_old_connections()
