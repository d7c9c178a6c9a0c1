"""The bots that `ladder connect` can seat: house bots, and any program that speaks on stdio."""

import secrets

import msgspec

from engines.chance import Chance
from engines.house import house_bot
from engines.messages import Decide, End, Start
from engines.records import Move, Outcome
from ladder.cli.local_play import LOG_LINES_SHOWN, Contender
from ladder.sdk.player import Player
from ladder.sdk.remote import ChoosePlayer
from ladder.sdk.session import Turn
from protos.tabletop.v1 import bot_pb2 as pb
from workers.hosting.local import local_seat
from workers.seats.base import BotFault, Seat

# Game data passes through undecoded, so a program can play a game that this release lacks.
_items = msgspec.json.Decoder(list[msgspec.Raw]).decode


def player_for(contender: Contender) -> Player:
    if contender.program is not None:
        return ProgramPlayer(local_seat(contender.program))
    chance = Chance(secrets.token_hex(16), "house bot")

    def choose(turn: Turn) -> Move:
        decision = Decide(turn.id, turn.view, turn.events, turn.moves, turn.time_left_ms)
        return house_bot(turn.game, contender.name)(turn.game, decision, chance)

    return ChoosePlayer(choose)


class ProgramPlayer(Player):
    def __init__(self, seat: Seat) -> None:
        self._seat = seat

    def start(self, message: Start) -> None:
        self._lag_ms = message.clock.lag_ms
        self._seat.start(message, message.clock.start_ms / 1000)

    def decide(self, message: pb.Decide) -> int:
        view = msgspec.Raw(message.view_json)
        events, moves = _items(message.events_json), _items(message.moves_json)
        decision = Decide(message.id, view, events, moves, message.time_left_ms)
        return self._seat.decide(decision, (message.time_left_ms + self._lag_ms) / 1000).move_index

    def end(self, message: pb.End) -> None:
        result = message.outcome
        outcome = Outcome(list(result.places), list(result.scores), result.reason)
        self._seat.end(End(_items(message.events_json), outcome))

    def close(self) -> None:
        self._seat.close()

    def explain(self, error: BaseException) -> str:
        if not isinstance(error, BotFault):
            return super().explain(error)
        self._seat.close()
        log = self._seat.log().splitlines()[-LOG_LINES_SHOWN:]
        unquoted = log if error.fault.summary is None else []
        return "\n".join([*unquoted, f"{error.fault.cause}: {error.fault.detail}"])
