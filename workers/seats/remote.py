"""A seat whose bot is connected to a gateway.

The seat keeps the conversation and the gateway keeps none, so a bot carries on through any gateway.
Every wait is put down either to the bot, which forfeits when its clock runs out, or to us, which
pauses that clock until the grace runs out.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from engines.faults import Cause
from engines.messages import Decide, End, Start
from protos.tabletop.v1.bot_pb2 import PlayRequest
from protos.tabletop.v1.relay_pb2 import Attach, Probe, RelayRequest, RelayResponse
from workers.seats.base import Answer, BotFault, CalledOff, PlatformFault, Seat
from workers.seats.relay import GatewayLost, RelayStream
from workers.seats.transcript import Transcript

GRACE_SECONDS = 60.0
# How long a bot may be silent before we check that the gateway is not the silent one.
PROBE_AFTER_SECONDS = 1.0
GATEWAY_TIMEOUT_SECONDS = 5.0
SEARCH_EVERY_SECONDS = 0.25


class _Waiting:
    """The time spent on one answer, split between the bot and us."""

    def __init__(self, allowed: float) -> None:
        self.allowed = allowed
        self.charged = 0.0
        self.paused = 0.0
        # Used up before the bot's own clock runs: time to start again after a fault of ours.
        self.credit = 0.0
        self._mark = time.monotonic()

    @property
    def left(self) -> float:
        return self.allowed + self.credit - self.charged

    def charge(self) -> None:
        lap = self._lap()
        free = min(lap, self.credit)
        self.credit -= free
        self.charged += lap - free

    def pause(self) -> None:
        self.paused += self._lap()

    def _lap(self) -> float:
        before, self._mark = self._mark, time.monotonic()
        return self._mark - before


class RemoteSeat(Seat):
    """`locate` gives the address of the gateway that last held the bot, or None if the bot has
    left. It raises PlatformFault if the service cannot be asked, or the bot could not return."""

    remote = True

    def __init__(
        self,
        bot_id: int,
        locate: Callable[[], str | None],
        token: str,
        *,
        ca_file: Path | str | None = None,
        grace_seconds: float = GRACE_SECONDS,
    ) -> None:
        self._bot_id = bot_id
        self._locate = locate
        self._token = token
        self._ca_file = ca_file
        self._grace_seconds = grace_seconds
        self._stream: RelayStream | None = None
        # Set from the loss of a gateway until the bot is found again or is known to have left.
        self._outage: str | None = None
        self._start: Start | None = None
        self._log = ""

    def start(self, message: Start, seconds: float) -> None:
        self._start = message
        self._transcript = Transcript(message)
        self._ask(None, _Waiting(seconds))

    def decide(self, message: Decide, seconds: float) -> Answer:
        self._transcript.record(message)
        waiting = _Waiting(seconds)
        reply = self._ask(message, waiting)
        return Answer(reply.move.index, waiting.charged)

    def end(self, message: End) -> None:
        if self._start is None:
            return
        self._transcript.record(message)
        if self._stream is None or not self._stream.is_open:
            self._drop_stream()
            with suppress(PlatformFault):
                self._attach()
        if self._stream is not None:
            self._stream.send(self._transcript.end(message))

    def close(self) -> None:
        self._drop_stream(flush=True)

    def log(self) -> str:
        return self._log

    def _ask(self, decide: Decide | None, waiting: _Waiting) -> PlayRequest:
        """Get the answer to `decide`, or to the start, over as many connections as it takes."""
        while True:
            stream = self._stream or self._find_bot(waiting, starting=decide is None)
            if decide is not None:
                stream.send(self._transcript.decide(decide, waiting.charged))
            try:
                if reply := self._await_reply(stream, waiting, starting=decide is None):
                    return reply
            except GatewayLost as loss:
                self._outage = str(loss)
                waiting.pause()
            self._drop_stream()
            self._check_grace(waiting, self._outage)

    def _await_reply(
        self, stream: RelayStream, waiting: _Waiting, *, starting: bool
    ) -> PlayRequest | None:
        """The bot's answer, or None if it has left this connection."""
        while True:
            response = self._next_response(stream, waiting)
            reply = response.from_bot
            if response.HasField("detached"):
                if not response.detached.by_bot:
                    raise GatewayLost("the gateway stopped")
                return None
            if reply.HasField("crash"):
                self._log = reply.crash.detail
                last_line = reply.crash.detail.strip().rpartition("\n")[2][:300]
                cause = Cause.COULD_NOT_START if starting else Cause.CRASHED
                raise BotFault(cause, f"The bot gave up: {last_line}")
            if waiting.left <= 0:
                cause = Cause.COULD_NOT_START if starting else Cause.TIMED_OUT
                awaited = "ready" if starting else "a move"
                raise BotFault(cause, f"It did not send {awaited} in {waiting.allowed:.1f} s.")
            if reply.HasField("ready" if starting else "move"):
                return reply
            if reply.HasField("ready"):
                waiting.credit = 0

    def _next_response(self, stream: RelayStream, waiting: _Waiting) -> RelayResponse:
        """Wait a little. The bot pays only once the gateway has shown that it was listening."""
        response = stream.receive(min(waiting.left, PROBE_AFTER_SECONDS))
        if response is None:
            stream.send(RelayRequest(probe=Probe()))
            response = stream.receive(PROBE_AFTER_SECONDS)
        if response is not None:
            waiting.charge()
            return response
        response = stream.receive(GATEWAY_TIMEOUT_SECONDS)
        if response is None:
            raise GatewayLost("the gateway stopped answering")
        waiting.pause()
        self._check_grace(waiting, "the gateway is too slow")
        return response

    def _find_bot(self, waiting: _Waiting, *, starting: bool) -> RelayStream:
        assert self._start is not None
        while True:
            interrupted = trouble = self._outage
            try:
                self._attach()
                trouble = self._outage
            except CalledOff:
                raise
            except PlatformFault as fault:
                trouble = str(fault)
            # Looking for the bot is our work, and lasts as long as any downtime of the service.
            waiting.pause()
            if self._stream is not None:
                if interrupted:
                    # What it had thought out went with the gateway.
                    waiting.charged = 0
                    waiting.credit = 0 if starting else self._start.clock.start_ms / 1000
                return self._stream
            time.sleep(SEARCH_EVERY_SECONDS)
            if trouble:
                waiting.pause()
                self._check_grace(waiting, trouble)
                continue
            waiting.charge()
            if waiting.left <= 0 and starting:
                raise BotFault(Cause.NO_SHOW, "It was not connected when the match began.")
            if waiting.left <= 0:
                raise BotFault(Cause.DISCONNECTED, "It left, and its clock ran out.")

    def _attach(self) -> None:
        """Try once to reach the bot, and if it is there, send it the start."""
        address = self._locate()
        if address is None:
            return
        try:
            stream = self._stream = RelayStream(address, self._token, self._ca_file)
        except (ValueError, OSError) as error:
            raise PlatformFault(f"the gateway cannot be dialled ({error})") from error
        stream.send(RelayRequest(attach=Attach(bot_id=self._bot_id, match=self._transcript.match)))
        try:
            response = stream.receive(GATEWAY_TIMEOUT_SECONDS)
            if response is None:
                raise GatewayLost(f"the gateway at {address} does not answer")
            if response.HasField("detached") and not response.detached.by_bot:
                raise GatewayLost(f"the gateway at {address} restarted, and the bot is not back")
        except GatewayLost as loss:
            self._outage = str(loss)
            self._drop_stream()
            return
        self._outage = None
        if response.HasField("attached"):
            stream.send(self._transcript.start())
        else:
            self._drop_stream()

    def _check_grace(self, waiting: _Waiting, trouble: str | None) -> None:
        if trouble and waiting.paused > self._grace_seconds:
            raise PlatformFault(f"Gave up after {self._grace_seconds:g} s: {trouble}.")

    def _drop_stream(self, *, flush: bool = False) -> None:
        if self._stream is not None:
            self._stream.close(flush=flush)
            self._stream = None
