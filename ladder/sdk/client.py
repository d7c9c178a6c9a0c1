"""Keeps a bot connected to a gateway, and hands each of its matches to a player."""

import random
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue

import grpc
from grpc import StatusCode

from ladder.sdk.player import MatchThread, Player
from protos.channels import bearer, open_channel
from protos.tabletop.v1 import bot_pb2 as pb
from protos.tabletop.v1.bot_pb2_grpc import BotServiceStub

FIRST_PAUSE_SECONDS = 0.2
LONGEST_PAUSE_SECONDS = 5.0
MOST_MATCHES = 64
_FINAL = {StatusCode.UNAUTHENTICATED, StatusCode.ABORTED, StatusCode.INVALID_ARGUMENT}


class GaveUp(Exception):
    """Connecting again would not help. The message says why."""


class KeyRefused(GaveUp):
    pass


def _to_stderr(line: str) -> None:
    sys.stderr.write(f"{line}\n")


class Client:
    def __init__(
        self,
        new_player: Callable[[], Player],
        *,
        address: str,
        key: str,
        matches: int = 1,
        ca_file: Path | str | None = None,
        say: Callable[[str], None] = _to_stderr,
        welcomed: Callable[[str], None] = lambda name: None,
    ) -> None:
        """`welcomed` is given the bot's name, the first time that a gateway admits it."""
        self._new_player = new_player
        self._welcomed = welcomed
        self._address = address
        self._key = key.strip()
        self._matches = matches
        self._ca_file = ca_file
        self._say = say
        self._outbox: SimpleQueue[pb.PlayRequest | None] = SimpleQueue()
        self._channel: grpc.Channel | None = None
        self._threads: list[MatchThread] = []
        self._stopped = threading.Event()
        self._draining = False
        self._trouble: StatusCode | None = None
        # The name that the gateway knows the bot by, once it has been admitted.
        self.name: str | None = None

    def run(self) -> None:
        """Play until drained or stopped. The first Ctrl-C or SIGTERM drains; the second stops."""
        self._check_arguments()
        done: Future[None] = Future()
        threading.Thread(target=self._work, args=(done,), daemon=True).start()
        with self._handling_signals():
            # In slices, since Windows delivers no signal during an endless wait.
            while wait([done], timeout=0.25).not_done:
                pass
        if not self._stopped.is_set():
            done.result()

    def drain(self) -> None:
        """Take no new matches, and return from `run` once those already paired are over."""
        self._draining = True
        self._outbox.put(self._offer())
        if self.name is None:
            self.stop()

    def stop(self) -> None:
        """Hang up now. Running matches are forfeited unless the bot is back within its clock."""
        self._stopped.set()
        if self._channel is not None:
            self._channel.close()

    def _check_arguments(self) -> None:
        if not self._key:
            raise KeyRefused("No bot key: pass one, or set LADDER_BOT_KEY.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise KeyRefused("The bot key has characters that no key has. Copy it again.")
        if not 1 <= self._matches <= MOST_MATCHES:
            raise GaveUp(f"A bot plays 1 to {MOST_MATCHES} matches at once, not {self._matches}.")

    @contextmanager
    def _handling_signals(self) -> Iterator[None]:
        def interrupt(*_: object) -> None:
            if self._draining or self.name is None:
                self.stop()
            else:
                self._say("Finishing the matches already paired. Ctrl-C again forfeits them.")
                self.drain()

        is_main = threading.current_thread() is threading.main_thread()
        numbers = (signal.SIGINT, signal.SIGTERM) if is_main else ()
        before = {number: signal.signal(number, interrupt) for number in numbers}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def _work(self, done: Future[None]) -> None:
        try:
            self._stay_connected()
        except Exception as error:
            done.set_exception(error)
        else:
            done.set_result(None)

    def _stay_connected(self) -> None:
        pause = FIRST_PAUSE_SECONDS
        try:
            while not self._stopped.is_set():
                began = time.monotonic()
                try:
                    self._play_one_connection()
                    if self._draining:
                        return
                except grpc.RpcError as error:
                    if not self._stopped.is_set():
                        self._consider(error.code(), error.details())
                if time.monotonic() - began > LONGEST_PAUSE_SECONDS:
                    pause = FIRST_PAUSE_SECONDS
                # Spread out, so that a restarted gateway does not meet every bot at once.
                self._stopped.wait(pause * random.uniform(0.5, 1))
                pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
        finally:
            deadline = time.monotonic() + 2
            for thread in self._threads:
                thread.join(max(0, deadline - time.monotonic()))

    def _consider(self, code: StatusCode, detail: str) -> None:
        if code in _FINAL:
            refusal = KeyRefused if code is StatusCode.UNAUTHENTICATED else GaveUp
            raise refusal(f"The gateway at {self._address} turned the bot away. {detail}")
        if self.name is None and code is StatusCode.UNIMPLEMENTED:
            raise GaveUp(f"{self._address} answers, but it is not a Tabletop Ladder gateway.")
        if code != self._trouble:
            self._say(f"No connection to {self._address}; trying again. ({detail})")
        self._trouble = code

    def _play_one_connection(self) -> None:
        try:
            channel = self._channel = open_channel(self._address, self._ca_file)
        except (ValueError, OSError) as error:
            raise GaveUp(str(error)) from None
        # Each connection has its own outbox, so that no late answer reaches the next one.
        outbox = self._outbox = SimpleQueue()
        outbox.put(self._offer())
        running: dict[str, MatchThread] = {}
        try:
            if not self._stopped.is_set():
                play = BotServiceStub(channel).Play
                for response in play(iter(outbox.get, None), metadata=bearer(self._key)):
                    self._dispatch(response, running)
        finally:
            outbox.put(None)
            channel.close()
            for thread in running.values():
                thread.inbox.put(None)

    def _dispatch(self, response: pb.PlayResponse, running: dict[str, MatchThread]) -> None:
        kind = response.WhichOneof("message")
        if kind == "decide":
            if thread := running.get(response.decide.match):
                thread.inbox.put(response.decide)
        elif kind == "welcome":
            is_first = self.name is None
            self.name, self._trouble = response.welcome.bot, None
            self._say(f"{self.name} is connected to {self._address}.")
            if is_first:
                self._welcomed(self.name)
            if self._draining:
                # The Ctrl-C may have come between two connections.
                self._outbox.put(self._offer())
        elif kind == "notice":
            # It may hold an organiser's words, which a terminal must not obey.
            self._say("".join(c if c.isprintable() else " " for c in response.notice.text))
        elif kind is not None:
            match = getattr(response, kind).match
            if thread := running.pop(match, None):
                thread.inbox.put(response.end if kind == "end" else None)
            if kind == "start":
                running[match] = self._begin(response.start)

    def _begin(self, start: pb.Start) -> MatchThread:
        thread = MatchThread(self._new_player(), start, self._outbox.put, self._say)
        self._threads = [*filter(MatchThread.is_alive, self._threads), thread]
        thread.start()
        return thread

    def _offer(self) -> pb.PlayRequest:
        return pb.PlayRequest(offer=pb.Offer(matches=0 if self._draining else self._matches))
