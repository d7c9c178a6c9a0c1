"""What a program and its descendants are doing with the CPU, as far as the system tells."""

import os
import sys
import time
from collections import deque
from functools import cache
from typing import NamedTuple


class Activity(NamedTuple):
    # Used since the last reading, by all threads.
    cpu_seconds: float
    # Some thread has a core, or is waiting for one.
    runnable: bool
    # No process began or ended. One that lives between two readings can leave no trace.
    complete: bool


class _Process(NamedTuple):
    born: bytes
    own_seconds: float
    # Of the children that it has waited for.
    reaped_seconds: float
    runnable: bool
    children: list[int]


@cache
def system_tells() -> bool:
    return sys.platform == "linux" and _process(os.getpid()) is not None


def may_have_children(pid: int) -> bool:
    process = _process(pid) if system_tells() else None
    return process is None or bool(process.children)


class Family:
    def __init__(self, pid: int) -> None:
        self._known: dict[int, _Process] = {}
        if system_tells() and (first := _process(pid)):
            self._known[pid] = first._replace(own_seconds=0.0, reaped_seconds=0.0)
        # Counted while those processes lived, and due to turn up again in their parents' figures.
        self._departed_seconds = 0.0

    def read(self) -> Activity:
        before, (now, tried) = self._known, self._find()
        own = sum(each.own_seconds for each in now.values())
        reaped = sum(each.reaped_seconds for each in now.values())
        for pid, old in before.items():
            if pid in now:
                own, reaped = own - old.own_seconds, reaped - old.reaped_seconds
            else:
                self._departed_seconds += old.own_seconds + old.reaped_seconds
        repeated = min(reaped, self._departed_seconds)
        self._departed_seconds -= repeated
        self._known = now
        return Activity(
            # To the microsecond, so that no use at all is exactly zero.
            cpu_seconds=round(own + reaped - repeated, 6),
            runnable=any(each.runnable for each in now.values()),
            complete=bool(now) and tried == now.keys() == before.keys(),
        )

    def _find(self) -> tuple[dict[int, _Process], set[int]]:
        """Starts from all that are known, since a list of children can skip one.

        Parents come first, so that a child that is reaped meanwhile is not counted twice.
        """
        found, tried, pending = {}, set(), deque(self._known)
        while pending:
            if (pid := pending.popleft()) in tried:
                continue
            tried.add(pid)
            process = _process(pid)
            if process and process.born == self._known.get(pid, process).born:
                found[pid] = process
                pending += process.children
        return found, tried


def _process(pid: int) -> _Process | None:
    try:
        fields = _stat(f"/proc/{pid}")
        # What clock_getcpuclockid(3) gives. It counts nanoseconds, and threads that have ended.
        own = time.clock_gettime(~pid << 3 | 2)
        runnable, children = fields[0] == b"R", _children(f"/proc/{pid}/task/{pid}")
        threads = os.listdir(f"/proc/{pid}/task") if fields[17] != b"1" else []  # noqa: PTH208
    except (OSError, IndexError):
        return None
    for thread in threads:
        try:
            runnable = runnable or _stat(f"/proc/{pid}/task/{thread}")[0] == b"R"
            children += _children(f"/proc/{pid}/task/{thread}")
        except (OSError, IndexError):
            continue
    reaped = (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
    return _Process(fields[19], own, reaped, runnable, children)


def _stat(task: str) -> list[bytes]:
    return _read(f"{task}/stat").rpartition(b")")[2].split()


def _children(task: str) -> list[int]:
    return list(map(int, _read(f"{task}/children").split()))


def _read(path: str) -> bytes:
    file = os.open(path, os.O_RDONLY)
    try:
        return os.read(file, 16384)
    finally:
        os.close(file)
