"""Runs numbered jobs on several cores, and stops them at once when enough have been seen."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from itertools import islice
from typing import TypeVar

from ladder.cli.errors import Refusal

T = TypeVar("T")

# Enough work in hand that one long job does not leave the other cores idle.
JOBS_AHEAD_PER_PROCESS = 8
# Windows can wait on no more.
MAX_PROCESSES = 61 if sys.platform == "win32" else 1024


def usable_cores() -> int:
    """Within this process's affinity and its container's CPU limit."""
    from loky import cpu_count

    return min(cpu_count(), MAX_PROCESSES)


def in_order(job: Callable[[int], T], count: int, processes: int) -> Generator[T, None, None]:
    """Yields job(0), job(1) and so on. Closing the generator ends the processes.

    The order matters to a sequential test, which quick results arriving first would bias.
    """
    others = set(multiprocessing.active_children())
    # Spawning is all that Windows has, so every system does it.
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _set_up_worker)
    futures = (pool.submit(_run, job, number) for number in range(count))
    try:
        # The workers start here and inherit this, so Ctrl-C cannot catch one half-started.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            pending = deque(islice(futures, processes * JOBS_AHEAD_PER_PROCESS))
        finally:
            signal.signal(signal.SIGINT, handler)
        while pending:
            yield pending.popleft().result()
            pending.extend(islice(futures, 1))
    except BrokenExecutor:
        raise Refusal("A worker process died. If memory ran out, give fewer --jobs.") from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        pool.shutdown()


def _set_up_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _unwind)
    threading.Thread(target=_stop_with_parent, daemon=True).start()


def _unwind(*_: object) -> None:
    """Leave by an exception, so that the referee ends the bots that it started."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit()


def _stop_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)


def _run(job: Callable[[int], T], number: int) -> T:
    try:
        return job(number)
    except SystemExit:
        # The pool would report it as the job's failure, and take the next job.
        os._exit(0)
