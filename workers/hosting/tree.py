"""The processes of one sandbox, seen through its own /proc, which lists no others."""

import os
import re
import signal
from contextlib import suppress
from typing import NamedTuple

_HELD = re.compile(rb"^(?:RssAnon|RssShmem|VmSwap|VmPTE):\s+(\d+)", re.MULTILINE)
_SHARE = re.compile(rb"^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+)", re.MULTILINE)
_PAGE_TABLES = re.compile(rb"^VmPTE:\s+(\d+)", re.MULTILINE)


class Usage(NamedTuple):
    cpu_seconds: float
    memory_kb: int


class Tree:
    def __init__(self, init_pid: int) -> None:
        self._proc = os.open(f"/proc/{init_pid}/root/proc", os.O_RDONLY | os.O_DIRECTORY)
        self._ticks_by_process: dict[tuple[str, bytes], int] = {}
        self._ticks_seen = 0

    def close(self) -> None:
        os.close(self._proc)

    def send(self, number: int, pid: str | None = None) -> None:
        """Signal one process, or all. By descriptor, so a reused pid is never hit."""
        for each in [pid] if pid else self._pids():
            with suppress(FileNotFoundError, ProcessLookupError):
                process = os.open(each, os.O_RDONLY | os.O_DIRECTORY, dir_fd=self._proc)
                try:
                    signal.pidfd_send_signal(process, number)
                finally:
                    os.close(process)

    def usage(self, exact_above_kb: int) -> Usage:
        """Memory counts pages shared after a fork once only when that matters: it is slow."""
        pids = self._pids()
        statuses = dict(map(self._status, pids))
        memory = sum(_total(_HELD, status) for status in statuses.values())
        if memory > exact_above_kb:
            memory = sum(self._share(task, status) for task, status in statuses.items())
        return Usage(self._cpu_ticks(pids) / os.sysconf("SC_CLK_TCK"), memory)

    def _pids(self) -> list[str]:
        return [name for name in self._list(".") if name.isdigit()]

    def _cpu_ticks(self, pids: list[str]) -> int:
        """The larger of two counts. The kernel's loses children that nobody waited for, and ours
        those that lived between two polls."""
        by_kernel, current = 0, {}
        for pid in pids:
            if fields := self._read(f"{pid}/stat").rpartition(b")")[2].split():
                user, system, children_user, children_system = map(int, fields[11:15])
                by_kernel += user + system + children_user + children_system
                identity = (pid, fields[19])
                current[identity] = user + system
                self._ticks_seen += user + system - self._ticks_by_process.get(identity, 0)
        self._ticks_by_process = current
        return max(by_kernel, self._ticks_seen)

    def _status(self, pid: str) -> tuple[str, bytes]:
        """The path and status of a live thread: the main one shows no memory once it has left."""
        if b"RssAnon" in (status := self._read(f"{pid}/status")):
            return pid, status
        for thread in self._list(f"{pid}/task"):
            if b"RssAnon" in (status := self._read(f"{pid}/task/{thread}/status")):
                return f"{pid}/task/{thread}", status
        return pid, b""

    def _share(self, task: str, status: bytes) -> int:
        if share := _total(_SHARE, self._read(f"{task}/smaps_rollup")):
            return share + _total(_PAGE_TABLES, status)
        # It has just ended, or it keeps its maps from us.
        return _total(_HELD, self._read(f"{task}/status"))

    def _list(self, path: str) -> list[str]:
        with suppress(FileNotFoundError, ProcessLookupError):
            folder = os.open(path, os.O_RDONLY | os.O_DIRECTORY, dir_fd=self._proc)
            try:
                return os.listdir(folder)  # noqa: PTH208 (Path takes no descriptor)
            finally:
                os.close(folder)
        return []

    def _read(self, path: str) -> bytes:
        with suppress(FileNotFoundError, ProcessLookupError, PermissionError):
            file = os.open(path, os.O_RDONLY, dir_fd=self._proc)
            try:
                return os.read(file, 16384)
            finally:
                os.close(file)
        return b""


def _total(pattern: re.Pattern[bytes], text: bytes) -> int:
    return sum(map(int, pattern.findall(text)))
