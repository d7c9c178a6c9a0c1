"""A seat for a program that speaks JSON lines on stdin and stdout."""

from codecs import BOM_UTF8
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter

import msgspec

from engines.faults import Cause
from engines.messages import Choice, Decide, End, Limits, Message, Params, Ready, Start
from engines.simulator import MAX_LINE_BYTES, OutOfTime, SeatSimulator, is_for_simulator
from workers.seats.activity import system_tells
from workers.seats.base import Answer, BotFault, Overloaded, PlatformFault, Seat
from workers.seats.child import Child, describe_exit
from workers.seats.pipes import STDERR, Pipes, open_pipes
from workers.seats.stopwatch import Stopwatch
from workers.seats.tail import Tail, printable
from workers.tickets import LogLines

MAX_UNREAD_BYTES = 16 * 1024 * 1024
# How long a bot has to tidy up after `end`.
FAREWELL_SECONDS = 1.0
# A bot's own children can hold its pipes open after it has died, so we also look this often.
_LOOK_SECONDS = 0.2
_QUOTED_BYTES = 200
_EXCUSE_CHARACTERS = 400
_READY = b'{"type":"ready"}'

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(Ready | Choice).decode


class _Excuse(msgspec.Struct):
    """What the SDK adds to an answer when `choose` gave it no move."""

    error: str


class _Silent(Exception):
    """The time is up."""


class _Gone(Exception):
    """The bot can answer no more."""


class ProcessSeat(Seat):
    def __init__(
        self,
        launch: Callable[[Limits], Child],
        params: Params | None = None,
        *,
        hosted: bool = False,
        buffers: bool = True,
    ) -> None:
        """A `hosted` bot runs on our machine, so it is our fault if something there kills it.

        Only one whose language `buffers` its output can have forgotten to flush it.
        """
        self._launch = launch
        self._params = params or {}
        self._hosted = hosted
        self._may_not_flush = buffers
        self._watch: Stopwatch
        self._child: Child
        self._pipes: Pipes
        self._simulator: SeatSimulator
        self._running = False
        self._log = Tail()
        self._lines: deque[bytes] = deque()
        self._unfinished_line = b""
        # The likeliest attempt at the awaited answer, and what is wrong with it.
        self._near_miss: tuple[bytes, str] | None = None
        self._cpu_when_ready: float | None = None
        self._farewell_seconds = 0.0
        self._hung = False

    def start(self, message: Start, seconds: float) -> None:
        try:
            self._child = self._launch(message.limits)
        except OSError as error:
            raise BotFault(Cause.COULD_NOT_START, f"The bot could not be run: {error}") from None
        self._pipes = open_pipes(self._child.process)
        self._running = True
        self._watch = Stopwatch(self._child.process.pid)
        self._simulator = SeatSimulator(message.game, message.rules_version)
        # Runtimes start up on several threads, and that much is free.
        self._begin_turn(msgspec.structs.replace(message, params=self._params), chore=True)
        try:
            self._await(None, seconds)
        except _Silent:
            detail = self._silence('{"type":"ready"}', seconds)
            raise BotFault(Cause.COULD_NOT_START, detail) from None
        except _Gone:
            raise self._death(Cause.COULD_NOT_START, "before it was ready") from None
        self._watch.look()
        self._cpu_when_ready = self._watch.cpu_seconds
        self._child.end_turn()

    def decide(self, message: Decide, seconds: float) -> Answer:
        self._simulator.begin_decision(message.view)
        self._log.decision = message.id
        self._begin_turn(message)
        try:
            index, line = self._await(message.id, seconds)
        except _Silent:
            detail = self._silence(f'{{"type":"move","id":{message.id},"index":N}}', seconds)
            raise BotFault(Cause.TIMED_OUT, detail) from None
        except _Gone:
            raise self._death(Cause.CRASHED, f"before it answered decision {message.id}") from None
        else:
            charged = self._watch.stop()
        finally:
            self._simulator.end_decision()
        self._child.end_turn()
        if not 0 <= index < len(message.moves):
            raise _illegal(line, len(message.moves))
        self._may_not_flush = False
        self._check_reading()
        return Answer(index, charged)

    def end(self, message: End) -> None:
        self._log.decision = None
        if self._running:
            self._child.note_descendants()
            if not self._hosted:
                self._child.note_memory()
            if self._cpu_when_ready is not None and system_tells():
                self._watch.look()
                self.cpu_seconds = self._watch.cpu_seconds - self._cpu_when_ready
            self._begin_turn(message, chore=True)
            self._pipes.finish_input()
            self._farewell_seconds = _LOOK_SECONDS if self._hung else FAREWELL_SECONDS

    def close(self) -> None:
        if not self._running:
            return
        self._running = False
        try:
            with suppress(Overloaded):
                self._drain(lambda: self._watch.pause_for(self._farewell_seconds))
            self.left_in_time = not self._pipes.open_outputs
        finally:
            self._child.kill()
        self.peak_memory_kb = self._child.peak_memory_kb
        self._drain_briefly()
        self._log.add(self._unfinished_line)
        self._pipes.close()

    def log(self) -> str:
        return self._log.text()

    def log_lines(self) -> LogLines:
        return self._log.lines_by_decision()

    def _begin_turn(self, message: Message, *, chore: bool = False) -> None:
        line = _encode(message) + b"\n"
        self._child.begin_turn()
        self._watch.start(chore=chore)
        self._pipes.send(line)

    def _await(self, decision: int | None, seconds: float) -> tuple[int, bytes]:
        """The index and the line that answer a decision or, for None, `start`."""
        self._near_miss = None
        next_look = perf_counter() + _LOOK_SECONDS
        alive = in_time = True
        while True:
            while self._lines:
                line = self._lines.popleft()
                if is_for_simulator(line):
                    self._simulate(line, seconds)
                    continue
                if decision is None:
                    line = self._unglue(line)
                reply = self._parse(line)
                if isinstance(reply, Choice) and reply.id == decision:
                    return reply.index, line
                if isinstance(reply, Ready) and decision is None:
                    return 0, line
                if reply is not None:
                    self._near_miss = line, "does not answer the message that was waiting"
            if not alive:
                raise _Gone
            if not in_time:
                raise _Silent
            pause, now = self._watch.pause_for(seconds), perf_counter()
            in_time = pause > 0
            if now >= next_look or not in_time:
                next_look = now + _LOOK_SECONDS
                alive = self._child.process.poll() is None
            alive &= self._receive(pause)

    def _simulate(self, line: bytes, seconds: float) -> None:
        try:
            with self._watch.working_for_it(seconds) as has_time:
                answer = self._simulator.answer(line, has_time)
        except OutOfTime:
            self._hung = True
            self._child.end_turn()
            detail = f"Its {seconds:.2f} s ran out in the simulator. Ask for less at a time."
            raise BotFault(Cause.TIMED_OUT, detail) from None
        self._pipes.send(answer)
        self._check_reading()

    def _check_reading(self) -> None:
        if self._pipes.unsent() > MAX_UNREAD_BYTES:
            raise BotFault(Cause.OVER_LIMIT, "The bot answers without reading its input.")

    def _unglue(self, line: bytes) -> bytes:
        """A print with no newline, from before the SDK took over stdout, runs into `ready`."""
        before, ready, after = line.rpartition(_READY)
        if not (ready and before.removeprefix(BOM_UTF8)) or after.strip():
            return line
        self._log.add(before + b"\n")
        return ready

    def _receive(self, seconds: float) -> bool:
        """Take in what the bot printed. False once its stdout has ended."""
        stdout_open = True
        for stream, data in self._pipes.receive(seconds):
            if stream == STDERR:
                self._log.add(data)
                continue
            stdout_open = bool(data)
            *lines, self._unfinished_line = (self._unfinished_line + data).split(b"\n")
            self._lines.extend(lines)
            if len(self._unfinished_line) > MAX_LINE_BYTES:
                self._cut_line()
        return stdout_open

    def _cut_line(self) -> None:
        # What is left of the line must not pass for a message.
        line, self._unfinished_line = self._unfinished_line, b"..."
        if is_for_simulator(line):
            self._lines.append(line)
        else:
            self._near_miss = line, f"is over {MAX_LINE_BYTES:,} bytes long"
            self._log.add(line)

    def _parse(self, line: bytes) -> Ready | Choice | None:
        """The message on a line. Anything else goes to the log."""
        try:
            return _decode(line.removeprefix(BOM_UTF8))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            self._log.add(line + b"\n")
            if self._near_miss is None or _resembles_answer(line):
                self._near_miss = line, f"is not a protocol message ({printable(str(error)[:120])})"
            return None

    def _drain(self, pause: Callable[[], float]) -> None:
        """Take in output until it ends, or `pause` gives no more time to wait for it."""
        while True:
            while self._lines:
                self._parse(self._lines.popleft())
            if not self._pipes.open_outputs or (seconds := pause()) <= 0:
                return
            self._receive(seconds)

    def _drain_briefly(self) -> None:
        deadline = perf_counter() + _LOOK_SECONDS
        self._drain(lambda: deadline - perf_counter())

    def _silence(self, expected: str, seconds: float) -> str:
        self._hung = True
        self._child.end_turn()
        detail = f"The bot did not print {expected} within {seconds:.2f} s."
        return f"{detail} {self._why_silent()}"

    def _why_silent(self) -> str:
        line, problem = self._near_miss or (b"", "")
        if _resembles_answer(self._unfinished_line):
            return f"It printed {_quote(self._unfinished_line)} with no newline after it."
        if _resembles_answer(line):
            return f"It printed {_quote(line)}, which {problem}."
        if self._watch.was_busy:
            if self._cpu_when_ready is None:
                return "It was still computing: it takes too long to load."
            return "It was still thinking when its time ran out. Keep within `time_left_ms`."
        if self._pipes.unsent():
            return "It is not reading its input."
        idle = "It was asleep or waiting when its time ran out."
        if line:
            idle += f" It printed {_quote(line)}, which {problem}."
        return idle + " If it did answer, it must flush stdout." * self._may_not_flush

    def _death(self, cause: Cause, when: str) -> BotFault | PlatformFault:
        self._drain_briefly()
        self._watch.start(chore=True)
        while (code := self._child.process.poll()) is None:
            if not (pause := self._watch.pause_for(FAREWELL_SECONDS)):
                break
            self._receive(pause)
        how = "closed its stdout" if code is None else describe_exit(code)
        self._child.end_turn()
        if self._child.breach:
            return BotFault(Cause.OVER_LIMIT, f"The bot {self._child.breach}.")
        if self._hosted and self._child.killed_from_outside():
            return PlatformFault(f"A bot {how} {when}, apparently from outside.")
        return BotFault(cause, f"The bot {how} {when}.", quoting=self._log.last_lines())


def _illegal(line: bytes, moves: int) -> BotFault:
    with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        error = printable(msgspec.json.decode(line, type=_Excuse).error[:_EXCUSE_CHARACTERS])
        return BotFault(Cause.ILLEGAL_MOVE, error)
    detail = f"The bot answered {_quote(line)}, but the index must be from 0 to {moves - 1}."
    return BotFault(Cause.ILLEGAL_MOVE, detail)


def _resembles_answer(line: bytes) -> bool:
    return b"index" in line or b"ready" in line


def _quote(line: bytes) -> str:
    text = line[:_QUOTED_BYTES].decode(errors="replace").strip()
    return f"`{printable(text)}{'...' if len(line) > _QUOTED_BYTES else ''}`"
