"""A program that is held to a memory limit with no sandbox, on any system."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from threading import Event, Thread

import psutil

from workers.seats.child import Child, Starter, over_memory

POLL_SECONDS = 0.025
# Finding descendants means reading every process of the machine.
POLLS_PER_SEARCH = 10


class Capped(Child):
    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        environment: Mapping[str, str],
        memory_mb: int,
        *,
        start: Starter | None = None,
    ) -> None:
        super().__init__(command, folder, environment, start=start)
        self._memory_mb = memory_mb
        self._over = Event()
        self._guard = Thread(target=self._watch, name="memory-guard", daemon=True)
        self._guard.start()

    def note_memory(self) -> None:
        """The guard has kept count."""

    def kill(self) -> None:
        self._over.set()
        self._guard.join()
        super().kill()

    def _watch(self) -> None:
        limit_kb, family = self._memory_mb * 1024, []
        for poll in count():
            if self._over.wait(POLL_SECONDS):
                return
            if poll % POLLS_PER_SEARCH == 0 and self.process.returncode is None:
                with suppress(psutil.Error):
                    first = psutil.Process(self.process.pid)
                    family = [first, *first.children(recursive=True)]
            held_kb = sum(_held_kb(each) for each in family)
            if held_kb > limit_kb:
                held_kb = sum(_held_kb(each, exactly=True) for each in family)
            self.peak_memory_kb = max(self.peak_memory_kb or 0, held_kb)
            if held_kb > limit_kb:
                break
        self.breach = over_memory(self._memory_mb)
        for each in family:
            with suppress(psutil.Error):
                each.kill()


def _held_kb(process: psutil.Process, exactly: bool = False) -> int:
    """Less mapped files. Counting once what forks share is slow, and only Linux can."""
    try:
        info = process.memory_full_info() if exactly and psutil.LINUX else process.memory_info()
    except psutil.Error:
        return 0
    return min(info.rss - getattr(info, "shared", 0), getattr(info, "pss", info.rss)) // 1024
