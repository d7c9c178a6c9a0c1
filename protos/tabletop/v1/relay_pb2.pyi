from protos.tabletop.v1 import bot_pb2 as _bot_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RelayRequest(_message.Message):
    __slots__ = ("attach", "to_bot", "probe")
    ATTACH_FIELD_NUMBER: _ClassVar[int]
    TO_BOT_FIELD_NUMBER: _ClassVar[int]
    PROBE_FIELD_NUMBER: _ClassVar[int]
    attach: Attach
    to_bot: _bot_pb2.PlayResponse
    probe: Probe
    def __init__(self, attach: _Optional[_Union[Attach, _Mapping]] = ..., to_bot: _Optional[_Union[_bot_pb2.PlayResponse, _Mapping]] = ..., probe: _Optional[_Union[Probe, _Mapping]] = ...) -> None: ...

class RelayResponse(_message.Message):
    __slots__ = ("attached", "from_bot", "probe", "detached")
    ATTACHED_FIELD_NUMBER: _ClassVar[int]
    FROM_BOT_FIELD_NUMBER: _ClassVar[int]
    PROBE_FIELD_NUMBER: _ClassVar[int]
    DETACHED_FIELD_NUMBER: _ClassVar[int]
    attached: Attached
    from_bot: _bot_pb2.PlayRequest
    probe: Probe
    detached: Detached
    def __init__(self, attached: _Optional[_Union[Attached, _Mapping]] = ..., from_bot: _Optional[_Union[_bot_pb2.PlayRequest, _Mapping]] = ..., probe: _Optional[_Union[Probe, _Mapping]] = ..., detached: _Optional[_Union[Detached, _Mapping]] = ...) -> None: ...

class Attach(_message.Message):
    __slots__ = ("bot_id", "match")
    BOT_ID_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    bot_id: int
    match: str
    def __init__(self, bot_id: _Optional[int] = ..., match: _Optional[str] = ...) -> None: ...

class Attached(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Detached(_message.Message):
    __slots__ = ("by_bot",)
    BY_BOT_FIELD_NUMBER: _ClassVar[int]
    by_bot: bool
    def __init__(self, by_bot: _Optional[bool] = ...) -> None: ...

class Probe(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
