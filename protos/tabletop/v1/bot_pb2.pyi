from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class PlayRequest(_message.Message):
    __slots__ = ("offer", "ready", "move", "crash")
    OFFER_FIELD_NUMBER: _ClassVar[int]
    READY_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    CRASH_FIELD_NUMBER: _ClassVar[int]
    offer: Offer
    ready: Ready
    move: Move
    crash: Crash
    def __init__(self, offer: _Optional[_Union[Offer, _Mapping]] = ..., ready: _Optional[_Union[Ready, _Mapping]] = ..., move: _Optional[_Union[Move, _Mapping]] = ..., crash: _Optional[_Union[Crash, _Mapping]] = ...) -> None: ...

class PlayResponse(_message.Message):
    __slots__ = ("welcome", "start", "decide", "end", "abort", "notice")
    WELCOME_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    DECIDE_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    ABORT_FIELD_NUMBER: _ClassVar[int]
    NOTICE_FIELD_NUMBER: _ClassVar[int]
    welcome: Welcome
    start: Start
    decide: Decide
    end: End
    abort: Abort
    notice: Notice
    def __init__(self, welcome: _Optional[_Union[Welcome, _Mapping]] = ..., start: _Optional[_Union[Start, _Mapping]] = ..., decide: _Optional[_Union[Decide, _Mapping]] = ..., end: _Optional[_Union[End, _Mapping]] = ..., abort: _Optional[_Union[Abort, _Mapping]] = ..., notice: _Optional[_Union[Notice, _Mapping]] = ...) -> None: ...

class Offer(_message.Message):
    __slots__ = ("matches",)
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    matches: int
    def __init__(self, matches: _Optional[int] = ...) -> None: ...

class Welcome(_message.Message):
    __slots__ = ("bot", "game")
    BOT_FIELD_NUMBER: _ClassVar[int]
    GAME_FIELD_NUMBER: _ClassVar[int]
    bot: str
    game: str
    def __init__(self, bot: _Optional[str] = ..., game: _Optional[str] = ...) -> None: ...

class Start(_message.Message):
    __slots__ = ("match", "protocol", "game", "seat", "players", "options_json", "rules_version", "components_json", "clock", "limits", "seed_hash")
    MATCH_FIELD_NUMBER: _ClassVar[int]
    PROTOCOL_FIELD_NUMBER: _ClassVar[int]
    GAME_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_JSON_FIELD_NUMBER: _ClassVar[int]
    RULES_VERSION_FIELD_NUMBER: _ClassVar[int]
    COMPONENTS_JSON_FIELD_NUMBER: _ClassVar[int]
    CLOCK_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    SEED_HASH_FIELD_NUMBER: _ClassVar[int]
    match: str
    protocol: int
    game: str
    seat: int
    players: int
    options_json: str
    rules_version: int
    components_json: str
    clock: Clock
    limits: Limits
    seed_hash: str
    def __init__(self, match: _Optional[str] = ..., protocol: _Optional[int] = ..., game: _Optional[str] = ..., seat: _Optional[int] = ..., players: _Optional[int] = ..., options_json: _Optional[str] = ..., rules_version: _Optional[int] = ..., components_json: _Optional[str] = ..., clock: _Optional[_Union[Clock, _Mapping]] = ..., limits: _Optional[_Union[Limits, _Mapping]] = ..., seed_hash: _Optional[str] = ...) -> None: ...

class Clock(_message.Message):
    __slots__ = ("start_ms", "bank_ms", "increment_ms", "lag_ms", "total_ms")
    START_MS_FIELD_NUMBER: _ClassVar[int]
    BANK_MS_FIELD_NUMBER: _ClassVar[int]
    INCREMENT_MS_FIELD_NUMBER: _ClassVar[int]
    LAG_MS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_MS_FIELD_NUMBER: _ClassVar[int]
    start_ms: int
    bank_ms: int
    increment_ms: int
    lag_ms: int
    total_ms: int
    def __init__(self, start_ms: _Optional[int] = ..., bank_ms: _Optional[int] = ..., increment_ms: _Optional[int] = ..., lag_ms: _Optional[int] = ..., total_ms: _Optional[int] = ...) -> None: ...

class Limits(_message.Message):
    __slots__ = ("memory_mb",)
    MEMORY_MB_FIELD_NUMBER: _ClassVar[int]
    memory_mb: int
    def __init__(self, memory_mb: _Optional[int] = ...) -> None: ...

class Ready(_message.Message):
    __slots__ = ("match",)
    MATCH_FIELD_NUMBER: _ClassVar[int]
    match: str
    def __init__(self, match: _Optional[str] = ...) -> None: ...

class Decide(_message.Message):
    __slots__ = ("match", "id", "view_json", "events_json", "moves_json", "move_count", "time_left_ms")
    MATCH_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    VIEW_JSON_FIELD_NUMBER: _ClassVar[int]
    EVENTS_JSON_FIELD_NUMBER: _ClassVar[int]
    MOVES_JSON_FIELD_NUMBER: _ClassVar[int]
    MOVE_COUNT_FIELD_NUMBER: _ClassVar[int]
    TIME_LEFT_MS_FIELD_NUMBER: _ClassVar[int]
    match: str
    id: int
    view_json: str
    events_json: str
    moves_json: str
    move_count: int
    time_left_ms: int
    def __init__(self, match: _Optional[str] = ..., id: _Optional[int] = ..., view_json: _Optional[str] = ..., events_json: _Optional[str] = ..., moves_json: _Optional[str] = ..., move_count: _Optional[int] = ..., time_left_ms: _Optional[int] = ...) -> None: ...

class Move(_message.Message):
    __slots__ = ("match", "id", "index")
    MATCH_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    match: str
    id: int
    index: int
    def __init__(self, match: _Optional[str] = ..., id: _Optional[int] = ..., index: _Optional[int] = ...) -> None: ...

class Crash(_message.Message):
    __slots__ = ("match", "detail")
    MATCH_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    match: str
    detail: str
    def __init__(self, match: _Optional[str] = ..., detail: _Optional[str] = ...) -> None: ...

class End(_message.Message):
    __slots__ = ("match", "events_json", "outcome")
    MATCH_FIELD_NUMBER: _ClassVar[int]
    EVENTS_JSON_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    match: str
    events_json: str
    outcome: Outcome
    def __init__(self, match: _Optional[str] = ..., events_json: _Optional[str] = ..., outcome: _Optional[_Union[Outcome, _Mapping]] = ...) -> None: ...

class Outcome(_message.Message):
    __slots__ = ("places", "scores", "reason")
    PLACES_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    places: _containers.RepeatedScalarFieldContainer[int]
    scores: _containers.RepeatedScalarFieldContainer[int]
    reason: str
    def __init__(self, places: _Optional[_Iterable[int]] = ..., scores: _Optional[_Iterable[int]] = ..., reason: _Optional[str] = ...) -> None: ...

class Abort(_message.Message):
    __slots__ = ("match",)
    MATCH_FIELD_NUMBER: _ClassVar[int]
    match: str
    def __init__(self, match: _Optional[str] = ...) -> None: ...

class Notice(_message.Message):
    __slots__ = ("kind", "text", "match_id")
    KIND_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    kind: str
    text: str
    match_id: int
    def __init__(self, kind: _Optional[str] = ..., text: _Optional[str] = ..., match_id: _Optional[int] = ...) -> None: ...
