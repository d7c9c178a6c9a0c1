"""The conversation between the referee and a bot, as `docs/protocol.md` specifies it."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from msgspec import Raw, Struct

from engines.records import Outcome

PROTOCOL_VERSION = 1

ViewT = TypeVar("ViewT")
MoveT = TypeVar("MoveT")
EventT = TypeVar("EventT")

ParamValue = bool | int | float | str
Params = dict[str, ParamValue]


class Clock(Struct, frozen=True):
    start_ms: int = 10_000
    bank_ms: int = 30_000
    increment_ms: int = 100
    # Free time per decision for remote seats, to cover the network.
    lag_ms: int = 300
    # What a seat may use in the whole match, however much its increments have added.
    total_ms: int = 600_000


class Limits(Struct, frozen=True):
    memory_mb: int = 512


class Data(Struct, frozen=True):
    """A folder that holds what the bot left there in earlier matches."""

    folder: str
    # Whether what it changes there outlives this match.
    kept: bool


class Opponent(Struct, frozen=True):
    seat: int
    bot: str
    version: int | None


class Message(Struct, tag_field="type"):
    pass


class Start(Message, tag="start", kw_only=True):
    protocol: int = PROTOCOL_VERSION
    match: str
    game: str
    seat: int
    players: int
    options: dict[str, Any]
    rules_version: int
    components: Any
    clock: Clock
    limits: Limits
    seed_hash: str
    # The bot's own. Its seat fills them in, so no rival is sent them.
    params: Params = {}
    # These two are null unless the contest has data folders.
    data: Data | None = None
    opponents: list[Opponent] | None = None


class Ready(Message, tag="ready"):
    pass


class Decide(Message, Generic[ViewT, MoveT, EventT], tag="decide"):
    id: int
    view: ViewT
    events: list[EventT]
    moves: Sequence[MoveT]
    time_left_ms: int


class Choice(Message, tag="move"):
    id: int
    index: int


class Simulate(Message, tag="simulate"):
    # Left undecoded, so that a wrong one spoils no other.
    requests: list[Raw]


class Simulated(Message, tag="simulated"):
    results: list[Raw]


class End(Message, Generic[EventT], tag="end"):
    events: list[EventT]
    outcome: Outcome
