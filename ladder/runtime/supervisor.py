"""Runs roles as child processes, restarts any that dies, and leaves none behind."""

import logging
import os
import runpy
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from multiprocessing.context import ForkProcess
from pathlib import Path
from typing import Self

import psutil

from workers.environment import CannotServe

logger = logging.getLogger(__name__)

SUPERVISOR_PID = "LADDER_SUPERVISOR_PID"
POLL_SECONDS = 0.2
RESTART_SECONDS = 2.0
SLOW_START_SECONDS = 30.0
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Fork(ForkProcess):
    """Runs a module as `python -m` would, sharing all that this process has loaded."""

    def __init__(self, name: str, arguments: Sequence[str], environment: Mapping[str, str]) -> None:
        super().__init__(name=name)
        self._arguments, self._environment = arguments, environment
        self.start()

    def run(self) -> None:
        os.setsid()
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        os.environ.update(self._environment)
        tempfile.tempdir = None
        # Its command line is ours, so this is what tells it apart in `top`.
        with suppress(OSError):
            Path("/proc/self/comm").write_text(self.name)
        sys.argv = list(self._arguments)
        runpy.run_module(sys.argv[0], run_name="__main__")

    def poll(self) -> int | None:
        return self.exitcode

    def wait(self) -> None:
        self.join()


class Child:
    def __init__(
        self,
        name: str,
        arguments: Sequence[str],
        extra_environment: Mapping[str, str],
        forked: bool = False,
    ) -> None:
        self.name = name
        self.process: subprocess.Popen[bytes] | Fork
        self._arguments, self._forked = arguments, forked
        self._environment = {**os.environ, **extra_environment, SUPERVISOR_PID: str(os.getpid())}
        self.start()

    def start(self) -> None:
        """In a session of its own, so that Ctrl-C reaches only the supervisor."""
        if self._forked:
            self.process = Fork(self.name, self._arguments, self._environment)
            return
        # -P: a file in the user's folder must not stand in for one of our modules.
        command = [sys.executable, "-P", "-m", *self._arguments]
        self.process = subprocess.Popen(
            command, env=self._environment, stdin=subprocess.DEVNULL, start_new_session=True
        )

    def kill(self) -> None:
        """End it and all that it started, itself first, so that it blames no bot for dying."""
        pid, offspring = self.process.pid, []
        assert pid
        if self.process.poll() is None:
            offspring = psutil.Process(pid).children(recursive=True)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
        # A fork may not have its own group yet.
        self.process.kill()
        for process in offspring:
            with suppress(psutil.Error):
                process.kill()
        self.process.wait()


class Supervisor:
    """On leaving, kills its children, the last started first."""

    def __init__(self) -> None:
        self._children: list[Child] = []
        self._stop = threading.Event()

    def __enter__(self) -> Self:
        for number in STOP_SIGNALS:
            signal.signal(number, lambda *_: self._stop.set())
        return self

    def __exit__(self, *exception: object) -> None:
        for child in reversed(self._children):
            child.kill()

    def start(self, name: str, *arguments: str, **extra_environment: str) -> None:
        self._children.append(Child(name, arguments, extra_environment))

    def fork(self, name: str, *arguments: str) -> None:
        """A quicker and smaller `start`, except on macOS, where a fork may crash."""
        self._children.append(Child(name, arguments, {}, forked=sys.platform == "linux"))

    def wait_until(self, ready: Callable[[], bool]) -> bool:
        """False if we were told to stop first."""
        while not ready():
            if self._stop.wait(POLL_SECONDS):
                return False
            for child in self._children:
                if child.process.poll() is not None:
                    raise CannotServe(f"The {child.name} has stopped.")
        return True

    def wait_for(self, what: str, ready: Callable[[], bool]) -> bool:
        """As `wait_until`, for something that should be quick: if it is not, say so."""
        slow = threading.Timer(SLOW_START_SECONDS, logger.warning, ["Still waiting for %s", what])
        slow.start()
        try:
            return self.wait_until(ready)
        finally:
            slow.cancel()
            # No thread may be at work when we fork.
            slow.join()

    def keep_running(self) -> None:
        while not self._stop.wait(RESTART_SECONDS):
            for child in self._children:
                if (code := child.process.poll()) is not None:
                    logger.warning("The %s ended with %s, and starts again", child.name, code)
                    child.kill()
                    child.start()

    def drain(self) -> None:
        """Ask every child to finish its work, and wait for that or for a second signal."""
        self._stop.clear()
        for child in self._children:
            child.process.terminate()
        while any(child.process.poll() is None for child in self._children):
            if self._stop.wait(POLL_SECONDS):
                return


def die_with_supervisor() -> None:
    """For a child to call: even a supervisor that is killed outright then leaves no orphan."""
    supervisor = os.environ.pop(SUPERVISOR_PID, None)
    if supervisor is None:
        return

    def watch() -> None:
        while os.getppid() == int(supervisor):
            time.sleep(POLL_SECONDS)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
