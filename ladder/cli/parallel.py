"""Runs jobs on several cores, and stops them at once when enough have been seen."""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from _thread import interrupt_main
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, Self, TypeVar

from ladder.cli.errors import Refusal

T = TypeVar("T")

# How far others may run ahead of one long job.
JOBS_AHEAD_PER_PROCESS = 8
# Windows can wait on no more.
MAX_PROCESSES = 61 if sys.platform == "win32" else 1024
# How long a job has to end its own bots.
GRACE_SECONDS = 2.0


def usable_cores() -> int:
    """Within this process's affinity and its container's CPU limit."""
    from loky import cpu_count

    return min(cpu_count(), MAX_PROCESSES)


class Pool:
    """Processes that start as they are needed, and end with the `with` block or with this one.

    They are stopped by closing a pipe, which cannot be missed as a signal can. Each has a pipe of
    its own for jobs, so one that ends in mid-message holds up nobody.
    """

    def __init__(self, processes: int) -> None:
        self._most = processes
        self._workers: dict[Connection, BaseProcess] = {}
        self._idle: list[Connection] = []
        self._stop, self._keep_going = multiprocessing.Pipe(duplex=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for pipe in (self._keep_going, self._stop, *self._workers):
            pipe.close()
        for worker in self._workers.values():
            worker.join()

    def in_order(self, jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
        """Each job's result. Take them all before giving the pool more.

        The order matters to a sequential test, which quick results arriving first would bias.
        """
        todo = iter(jobs)
        busy: dict[Connection, int] = {}
        done: dict[int, T | Exception] = {}
        given = taken = 0
        while True:
            try:
                ready: list[Any] = wait(busy, 0 if taken in done else None) if busy else []
                for pipe in ready:
                    done[busy.pop(pipe)] = pipe.recv()
                    self._idle.append(pipe)
                last = taken + self._most * JOBS_AHEAD_PER_PROCESS
                while len(busy) < self._most and given < last and (job := next(todo, None)):
                    pipe = self._idle.pop() if self._idle else self._start_worker()
                    pipe.send(job)
                    busy[pipe], given = given, given + 1
            except (EOFError, ConnectionError):
                raise Refusal(
                    "A worker process died. If memory ran out, give fewer --jobs."
                ) from None
            if taken == given:
                return
            if taken in done:
                result, taken = done.pop(taken), taken + 1
                if isinstance(result, Exception):
                    raise result
                yield result

    def _start_worker(self) -> Connection:
        ours, theirs = multiprocessing.Pipe()
        # Spawning is all that Windows has, so every system does it.
        worker = multiprocessing.get_context("spawn").Process(
            target=_work, args=(theirs, self._stop)
        )
        # The worker inherits this, so Ctrl-C cannot catch it half-started.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            worker.start()
            self._workers[ours] = worker
        finally:
            signal.signal(signal.SIGINT, handler)
            theirs.close()
        return ours


def _work(jobs: Connection, stop: Connection) -> None:
    from workers.seats.templates import end_templates

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _unwind)
    threading.Thread(target=_end_when_closed, args=(stop,), daemon=True).start()
    with suppress(EOFError, ConnectionError, SystemExit):
        while True:
            jobs.send(_result_of(jobs.recv()))
    with suppress(SystemExit):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    end_templates()
    # An orderly exit could be interrupted by the other thread, with a traceback.
    os._exit(0)


def _result_of(job: Callable[[], T]) -> T | Exception:
    try:
        return job()
    except Exception as error:
        error.add_note(traceback.format_exc())
        return error


def _unwind(*_: object) -> None:
    """Leave by an exception, so that the referee ends the bots that it started."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit()


def _end_when_closed(stop: Connection) -> None:
    import psutil

    wait([stop])
    interrupt_main(signal.SIGTERM)
    # The job may be blocked, or the exception may be raised where Python drops it.
    time.sleep(GRACE_SECONDS)
    for bot in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            bot.kill()
    os._exit(0)
