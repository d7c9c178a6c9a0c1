"""Plays one match between seats of any kind, keeping the clocks and writing the replay."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from math import ceil
from time import perf_counter

import msgspec

from engines import Outcome, State
from engines.faults import Cause, Fault
from engines.match import Match, Plan
from engines.messages import Decide, Opponent
from engines.records import Move
from workers.clock import SeatClock
from workers.replay_writer import ReplayWriter
from workers.seats.base import Answer, BotFault, PlatformFault, Seat
from workers.tickets import LogLines, Usage

__all__ = ["Plan", "Result", "chosen_move", "play_match"]

Watch = Callable[[State], None]


class Result(msgspec.Struct):
    """The lists are by seat. `decisions` leaves out the default moves of a forfeited seat."""

    outcome: Outcome
    faults: list[Fault | None]
    decisions: list[int]
    time_ms: list[int]
    logs: list[str]
    # Empty if none was wanted, or the match was too long for one that can be read.
    replay: bytes
    usage: list[Usage] = []
    slowest_move_ms: list[int] = []
    lowest_bank_ms: list[int] = []
    log_lines: list[LogLines] = []


def play_match(
    plan: Plan,
    seats: Sequence[Seat],
    watch: Watch | None = None,
    *,
    needs_replay: bool = False,
    keep_replay: bool = True,
) -> Result:
    """A bot's fault is part of the result; a PlatformFault is raised. Seats are always closed.

    `watch` is called after the set-up and after every decision, and may raise to abort.
    With `needs_replay`, a match that outgrows a replay ends there, as a PlatformFault.
    Without that or `keep_replay`, none is written.
    """
    with ExitStack() as cleanup:
        for seat in seats:
            cleanup.callback(seat.close)
        referee = Referee(plan, seats, needs_replay, keep_replay)
        referee.play(watch or (lambda state: None))
    return referee.result()


class Referee:
    def __init__(
        self,
        plan: Plan,
        seats: Sequence[Seat],
        needs_replay: bool = False,
        keep_replay: bool = True,
    ) -> None:
        if len(seats) != len(plan.seats):
            raise ValueError(f"The plan has {len(plan.seats)} seats, not {len(seats)}.")
        self._seats = seats
        self._table = [Opponent(n, info.bot, info.version) for n, info in enumerate(plan.seats)]
        self.clocks = [SeatClock(plan.clock, seat.remote) for seat in seats]
        self._faults: list[Fault | None] = [None] * len(seats)
        self._decisions = [0] * len(seats)
        self._wall_seconds = [0.0] * len(seats)
        self._needs_replay = needs_replay
        self._replay = ReplayWriter() if needs_replay or keep_replay else None
        self.match = Match(plan, self._replay.write if self._replay else None)

    def play(self, watch: Watch) -> None:
        match = self.match
        watch(match.state)
        # Every seat gets its chance to start, so that two broken bots lose together.
        for seat in range(len(self._seats)):
            self._start(seat)
        while (acting := match.to_act) is not None:
            self.step(acting)
            watch(match.state)
        match.finish()
        for seat, bot in enumerate(self._seats):
            bot.end(match.end_message(seat))

    def step(self, acting: int) -> None:
        """One decision of the seat to act, or its forfeit."""
        if self._faults[acting]:
            self.match.play_default(acting)
        else:
            self._ask(acting)
        self._check_replay()

    def result(self) -> Result:
        replay = self._replay.finish() if self._replay else b""
        self._check_replay()
        return Result(
            outcome=self.match.outcome(),
            faults=self._faults,
            decisions=self._decisions,
            time_ms=[round(clock.used_ms) for clock in self.clocks],
            logs=[seat.log() for seat in self._seats],
            replay=replay,
            usage=list(map(_usage, self._seats, self._wall_seconds)),
            log_lines=[seat.log_lines() for seat in self._seats],
            slowest_move_ms=[round(clock.slowest_ms) for clock in self.clocks],
            lowest_bank_ms=[round(clock.lowest_ms) for clock in self.clocks],
        )

    def _check_replay(self) -> None:
        if self._needs_replay and self._replay and self._replay.excess:
            raise PlatformFault(
                f"The match is too long for a replay, which holds {self._replay.excess} at most. "
                "Lower its round_cap."
            )

    def _start(self, seat: int) -> None:
        message = self.match.start_message(seat)
        if data := self._seats[seat].data:
            message.data = data
            message.opponents = [each for each in self._table if each.seat != seat]
        try:
            self._seats[seat].start(message, message.clock.start_ms / 1000)
        except BotFault as error:
            self._forfeit(seat, error.fault, None)
        except PlatformFault as error:
            error.seat = seat
            raise

    def _ask(self, seat: int) -> None:
        clock = self.clocks[seat]
        allowed = clock.seconds_allowed
        message = self.match.decide_message(seat, clock.left_ms)
        try:
            answer = self._decide(seat, message, allowed)
            move = chosen_move(message, answer, allowed)
        except BotFault as error:
            if error.fault.cause is Cause.TIMED_OUT:
                clock.charge(allowed)
            self._forfeit(seat, error.fault, message.time_left_ms)
        except PlatformFault as error:
            error.seat = seat
            raise
        else:
            self.match.play(seat, move, clock.charge(answer.seconds), message.time_left_ms)
            self._decisions[seat] += 1

    def _decide(self, seat: int, message: Decide, allowed: float) -> Answer:
        began = perf_counter()
        try:
            return self._seats[seat].decide(message, allowed)
        finally:
            self._wall_seconds[seat] += perf_counter() - began

    def _forfeit(self, seat: int, fault: Fault, time_left_ms: int | None) -> None:
        self._faults[seat] = fault
        self.match.forfeit(seat, fault.cause, time_left_ms)


def _usage(seat: Seat, wall_seconds: float) -> Usage:
    cpu, memory = seat.cpu_seconds, seat.peak_memory_kb
    return Usage(
        cpu_ms=None if cpu is None else round(cpu * 1000),
        wall_ms=round(wall_seconds * 1000),
        peak_memory_mb=None if memory is None else ceil(memory / 1024),
    )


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
