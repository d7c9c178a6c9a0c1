"""The one loop that moves things on. Every step is safe to repeat, and to run twice at once."""

import signal
import threading
from collections.abc import Callable
from datetime import datetime
from functools import partial
from importlib import import_module

from django.db import close_old_connections
from django.utils import timezone

from ladder.comparisons import services as comparisons
from ladder.competitions import newcomers
from ladder.friendlies import playing as friendlies
from ladder.friendlies.visits import summon_workers
from ladder.isolation import isolated
from ladder.ladders import services as ladders
from ladder.matches import challenges, dispatch, recovery, validation
from ladder.milestones import grading
from ladder.operations import changes, recall, retention
from ladder.removal import leftovers
from ladder.tournaments import services as tournaments
from workers.broker import celery_app, send_match, send_visit

TICK_SECONDS = 0.5
MAIL_SECONDS = 2.0

Step = Callable[[datetime], object]


def steps(send: dispatch.Send) -> list[Step]:
    return [
        recovery.reopen_lapsed,
        validation.tick,
        challenges.stop_long,
        challenges.take_up_ended,
        recall.tick,
        ladders.tick,
        tournaments.tick,
        grading.tick,
        comparisons.tick,
        friendlies.tick,
        partial(dispatch.release, send=send),
        retention.tick,
        leftovers.tick,
    ]


def serve() -> None:
    # Now, or a fit's thread and the pairing might import each other's parts at once.
    import_module("scipy.optimize")
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    # Apart from the rest, which a slow mail server must not hold up.
    mails = ([newcomers.send_due], stop, MAIL_SECONDS)
    threading.Thread(target=_loop, args=mails, daemon=True).start()
    # Likewise, since a person waits for each of these.
    app = celery_app()
    summons = ([partial(summon_workers, summon=partial(send_visit, app))], stop, TICK_SECONDS)
    threading.Thread(target=_loop, args=summons, daemon=True).start()
    _loop(steps(partial(send_match, app)), stop, TICK_SECONDS)


def _loop(all_steps: list[Step], stop: threading.Event, pause: float) -> None:
    pace = changes.Pace()
    while not stop.is_set():
        if pace.is_due():
            run_once(all_steps)
        stop.wait(pause)


def run_once(all_steps: list[Step]) -> None:
    for number, step in enumerate(all_steps, start=1):
        with isolated(f"Step {number} of the scheduler"):
            step(timezone.now())
        # Outside a request, nothing else replaces a connection that has broken.
        close_old_connections()
