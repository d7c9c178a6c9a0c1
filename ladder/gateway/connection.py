"""A connected bot and the seats attached to it. Messages are routed here, and nowhere else."""

import asyncio
from collections import defaultdict, deque
from typing import NamedTuple

from grpc import StatusCode

from ladder.bots.presence import KeyHolder, Offer
from ladder.gateway import limits
from ladder.gateway.news import PLAYING
from ladder.matches.passes import Pass
from protos.tabletop.v1.bot_pb2 import Abort, Notice, PlayRequest, PlayResponse
from protos.tabletop.v1.relay_pb2 import Detached, RelayResponse

# More than a bot finishes between two reviews.
ENDS_REMEMBERED = 256


class Ending(NamedTuple):
    """The status with which a bot's stream ends."""

    code: StatusCode
    detail: str


LEFT = Ending(StatusCode.OK, "")
DRAINED = Ending(StatusCode.OK, "Every match has been played out.")
REPLACED = Ending(StatusCode.ABORTED, "A newer connection with this bot's key took over.")
BAD_KEY = Ending(
    StatusCode.UNAUTHENTICATED,
    "No remote bot has that key. Send `authorization: Bearer <bot key>`, not an API token.",
)
NOT_A_WORKER = Ending(
    StatusCode.UNAUTHENTICATED, "That is neither a worker's key nor the worker token."
)
NO_PASS = Ending(StatusCode.PERMISSION_DENIED, "That key holds no such attempt with this bot.")
KEY_REVOKED = Ending(StatusCode.UNAUTHENTICATED, "This bot's key has been replaced or revoked.")
UNREADABLE = Ending(StatusCode.INVALID_ARGUMENT, "That was not a PlayRequest.")
TOO_LARGE = Ending(
    StatusCode.INVALID_ARGUMENT, f"A message may have {limits.MAX_BOT_MESSAGE_BYTES} bytes at most."
)
FLOODING = Ending(StatusCode.RESOURCE_EXHAUSTED, "Too many messages that nobody asked for.")
NOT_READING = Ending(StatusCode.RESOURCE_EXHAUSTED, "The bot does not read its messages.")
TOO_OFTEN = Ending(StatusCode.RESOURCE_EXHAUSTED, "This bot connects too often.")
FULL = Ending(StatusCode.RESOURCE_EXHAUSTED, "The gateway is full. Try again shortly.")
CANNOT_CHECK = Ending(StatusCode.UNAVAILABLE, "Keys cannot be checked just now.")
STOPPING = Ending(StatusCode.UNAVAILABLE, "The gateway is stopping.")


class Line:
    """One seat's line to its worker. It passes on only what the seat awaits, so it stays short."""

    def __init__(self, match: str, shown: Pass | None = None) -> None:
        self.match = match
        # None for the shared token.
        self.shown = shown
        # None ends the stream.
        self.outbox: asyncio.Queue[RelayResponse | None] = asyncio.Queue()
        self._started = self._ready_awaited = False
        self._move_awaited: int | None = None
        self._listening = True
        self.unfinished = True

    def may_carry(self, sent: PlayResponse) -> bool:
        """A worker speaks to a bot only about the match that it attached for."""
        kind = sent.WhichOneof("message")
        if kind not in ("start", "decide", "end") or getattr(sent, kind).match != self.match:
            return False
        # Answers that nobody awaits would get the bot thrown out, and lose it other matches.
        in_turn = {"start": not self._started, "decide": self._move_awaited is None, "end": True}
        return self.shown is None or (in_turn[kind] and self.unfinished)

    def note(self, sent: PlayResponse) -> None:
        kind = sent.WhichOneof("message")
        if kind == "decide":
            self._move_awaited = sent.decide.id
        elif kind == "start":
            self._started = self._ready_awaited = True
        elif kind == "end":
            self._listening = self.unfinished = False

    def pass_on(self, kind: str, request: PlayRequest) -> bool:
        if not self._listening:
            return False
        if kind == "move" and request.move.id == self._move_awaited:
            self._move_awaited = None
        elif kind == "ready" and self._ready_awaited:
            self._ready_awaited = False
        elif kind == "crash":
            self._listening = False
        else:
            return False
        self.outbox.put_nowait(RelayResponse(from_bot=request))
        return True

    def detach(self, *, by_bot: bool) -> None:
        self.outbox.put_nowait(RelayResponse(detached=Detached(by_bot=by_bot)))
        self.outbox.put_nowait(None)


class Connection:
    def __init__(self, id: str, bot: KeyHolder, key_hash: str) -> None:
        self.id = id
        self.bot = bot
        self.key_hash = key_hash
        # None until its first offer; zero drains it.
        self.offered: int | None = None
        # None ends the stream.
        self.outbox: asyncio.Queue[PlayResponse | None] = asyncio.Queue()
        self.ending: asyncio.Future[Ending] = asyncio.get_running_loop().create_future()
        self.lines: dict[str, Line] = {}
        # The latest attempts whose `End` it was sent.
        self.seen_to_end: deque[str] = deque(maxlen=ENDS_REMEMBERED)
        self._standing = PLAYING
        self._unasked = limits.unasked_messages()
        self._seats_by_key: defaultdict[str, limits.Allowance] = defaultdict(limits.seats_per_key)

    @property
    def offer(self) -> Offer:
        return Offer(self.bot.bot_id, self.id, self.offered)

    def send(self, response: PlayResponse) -> None:
        if self.outbox.qsize() < limits.MAX_UNREAD_MESSAGES:
            self.outbox.put_nowait(response)
        else:
            self.end(NOT_READING)

    def receive(self, request: PlayRequest) -> None:
        kind = request.WhichOneof("message")
        if kind == "offer":
            self.offered = min(request.offer.matches, limits.MAX_MATCHES_PER_BOT)
        elif kind is not None:
            # Only this bot's own seats are looked in, so it cannot answer for another.
            line = self.lines.get(getattr(request, kind).match)
            if line and line.pass_on(kind, request):
                return
        if not self._unasked.take():
            self.end(FLOODING)

    def has_room_for(self, line: Line) -> bool:
        return line.shown is None or self._seats_by_key[line.shown.key_hash].take()

    def attach(self, line: Line) -> None:
        if abandoned := self.lines.get(line.match):
            abandoned.detach(by_bot=False)
        self.lines[line.match] = line

    def forward(self, line: Line, response: PlayResponse) -> None:
        if self.lines.get(line.match) is line and line.may_carry(response):
            line.note(response)
            self.send(response)
            if response.HasField("end"):
                self.seen_to_end.append(line.match)

    def tell_standing(self, standing: Notice) -> None:
        """Only a change is news."""
        if standing.kind != self._standing:
            self._standing = standing.kind
            self.send(PlayResponse(notice=standing))

    def release(self, line: Line) -> None:
        if self.lines.get(line.match) is line:
            del self.lines[line.match]
            if line.unfinished:
                self.send(PlayResponse(abort=Abort(match=line.match)))

    def end(self, ending: Ending) -> None:
        """The first reason given stands."""
        if self.ending.done():
            return
        self.ending.set_result(ending)
        self.outbox.put_nowait(None)
        for line in self.lines.values():
            line.detach(by_bot=ending is not STOPPING)
        self.lines.clear()
