"""One match as the rules see it: a state, its forfeits, and what each seat has yet to be told.

The referee drives it with live bots and `verify` with a replay's lines, so the two cannot
disagree about what a replay holds or what a seat was sent.
"""

from collections.abc import Callable
from hashlib import sha256
from typing import Any

import msgspec

from engines.chance import seed_hash
from engines.faults import Cause
from engines.messages import Clock, Decide, End, Limits, Start
from engines.records import UNFINISHED, Event, Move, Outcome, places_by
from engines.registry import get_game
from engines.replay import FORMAT, AnyLine, Decision, Ending, Forfeit, Header, SeatInfo, Snapshot

# The outcome's reason when forfeits left nobody to play against.
FORFEIT = "forfeit"


class Plan(msgspec.Struct):
    """Everything that is settled before a match starts."""

    match: str
    game: str
    options: dict[str, Any]
    seed: str
    clock: Clock
    limits: Limits
    seats: list[SeatInfo]
    # None is the newest.
    rules_version: int | None = None


def checksum(plan: Plan, times: list[int | None]) -> str:
    covered = msgspec.structs.asdict(plan)
    # The format leaves it out, and the snapshots confirm it.
    del covered["rules_version"]
    return sha256(msgspec.json.encode([covered, times])).hexdigest()


class Match:
    """Hands each line of the replay to `write` as it comes about. Without that, none is made."""

    def __init__(self, plan: Plan, write: Callable[[AnyLine], None] | None) -> None:
        players = len(plan.seats)
        self.game = get_game(plan.game, plan.rules_version)
        options = msgspec.to_builtins(self.game.parse_options(plan.options))
        self.plan = msgspec.structs.replace(
            plan, options=options, rules_version=self.game.rules_version
        )
        self.state = self.game.start(players, plan.seed, options)
        self.faults: list[Cause | None] = [None] * players
        self._write = write
        self._asked = [0] * players
        self._untold = [self.state.events(seat) for seat in range(players)]
        self._times: list[int | None] = []
        if write:
            write(self._header())
            write(self._snapshot())

    @property
    def to_act(self) -> int | None:
        """None once the game is over, or fewer than two seats are left to play it."""
        return self.state.to_act if self.faults.count(None) > 1 else None

    def start_message(self, seat: int) -> Start:
        return Start(
            match=self.plan.match,
            game=self.plan.game,
            seat=seat,
            players=self.state.players,
            options=self.plan.options,
            rules_version=self.game.rules_version,
            components=self.game.components,
            clock=self.plan.clock,
            limits=self.plan.limits,
            seed_hash=seed_hash(self.plan.seed),
        )

    def decide_message(self, seat: int, time_left_ms: int) -> Decide:
        self._asked[seat] += 1
        view, moves = self.state.view(seat), self.state.legal_moves()
        return Decide(self._asked[seat], view, self._tell(seat), moves, time_left_ms)

    def end_message(self, seat: int) -> End:
        return End(self._tell(seat), self.outcome())

    def play(self, seat: int, move: Move, time_ms: int, time_left_ms: int) -> None:
        state = self.state
        turn = state.turn
        state.apply(move)
        for watcher, untold in enumerate(self._untold):
            untold += state.events(watcher)
        if self._write is None:
            return
        events = state.all_events()
        text = [event.text() for event in events]
        default = self.faults[seat] is not None
        self._write(Decision(seat, move, time_ms, time_left_ms, events, text, default))
        self._times += time_ms, time_left_ms
        self._snapshot_is_current = False
        if state.turn != turn:
            self._write(self._snapshot())

    def play_default(self, seat: int) -> None:
        self.play(seat, self.state.default_move(), 0, 0)

    def forfeit(self, seat: int, cause: Cause, time_left_ms: int | None = None) -> None:
        self.faults[seat] = cause
        if self._write:
            self._write(Forfeit(seat, cause, time_left_ms))
            self._times.append(time_left_ms)

    def outcome(self) -> Outcome:
        """The game's outcome, with the seats that forfeited ranked last together."""
        played = self.state.outcome()
        merits = [
            (False, 0) if fault else (True, -place)
            for place, fault in zip(played.places, self.faults, strict=True)
        ]
        cut_short = played.reason == UNFINISHED and self.to_act is None
        return Outcome(places_by(merits), played.scores, FORFEIT if cut_short else played.reason)

    def finish(self) -> None:
        if self._write is None:
            return
        if not self._snapshot_is_current:
            self._write(self._snapshot())
        outcome = self.outcome()
        digest = checksum(self.plan, self._times)
        self._write(Ending(outcome.places, outcome.scores, outcome.reason, self.faults, digest))

    def _tell(self, seat: int) -> list[Event]:
        events, self._untold[seat] = self._untold[seat], []
        return events

    def _header(self) -> Header:
        events = self.state.all_events()
        return Header(
            format=FORMAT,
            components=self.game.components,
            events=events,
            text=[event.text() for event in events],
            **msgspec.structs.asdict(self.plan),
        )

    def _snapshot(self) -> Snapshot:
        state = self.state
        self._snapshot_is_current = True
        return Snapshot(state.turn, state.snapshot(), state.outcome().scores)
