"""Plays one match between seats of any kind, keeping the clocks and writing the replay."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

import msgspec

from engines import Outcome, State
from engines.faults import Cause, Fault
from engines.match import Match, Plan
from engines.messages import Decide
from engines.records import Move
from engines.replay import AnyLine, pack
from workers.clock import SeatClock
from workers.seats.base import Answer, BotFault, PlatformFault, Seat

__all__ = ["Plan", "Result", "chosen_move", "play_match"]

Watch = Callable[[State], None]


class Result(msgspec.Struct):
    """The lists are by seat. `decisions` leaves out the default moves of a forfeited seat."""

    outcome: Outcome
    faults: list[Fault | None]
    decisions: list[int]
    time_ms: list[int]
    logs: list[str]
    replay: bytes


def play_match(plan: Plan, seats: Sequence[Seat], watch: Watch | None = None) -> Result:
    """A bot's fault is part of the result; a PlatformFault is raised. Seats are always closed.

    `watch` is called after the set-up and after every decision, and may raise to abort.
    """
    with ExitStack() as cleanup:
        for seat in seats:
            cleanup.callback(seat.close)
        referee = Referee(plan, seats)
        referee.play(watch or (lambda state: None))
    return referee.result()


class Referee:
    def __init__(self, plan: Plan, seats: Sequence[Seat]) -> None:
        if len(seats) != len(plan.seats):
            raise ValueError(f"The plan has {len(plan.seats)} seats, not {len(seats)}.")
        self._seats = seats
        self._clocks = [SeatClock(plan.clock, seat.remote) for seat in seats]
        self._faults: list[Fault | None] = [None] * len(seats)
        self._decisions = [0] * len(seats)
        self._encoder = msgspec.json.Encoder()
        self._replay = bytearray()
        self._match = Match(plan, self._write)

    def play(self, watch: Watch) -> None:
        match = self._match
        watch(match.state)
        # Every seat gets its chance to start, so that two broken bots lose together.
        for seat in range(len(self._seats)):
            self._start(seat)
        while (acting := match.to_act) is not None:
            if self._faults[acting]:
                match.play_default(acting)
            else:
                self._ask(acting)
            watch(match.state)
        match.finish()
        for seat, bot in enumerate(self._seats):
            bot.end(match.end_message(seat))

    def result(self) -> Result:
        return Result(
            outcome=self._match.outcome(),
            faults=self._faults,
            decisions=self._decisions,
            time_ms=[round(clock.used_ms) for clock in self._clocks],
            logs=[seat.log() for seat in self._seats],
            replay=pack(self._replay),
        )

    def _start(self, seat: int) -> None:
        message = self._match.start_message(seat)
        try:
            self._seats[seat].start(message, message.clock.start_ms / 1000)
        except BotFault as error:
            self._forfeit(seat, error.fault, None)
        except PlatformFault as error:
            error.seat = seat
            raise

    def _ask(self, seat: int) -> None:
        clock = self._clocks[seat]
        allowed = clock.seconds_allowed
        message = self._match.decide_message(seat, clock.left_ms)
        try:
            answer = self._seats[seat].decide(message, allowed)
            move = chosen_move(message, answer, allowed)
        except BotFault as error:
            if error.fault.cause is Cause.TIMED_OUT:
                clock.charge(allowed)
            self._forfeit(seat, error.fault, message.time_left_ms)
        except PlatformFault as error:
            error.seat = seat
            raise
        else:
            self._match.play(seat, move, clock.charge(answer.seconds), message.time_left_ms)
            self._decisions[seat] += 1

    def _forfeit(self, seat: int, fault: Fault, time_left_ms: int | None) -> None:
        self._faults[seat] = fault
        self._match.forfeit(seat, fault.cause, time_left_ms)

    def _write(self, line: AnyLine) -> None:
        self._encoder.encode_into(line, self._replay, -1)
        self._replay += b"\n"


def chosen_move(message: Decide, answer: Answer, allowed: float) -> Move:
    """Raises BotFault for an answer that is late or names no move."""
    moves = len(message.moves)
    if answer.seconds > allowed:
        raise BotFault(
            Cause.TIMED_OUT, f"It answered after {answer.seconds:.3f} s, and had {allowed:.3f} s."
        )
    if not 0 <= answer.move_index < moves:
        raise BotFault(
            Cause.ILLEGAL_MOVE,
            f"It answered with index {answer.move_index}, and the moves were 0 to {moves - 1}.",
        )
    return message.moves[answer.move_index]
