"""A program that we started, together with whatever it starts."""

import os
import signal
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from subprocess import PIPE, Popen
from typing import IO, Protocol

import psutil

from workers.seats.activity import may_have_children
from workers.seats.memory import peak_kb

# SIGKILL and SIGTERM, which the kernel and operators end a program with. Windows lacks the first.
ENDING_SIGNALS = (9, 15)


class Process(Protocol):
    """As much of a `Popen` as a seat needs."""

    pid: int
    stdin: IO[bytes] | None
    stdout: IO[bytes] | None
    stderr: IO[bytes] | None
    returncode: int | None

    def poll(self) -> int | None: ...

    def wait(self) -> int: ...

    def kill(self) -> None: ...


# Takes a command, its folder and its environment.
Starter = Callable[[Sequence[str], Path, Mapping[str, str]], Process]


def start_process(
    command: Sequence[str],
    folder: Path,
    environment: Mapping[str, str],
    pass_fds: Sequence[int] = (),
) -> Popen[bytes]:
    return Popen(
        command,
        cwd=folder,
        env=environment,
        stdin=PIPE,
        stdout=PIPE,
        stderr=PIPE,
        bufsize=0,
        pass_fds=pass_fds,
        start_new_session=True,
    )


class Child:
    """Runs bare. The sandbox's subclass adds the guards."""

    # The limit that it was killed for passing, as the end of a sentence: "used more than...".
    breach: str | None = None
    # The most that all its processes held at once, where that is measured.
    peak_memory_kb: int | None = None

    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        environment: Mapping[str, str],
        pass_fds: Sequence[int] = (),
        *,
        start: Starter | None = None,
    ) -> None:
        start = start or partial(start_process, pass_fds=pass_fds)
        self.process = start(command, folder, environment)
        self._descendants: set[psutil.Process] = set()

    def begin_turn(self) -> None:
        """It is on the clock from now."""

    def end_turn(self) -> None:
        """It has no claim to the CPU until its next turn."""

    def killed_from_outside(self) -> bool:
        """Whether it seems to have been ended by another's signal. Ask before `kill`."""
        return -(self.process.poll() or 0) in ENDING_SIGNALS

    def note_descendants(self) -> None:
        """Once their parent has gone, nothing else tells that they were ours."""
        # The search reads every process of the machine.
        if self.process.poll() is None and may_have_children(self.process.pid):
            with suppress(psutil.Error):
                self._descendants.update(psutil.Process(self.process.pid).children(recursive=True))

    def note_memory(self) -> None:
        """For a program that nothing watches. Ask after `note_descendants`."""
        self.peak_memory_kb = peak_kb([self.process.pid, *(each.pid for each in self._descendants)])

    def kill(self) -> None:
        """End every process, and wait for the first."""
        self.note_descendants()
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        for descendant in self._descendants:
            with suppress(psutil.Error):
                descendant.kill()
        self.process.wait()


def over_memory(limit_mb: int) -> str:
    return f"used more than {limit_mb} MB of memory"


def describe_exit(code: int) -> str:
    # A shell reports a command's death by signal N as 128 + N.
    number = -code if code < 0 else code - 128
    try:
        return f"was ended by {signal.Signals(number).name}"
    except ValueError:
        return f"exited with code {code}"
