"""Plays a replay's seed and moves again, and checks every line against what the rules give."""

import json
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from engines.contract import SetupError
from engines.faults import Cause
from engines.match import Match, Plan
from engines.messages import Decide
from engines.records import Event, Move, Outcome
from engines.replay import AnyLine, Decision, Forfeit, Header, ReplayError, Source, read_lines

QUOTED_CHARACTERS = 100

_encode = msgspec.json.Encoder().encode


class Question(NamedTuple):
    """A decision that was put to a bot, and its answer."""

    line: int
    seat: int
    message: Decide
    # None if the seat forfeited here.
    chosen: Move | None


class Verified(NamedTuple):
    header: Header
    outcome: Outcome
    faults: list[Cause | None]
    decisions: int


def verify(source: Source) -> Verified:
    """Raises ReplayError, which names the line and the cause, unless the replay is sound."""
    rerun = Rerun(source)
    rerun.finish()
    return Verified(rerun.header, rerun.match.outcome(), rerun.match.faults, sum(rerun.decisions))


class Rerun:
    """A match played again from its replay, which is checked as far as it has been read."""

    def __init__(self, source: Source) -> None:
        # The lines that the rules have produced, and that the file has yet to show.
        self._due: deque[AnyLine] = deque()
        self._lines = read_lines(source, self._due)
        self._begun = False
        # All that has happened so far, with nothing withheld.
        self.events: list[Event] = []
        number, header = next(self._lines)
        assert isinstance(header, Header)
        self.header = header
        self.match = self._set_up(number)
        # By seat, without the default moves of one that has forfeited.
        self.decisions = [0] * len(header.seats)
        self._compare(number, header)

    def questions(self) -> Iterator[Question]:
        for number, line in self._lines:
            question = None if self._due else self._follow(number, line, asking=True)
            self._compare(number, line)
            if question:
                yield question

    def finish(self) -> None:
        """Check all the rest, without building what the bots were sent."""
        for number, line in self._lines:
            if not self._due:
                self._follow(number, line, asking=False)
            self._compare(number, line)

    def _set_up(self, number: int) -> Match:
        try:
            plan = msgspec.convert(self.header, Plan, from_attributes=True)
            return Match(plan, self._due.append)
        except SetupError as error:
            cause = f"{error} The replay can be shown, but not played again"
            raise ReplayError(cause, number) from None

    def _follow(self, number: int, line: AnyLine, asking: bool) -> Question | None:
        """Do what the line says was done, so that the rules write their own account of it."""
        if isinstance(line, Decision):
            return self._decide(number, line, asking)
        if isinstance(line, Forfeit):
            return self._forfeit(number, line)
        if self.match.to_act is not None:
            raise ReplayError(
                f"seat {self.match.to_act} is to act, but the replay has {_kind(line)}", number
            )
        self.match.finish()
        return None

    def _decide(self, number: int, line: Decision, asking: bool) -> Question | None:
        match, seat = self.match, line.seat
        self._begun = True
        if match.to_act is None:
            raise ReplayError("a decision after the end of the match", number)
        if seat != match.to_act:
            raise ReplayError(f"seat {seat} decides, but seat {match.to_act} is to act", number)
        if match.faults[seat]:
            match.play_default(seat)
            return None
        message = match.decide_message(seat, line.time_left_ms) if asking else None
        moves = match.state.legal_moves()
        try:
            move = moves[_plain(moves).index(line.move)]
        except ValueError:
            raise ReplayError(
                f"the move {_quote(line.move)} is not legal for seat {seat} here", number
            ) from None
        match.play(seat, move, line.time_ms, line.time_left_ms)
        self.decisions[seat] += 1
        return Question(number, seat, message, move) if message else None

    def _forfeit(self, number: int, line: Forfeit) -> Question | None:
        match, seat = self.match, line.seat
        if seat not in range(len(match.faults)) or match.faults[seat]:
            raise ReplayError(f"seat {seat} forfeits, but it is not playing", number)
        if line.time_left_ms is None:
            if self._begun:
                raise ReplayError(f"seat {seat} fails to start after play has begun", number)
            match.forfeit(seat, line.cause)
            return None
        self._begun = True
        if seat != match.to_act:
            raise ReplayError(f"seat {seat} forfeits, but it is not to act", number)
        message = match.decide_message(seat, line.time_left_ms)
        match.forfeit(seat, line.cause, line.time_left_ms)
        return Question(number, seat, message, None)

    def _compare(self, number: int, line: AnyLine) -> None:
        due = self._due.popleft()
        if type(line) is not type(due):
            raise ReplayError(f"{_kind(due)} is due, but the replay has {_kind(line)}", number)
        if isinstance(due, Header | Decision):
            self.events += due.events
        # Unless a tool has saved the file anew, a sound line is the same to the byte.
        if line is due or _encode(line) == _encode(due):
            return
        found, expected = _plain(line), _plain(due)
        # The wording of events is no part of the rules, so a later release may mend it.
        found["text"] = expected["text"] = None
        if found == expected:
            return
        path, found, expected = _first_difference("", found, expected)
        if path == ".checksum":
            cause = "the checksum fails: the header or a recorded time was altered"
        else:
            cause = (
                f"{line.__struct_config__.tag}{path} is {_quote(found)}, "
                f"but playing the match again gives {_quote(expected)}"
            )
        raise ReplayError(cause, number)


def _plain(value: Any) -> Any:
    return msgspec.json.decode(_encode(value))


def _kind(line: AnyLine) -> str:
    tag = str(line.__struct_config__.tag)
    return f"the {tag}" if tag == "outcome" else f"a {tag}"


def _first_difference(path: str, found: Any, expected: Any) -> tuple[str, Any, Any]:
    if isinstance(found, dict) and isinstance(expected, dict):
        steps = {key: f".{key}" for key in expected | found}
    elif isinstance(found, list) and isinstance(expected, list):
        found, expected = dict(enumerate(found)), dict(enumerate(expected))
        steps = {index: f"[{index}]" for index in expected | found}
    else:
        return path, found, expected
    children = (
        (path + step, found.get(key, msgspec.UNSET), expected.get(key, msgspec.UNSET))
        for key, step in steps.items()
    )
    return _first_difference(*next(child for child in children if child[1] != child[2]))


def _quote(value: Any) -> str:
    text = "absent" if value is msgspec.UNSET else json.dumps(value)
    return text if len(text) <= QUOTED_CHARACTERS else f"{text[:QUOTED_CHARACTERS]}..."
