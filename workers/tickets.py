"""What a worker and the service say to each other over HTTP."""

from enum import StrEnum
from typing import Annotated, Any, Literal

from msgspec import Meta, Raw, Struct

from engines.faults import Cause, Fault
from engines.match import Plan
from engines.messages import Clock, Limits, Start
from engines.records import Outcome
from engines.replay import SeatInfo

# The service trusts no worker, so these are bounded by what it can store.
Count = Annotated[int, Meta(ge=0, lt=2**31)]
Name = Annotated[str, Meta(max_length=200)]
Versions = Annotated[dict[Name, Name], Meta(max_length=1000)]
MOST_LOGGED_DECISIONS = 2000
# By a decision's id: the first of the log's lines that came of it, from 0, and the one after them.
LogLines = Annotated[dict[Count, tuple[Count, Count]], Meta(max_length=MOST_LOGGED_DECISIONS)]


class Queue(StrEnum):
    # Matches that compute on the worker get a core each.
    CORE = "core"
    # Matches that mostly wait for remote bots share a wide pool of threads.
    REMOTE = "remote"


class Hello(Struct):
    """Sent at start and every few seconds after: who the worker is, and what it can run."""

    name: Name
    queue: Queue
    slots: Annotated[int, Meta(ge=0, le=100_000)]
    # By game. A worker of 1.0.0 has one version of each.
    rules_versions: dict[str, list[int] | int]
    languages: Versions
    packages: Versions
    hosting_problem: str
    # New at each start. It tells apart workers that share a name.
    instance: Annotated[str, Meta(pattern=r"^\w{0,32}\Z")] = ""
    # Whether it reads `Welcome.broker_queue`, as a worker of 1.0.0 does not.
    takes_any_broker_queue: bool = False
    # What it can build projects with. A worker of 1.0.0 has only each language's plain commands.
    builders: Annotated[list[Name], Meta(max_length=100)] = []

    @property
    def rules(self) -> dict[str, list[int]]:
        return {
            game: has if isinstance(has, list) else [has]
            for game, has in self.rules_versions.items()
        }


class Welcome(Struct):
    call_every_seconds: float
    # The site's rules, languages and packages that this worker lacks.
    lacking: list[str]
    # Where its tasks come, if not to the queue that it named.
    broker_queue: str = ""
    # Where it is sent for to answer in friendlies, if it is to.
    friendly_queue: str = ""


class Claim(Struct):
    match: int
    worker: Name
    instance: Name = ""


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
    rules_version: int = 1
    # What its hosted bots may do with their data folders; empty if they get none.
    data: Literal["", "read", "write"] = ""

    @property
    def plan(self) -> Plan:
        seats = [SeatInfo(seat.bot, seat.version, seat.kind) for seat in self.seats]
        terms = self.game, self.options, self.seed, self.clock, self.limits
        return Plan(self.name, *terms, seats, self.rules_version)


class Live(Struct):
    """What spectators see of a running match."""

    view: Any
    scores: list[int]
    decisions: int
    # The latest public events, oldest first.
    text: list[str]
    # How many there have been in all. A worker of 1.0.0 does not say.
    told: Count | None = None


class Heartbeat(Struct):
    live: Live | None


class Usage(Struct):
    """What a seat's decisions really took, beside what they were charged. None is unknown."""

    cpu_ms: Count | None
    wall_ms: Count
    peak_memory_mb: Count | None


class SeatReport(Struct):
    fault: Fault | None
    decisions: Count
    time_ms: Count
    log: str
    usage: Usage | None = None
    # From its data folder. The files that it wrote travel beside the replay.
    deleted: list[str] = []
    log_lines: LogLines = {}


class Report(Struct):
    """Travels with the replay."""

    outcome: Outcome
    seats: list[SeatReport]


class Abort(Struct):
    detail: str
    # The cause had nothing to do with this match, so it spends no attempt.
    excused: bool = False
    # The seat at which the fault arose, if it arose at one.
    seat: Count | None = None
    # No bot can have caused it, so it costs no demerit, though it spends an attempt.
    blameless: bool = False


class Whereabouts(Struct):
    # The gateway that holds the bot, or that was lost while holding it; None if the bot left.
    gateway: str | None
    # For a bot that left: a gateway at which it could have come back, if there is one.
    open_gateway: str | None = None


class Step(Struct, array_like=True, omit_defaults=True):
    """A seat's answer in a sitting: the index of a move and the time for it, or else a fault."""

    index: Count = 0
    ms: Count = 0
    fault: Cause | None = None
    detail: str = ""


class Visit(Struct):
    """A worker's word on a friendly: first a bare one, and then each answer."""

    # By seat: the moments that its running bots have been told of.
    heard: Annotated[dict[Count, Count], Meta(max_length=100)] = {}
    # The id of the question that is answered.
    at: Count = 0
    answer: Step | None = None
    # It takes no further question, to let other friendlies have their turn.
    leaving: bool = False
    # It could not run the bot, through no fault of the bot's.
    failed: bool = False


class Question(Struct):
    bot: TicketSeat
    start: Start
    # A `Decide`, whose types depend on the game.
    decide: Raw
