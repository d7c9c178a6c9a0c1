"""A replay move by move, from one seat's side or with every hand open, for the viewer.

A replay has a snapshot only for each turn, so this plays its moves again.
"""

import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from engines import telling
from engines.contract import SetupError, State
from engines.faults import Cause
from engines.match import Plan
from engines.records import Move, Outcome
from engines.registry import get_game
from engines.replay import Decision, Ending, Forfeit, Header, ReplayError, Source, read_lines

MOST_MOVES = 5000


class Position(Struct, omit_defaults=True):
    """The set-up, or what a move led to."""

    # The players' turn that the move was part of, from 1.
    turn: int
    view: Any
    scores: list[int]
    lines: list[telling.Line]
    mover: int | None = None
    ms: int = 0
    # `Game.evaluate`, where a turn ends.
    prospects: list[float] | None = None
    # If the seat whose side this is decides next: which of its decisions that is, from 1, what it
    # was asked, and the index that it chose unless it forfeited.
    decision: int | None = None
    asked: telling.Asked | None = None
    chosen: int | None = None
    # The seats that have forfeited by now.
    out: list[int] = []
    # Of the last position.
    verdict: str = ""


class Opening(NamedTuple):
    """A deal, and the first moves of a game on it, as indexes into the legal moves."""

    plan: Plan
    moves: list[int]


class Study:
    def __init__(self, source: Source) -> None:
        header, *lines, ending = (line for _, line in read_lines(source))
        assert isinstance(header, Header) and isinstance(ending, Ending)
        self._header, self._ending = header, ending
        self._lines = [line for line in lines if isinstance(line, Decision | Forfeit)]
        if len(self._lines) > MOST_MOVES:
            raise ReplayError(f"it has over {MOST_MOVES:,} moves")
        try:
            self._game = get_game(header.game, header.rules_version)
            self._start = self._game.start(len(header.seats), header.seed, header.options)
        except SetupError as error:
            raise ReplayError(str(error).rstrip(".")) from None

    def packed(self, seat: int | None) -> bytes:
        """Gzipped JSON Lines: what is the same throughout, and then each position."""
        if seat is not None and seat not in range(len(self._header.seats)):
            raise ReplayError(f"it has no seat {seat}")
        head = {
            "names": [info.bot for info in self._header.seats],
            "components": self._game.components,
            "outcome": self._ending,
        }
        deflater, encode = zlib.compressobj(3, wbits=31), msgspec.json.Encoder().encode
        packed = bytearray(deflater.compress(encode(head)))
        for position in self._positions(seat):
            packed += deflater.compress(b"\n" + encode(position))
        return bytes(packed + deflater.flush())

    def opening(self, moves: int) -> Opening:
        """The game as it stood after so many moves. Forfeits are forgiven."""
        state, indexes = self._start.clone(), []
        decisions = [line for line in self._lines if isinstance(line, Decision)]
        if not 0 <= moves <= len(decisions):
            raise ReplayError(f"its moves go from 0 to {len(decisions)}")
        for line in decisions[:moves]:
            indexes.append(state.legal_moves().index(move := self._move(state, line)))
            state.apply(move)
        if state.to_act is None:
            raise ReplayError("the game is over there")
        return Opening(msgspec.convert(self._header, Plan, from_attributes=True), indexes)

    def _move(self, state: State, line: Decision) -> Move:
        try:
            move = msgspec.convert(line.move, self._game.move_type)
        except msgspec.ValidationError:
            move = None
        if move not in state.legal_moves():
            raise ReplayError("one of its moves is not legal")
        return move

    def _positions(self, seat: int | None) -> Iterator[Position]:
        game, state = self._game, self._start.clone()
        faults: list[Cause | None] = [None] * state.players
        turn, decisions = 1, 0
        position = self._position(self._start, seat, 0, ends_turn=True)
        for line in self._lines:
            if line.seat not in range(state.players):
                raise ReplayError(f"it has no seat {line.seat}")
            was_asked = line.time_left_ms is not None and not faults[line.seat]
            if was_asked and line.seat == seat == state.to_act:
                decisions += 1
                position.decision, position.asked = decisions, telling.asked(game, state)
            if isinstance(line, Forfeit):
                faults[line.seat] = line.cause
                position.out = [each for each, fault in enumerate(faults) if fault]
                who = self._header.seats[line.seat]
                position.lines.append(telling.forfeit(line.seat, line.cause, who))
                continue
            move, turn_before, out = self._move(state, line), state.turn, position.out
            if position.asked and was_asked:
                position.chosen = state.legal_moves().index(move)
            yield position
            state.apply(move)
            ends_turn = state.turn != turn_before or state.to_act is None
            position = self._position(state, seat, turn, ends_turn)
            position.mover, position.ms, position.out = line.seat, line.time_ms, out
            turn += ends_turn
        if position.scores != self._ending.scores or len(self._ending.places) != state.players:
            raise ReplayError("its moves do not lead to its scores")
        outcome = Outcome(self._ending.places, self._ending.scores, self._ending.reason)
        position.verdict = telling.verdict(game, state, outcome, faults)
        yield position

    def _position(self, state: State, seat: int | None, turn: int, ends_turn: bool) -> Position:
        view = state.snapshot() if seat is None else state.view(seat)
        events = state.all_events() if seat is None else state.events(seat)
        position = Position(turn, view, state.outcome().scores, telling.lines(events))
        if ends_turn:
            position.prospects = [round(each, 2) for each in self._game.evaluate(state)]
        return position
