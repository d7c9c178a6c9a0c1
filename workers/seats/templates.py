"""Starts a Python script as a fork of a template: a Python that has imported some modules.

A template never runs the script, so nothing passes from one fork to the next. It has one fork at a
time, and reports a number for each thing: that it is ready, the fork's id, and its exit code.
"""

import atexit
import os
import select
import signal
import socket
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, NamedTuple

from workers.seats.child import Process, start_process

# Forks share their template's hash seed, and so the order of a set of strings. A bot's results over
# many games must not rest on one such order.
FORKS_PER_TEMPLATE = 25
MOST_IDLE = 8
ANSWER_SECONDS = 10.0

_HOOK = Path(__file__).with_name("template")


class Launch(NamedTuple):
    # The Python that the template runs.
    preamble: str
    command: Sequence[str]
    folder: Path
    environment: Mapping[str, str]


class _Template:
    def __init__(self, launch: Launch) -> None:
        self.launch, self.forks = launch, 0
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        path = filter(None, [str(_HOOK), launch.environment.get("PYTHONPATH")])
        environment = {
            **launch.environment,
            "PYTHONPATH": os.pathsep.join(path),
            "LADDER_TEMPLATE": f"{theirs.fileno()} {launch.preamble}",
        }
        with theirs:
            self._process = start_process(
                launch.command, launch.folder, environment, [theirs.fileno()]
            )
        for pipe in (self._process.stdin, self._process.stdout, self._process.stderr):
            assert pipe
            pipe.close()
        self.works = self.hear(ANSWER_SECONDS) is not None

    def fork(self, streams: Sequence[int]) -> int | None:
        self.forks += 1
        try:
            socket.send_fds(self._socket, [bytes(self.launch.folder)], streams)
        except ConnectionError:
            return None
        return self.hear(ANSWER_SECONDS)

    def has_spoken(self) -> bool:
        return self._is_readable(0)

    def hear(self, seconds: float | None = None) -> int | None:
        """None if it is silent, or gone."""
        with suppress(ConnectionError):
            if self._is_readable(seconds) and (number := self._socket.recv(32)):
                return int(number)
        return None

    def end(self) -> None:
        self._socket.close()
        self._process.kill()
        self._process.wait()

    def _is_readable(self, seconds: float | None) -> bool:
        poll = select.poll()
        poll.register(self._socket, select.POLLIN)
        return bool(poll.poll(seconds and seconds * 1000))


class _Fork(Process):
    def __init__(self, template: _Template, pid: int, pipes: Sequence[IO[bytes]]) -> None:
        self._template, self.pid = template, pid
        self.stdin, self.stdout, self.stderr = pipes
        self.returncode: int | None = None

    def poll(self) -> int | None:
        if self.returncode is None and self._template.has_spoken():
            self.wait()
        return self.returncode

    def wait(self) -> int:
        if self.returncode is None:
            code = self._template.hear()
            self.returncode = -signal.SIGKILL if code is None else code
            if code is None or self._template.forks >= FORKS_PER_TEMPLATE:
                self._template.end()
            else:
                _put_back(self._template)
        return self.returncode

    def kill(self) -> None:
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)


# The longest idle first. One that does not work stays too, so that it is not tried again.
_idle: list[_Template] = []
_idle_lock = threading.Lock()


def start_as_fork(
    preamble: str, command: Sequence[str], folder: Path, environment: Mapping[str, str]
) -> Process:
    """For `python SCRIPT`, on Linux. Whatever goes wrong, the script is started the usual way."""
    launch = Launch(preamble, command, folder, environment)
    template = _take(launch) or _Template(launch)
    if template.works and (fork := _fork(template)):
        return fork
    template.works = False
    template.end()
    _put_back(template)
    return start_process(command, folder, environment)


@atexit.register
def end_templates() -> None:
    """Without this, each ends by itself when this process does."""
    with _idle_lock:
        while _idle:
            _idle.pop().end()


def _fork(template: _Template) -> _Fork | None:
    (its_in, our_in), (our_out, its_out), (our_err, its_err) = os.pipe(), os.pipe(), os.pipe()
    with ExitStack() as theirs, ExitStack() as ours:
        for descriptor in (its_in, its_out, its_err):
            theirs.callback(os.close, descriptor)
        ends = (our_in, "wb"), (our_out, "rb"), (our_err, "rb")
        pipes = [ours.enter_context(os.fdopen(*end, buffering=0)) for end in ends]
        if (pid := template.fork([its_in, its_out, its_err])) is None:
            return None
        ours.pop_all()
    return _Fork(template, pid, pipes)


def _take(launch: Launch) -> _Template | None:
    with _idle_lock:
        found = next((each for each in _idle if each.launch == launch), None)
        if found:
            _idle.remove(found)
        return found


def _put_back(template: _Template) -> None:
    with _idle_lock:
        _idle.append(template)
        if len(_idle) > MOST_IDLE:
            _idle.pop(0).end()
