"""Why a seat forfeits. These names stand in replays, in the API and in `ladder play --json`."""

from enum import StrEnum

from msgspec import Struct


class Cause(StrEnum):
    COULD_NOT_START = "could-not-start"
    NO_SHOW = "no-show"
    CRASHED = "crashed"
    DISCONNECTED = "disconnected"
    TIMED_OUT = "timed-out"
    ILLEGAL_MOVE = "illegal-move"
    OVER_LIMIT = "over-limit"


class Fault(Struct, frozen=True):
    cause: Cause
    # What its author needs to mend it. It may quote the bot's output, so it is not public.
    detail: str
    # The detail without its quotation, if it quotes the end of the bot's log.
    summary: str | None = None
