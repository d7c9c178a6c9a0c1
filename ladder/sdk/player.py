"""Plays one remote match on its own thread, so that a slow decision holds up no other match."""

import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread

import msgspec

from engines.messages import Clock, Limits, Start
from protos.tabletop.v1 import bot_pb2 as pb

# Even at four bytes each, these fit in a message.
CRASH_DETAIL_CHARACTERS = 3_500


class Player(ABC):
    """Whatever makes the moves of one match. If it raises, it forfeits that match only."""

    @abstractmethod
    def start(self, message: Start) -> None: ...

    @abstractmethod
    def decide(self, message: pb.Decide) -> int:
        """The index of its move."""

    def end(self, message: pb.End) -> None:  # noqa: B027
        """The match is over."""

    def close(self) -> None:  # noqa: B027
        """Called once, last, however far the match got."""

    def explain(self, error: BaseException) -> str:
        """What the bot's author needs to know about an error that this player raised."""
        return "".join(traceback.format_exception(error))


class MatchThread(Thread):
    def __init__(
        self,
        player: Player,
        start: pb.Start,
        send: Callable[[pb.PlayRequest], None],
        say: Callable[[str], None],
    ) -> None:
        super().__init__(daemon=True)
        self._player = player
        self._opening = start
        self._send = send
        self._say = say
        # None abandons the match.
        self.inbox: SimpleQueue[pb.Decide | pb.End | None] = SimpleQueue()

    def run(self) -> None:
        match = self._opening.match
        try:
            self._play(match)
        except (Exception, SystemExit) as error:
            detail = self._player.explain(error).rstrip()
            self._say(f"Match {match} is forfeited:\n{detail}")
            tail = detail[-CRASH_DETAIL_CHARACTERS:].encode(errors="replace").decode()
            self._send(pb.PlayRequest(crash=pb.Crash(match=match, detail=tail)))
        finally:
            self._player.close()

    def _play(self, match: str) -> None:
        self._player.start(_typed_start(self._opening))
        self._send(pb.PlayRequest(ready=pb.Ready(match=match)))
        while isinstance(message := self.inbox.get(), pb.Decide):
            index = self._player.decide(message)
            self._send(pb.PlayRequest(move=pb.Move(match=match, id=message.id, index=index)))
        if message is not None:
            self._player.end(message)
            seat, outcome = self._opening.seat, message.outcome
            self._say(
                f"Match {match}: place {outcome.places[seat]} of {len(outcome.places)}, "
                f"score {outcome.scores[seat]} ({outcome.reason})."
            )


def _typed_start(start: pb.Start) -> Start:
    return Start(
        protocol=start.protocol,
        match=start.match,
        game=start.game,
        seat=start.seat,
        players=start.players,
        options=msgspec.json.decode(start.options_json),
        rules_version=start.rules_version,
        components=msgspec.json.decode(start.components_json),
        clock=msgspec.convert(start.clock, Clock, from_attributes=True),
        limits=msgspec.convert(start.limits, Limits, from_attributes=True),
        seed_hash=start.seed_hash,
    )
