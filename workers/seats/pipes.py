"""A child's three pipes, worked so that nothing the child does can block us."""

import os
import select
import sys
from contextlib import suppress
from queue import Empty, Full, Queue, SimpleQueue
from threading import Thread
from typing import IO, Protocol

from workers.seats.child import Process

STDOUT, STDERR = 1, 2
CHUNK_BYTES = 64 * 1024


class Pipes(Protocol):
    # How many of stdout and stderr have not ended yet.
    open_outputs: int

    def send(self, data: bytes) -> None:
        """Queue data for stdin. It is lost if the child no longer listens."""

    def unsent(self) -> int:
        """The bytes that are waiting for the child to read."""

    def finish_input(self) -> None:
        """Close stdin once everything queued has gone."""

    def receive(self, seconds: float) -> list[tuple[int, bytes]]:
        """(STDOUT or STDERR, data) as soon as there is any. Empty data ends a stream."""

    def close(self) -> None: ...


def _streams(process: Process) -> tuple[IO[bytes], IO[bytes], IO[bytes]]:
    assert process.stdin and process.stdout and process.stderr
    return process.stdin, process.stdout, process.stderr


class PolledPipes:
    """On the caller's thread: a decision costs one write, one poll and one read."""

    def __init__(self, process: Process) -> None:
        self._streams = self._stdin, stdout, stderr = _streams(process)
        self._outputs = {stdout.fileno(): STDOUT, stderr.fileno(): STDERR}
        self._input = self._stdin.fileno()
        self._backlog = bytearray()
        self._finishing = False
        self.open_outputs = 2
        os.set_blocking(self._input, False)
        self._poll = select.poll()
        for descriptor in self._outputs:
            self._poll.register(descriptor, select.POLLIN)

    def send(self, data: bytes) -> None:
        if not self._backlog:
            data = data[self._write(data) :]
        if data:
            self._backlog += data
            self._poll.register(self._input, select.POLLOUT)

    def _write(self, data: bytes | bytearray) -> int:
        try:
            return os.write(self._input, data)
        except BlockingIOError:
            return 0
        except BrokenPipeError:
            return len(data)

    def unsent(self) -> int:
        return len(self._backlog)

    def finish_input(self) -> None:
        self._finishing = True
        if not self._backlog:
            self._stdin.close()

    def receive(self, seconds: float) -> list[tuple[int, bytes]]:
        received = []
        for descriptor, _ in self._poll.poll(seconds * 1000):
            if descriptor == self._input:
                self._send_backlog()
                continue
            data = os.read(descriptor, CHUNK_BYTES)
            received.append((self._outputs[descriptor], data))
            if not data:
                self._poll.unregister(descriptor)
                self.open_outputs -= 1
        return received

    def _send_backlog(self) -> None:
        del self._backlog[: self._write(self._backlog)]
        if not self._backlog:
            self._poll.unregister(self._input)
            if self._finishing:
                self._stdin.close()

    def close(self) -> None:
        for stream in self._streams:
            stream.close()


class ThreadedPipes:
    """A thread for each pipe, since Windows cannot poll them."""

    def __init__(self, process: Process) -> None:
        stdin, stdout, stderr = _streams(process)
        self._outgoing: SimpleQueue[bytes | None] = SimpleQueue()
        # Bounded, so that a flood holds up the child instead of filling our memory.
        self._incoming: Queue[tuple[int, bytes]] = Queue(maxsize=8)
        self._queued = self._written = 0
        self._closed = False
        self.open_outputs = 2
        Thread(target=self._write, args=(stdin,), daemon=True).start()
        Thread(target=self._read, args=(STDOUT, stdout), daemon=True).start()
        Thread(target=self._read, args=(STDERR, stderr), daemon=True).start()

    def _write(self, stdin: IO[bytes]) -> None:
        with suppress(OSError), stdin:
            for data in iter(self._outgoing.get, None):
                while data:
                    count = stdin.write(data)
                    self._written += count
                    data = data[count:]

    def _read(self, name: int, stream: IO[bytes]) -> None:
        with stream:
            while not self._closed:
                data = stream.read(CHUNK_BYTES)
                self._hand_over((name, data))
                if not data:
                    return

    def _hand_over(self, chunk: tuple[int, bytes]) -> None:
        while not self._closed:
            with suppress(Full):
                return self._incoming.put(chunk, timeout=0.1)
        return None

    def send(self, data: bytes) -> None:
        self._queued += len(data)
        self._outgoing.put(data)

    def unsent(self) -> int:
        return self._queued - self._written

    def finish_input(self) -> None:
        self._outgoing.put(None)

    def receive(self, seconds: float) -> list[tuple[int, bytes]]:
        try:
            name, data = self._incoming.get(timeout=seconds)
        except Empty:
            return []
        self.open_outputs -= not data
        return [(name, data)]

    def close(self) -> None:
        self._closed = True
        self.finish_input()


def open_pipes(process: Process) -> Pipes:
    return ThreadedPipes(process) if sys.platform == "win32" else PolledPipes(process)
