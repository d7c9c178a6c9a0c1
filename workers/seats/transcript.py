"""A remote seat's side of the conversation as protobuf, kept so that it can be told again."""

import msgspec

from engines.messages import Decide, End, Start
from protos.tabletop.v1 import bot_pb2 as pb
from protos.tabletop.v1.relay_pb2 import RelayRequest

_encode = msgspec.json.Encoder().encode


class Transcript:
    def __init__(self, start: Start) -> None:
        self._start = start
        self.match = start.match
        self._events: list[object] = []
        self._events_told = 0

    def start(self) -> RelayRequest:
        """The first message on every connection. The bot starts afresh, so events do too."""
        self._events_told = 0
        start = self._start
        message = pb.Start(
            match=self.match,
            protocol=start.protocol,
            game=start.game,
            seat=start.seat,
            players=start.players,
            options_json=_encode(start.options).decode(),
            rules_version=start.rules_version,
            components_json=_encode(start.components).decode(),
            clock=msgspec.structs.asdict(start.clock),
            limits=msgspec.structs.asdict(start.limits),
            seed_hash=start.seed_hash,
        )
        return RelayRequest(to_bot=pb.PlayResponse(start=message))

    def record(self, message: Decide | End) -> None:
        self._events += message.events

    def decide(self, message: Decide, used_seconds: float) -> RelayRequest:
        request = RelayRequest()
        # Filled in place, since each nested constructor would copy the view once more.
        decide = request.to_bot.decide
        decide.match = self.match
        decide.id = message.id
        decide.view_json = _encode(message.view).decode()
        decide.events_json = self._untold_events()
        decide.moves_json = _encode(message.moves).decode()
        decide.move_count = len(message.moves)
        decide.time_left_ms = max(0, message.time_left_ms - round(used_seconds * 1000))
        return request

    def end(self, message: End) -> RelayRequest:
        outcome = msgspec.structs.asdict(message.outcome)
        end = pb.End(match=self.match, events_json=self._untold_events(), outcome=outcome)
        return RelayRequest(to_bot=pb.PlayResponse(end=end))

    def _untold_events(self) -> str:
        untold = self._events[self._events_told :]
        self._events_told = len(self._events)
        return _encode(untold).decode()
