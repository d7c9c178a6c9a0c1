"""What a worker and the service say to each other over HTTP."""

from enum import StrEnum
from typing import Any, Literal

from msgspec import Struct

from engines.faults import Fault
from engines.messages import Clock, Limits
from engines.records import Outcome


class Queue(StrEnum):
    # Matches that compute on the worker get a core each.
    CORE = "core"
    # Matches that mostly wait for remote bots share a wide pool of threads.
    REMOTE = "remote"


class Hello(Struct):
    """Sent at start and every few seconds after: who the worker is, and what it can run."""

    name: str
    queue: Queue
    slots: int
    rules_versions: dict[str, int]
    languages: dict[str, str]
    packages: dict[str, str]
    hosting_problem: str
    # New at each start. It tells apart workers that share a name.
    instance: str = ""


class Welcome(Struct):
    call_every_seconds: float
    # The site's languages and packages that this worker lacks.
    lacking: list[str]


class Claim(Struct):
    match: int
    worker: str
    instance: str = ""


class TicketSeat(Struct):
    bot: str
    bot_id: int
    version: int
    kind: Literal["house", "hosted", "remote"]
    # A house bot's policy, or the hash of a hosted bot's archive.
    program: str


class Ticket(Struct):
    """All that is needed to play one attempt at a match."""

    name: str
    game: str
    options: dict[str, Any]
    seed: str
    clock: Clock
    limits: Limits
    seats: list[TicketSeat]
    # A failed build is the bot's fault only here: later, the same code has built before.
    validation: bool
    heartbeat_seconds: float


class Live(Struct):
    """What spectators see of a running match."""

    view: Any
    scores: list[int]
    decisions: int
    # The latest public events, oldest first.
    text: list[str]


class Heartbeat(Struct):
    live: Live | None


class SeatReport(Struct):
    fault: Fault | None
    decisions: int
    time_ms: int
    log: str


class Report(Struct):
    """Travels with the replay."""

    outcome: Outcome
    seats: list[SeatReport]


class Abort(Struct):
    detail: str
    # The cause had nothing to do with this match, so it spends no attempt.
    excused: bool = False


class Whereabouts(Struct):
    # The gateway that holds the bot, or that was lost while holding it; None if the bot left.
    gateway: str | None
    # For a bot that left: a gateway at which it could have come back, if there is one.
    open_gateway: str | None = None
