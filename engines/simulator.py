"""Lets a program in any language try moves. `docs/simulator.md` specifies the requests."""

import re
import sys
from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from typing import Any

import msgspec
from msgspec import Raw

from engines.chance import Chance
from engines.contract import Game, SetupError, State
from engines.messages import Simulate, Simulated
from engines.records import Move
from engines.registry import get_game
from engines.simulator_requests import (
    AnyRequest,
    Apply,
    Encoding,
    Evaluate,
    Imagine,
    Observe,
    Playout,
    Start,
    Suggest,
    View,
)

MAX_LINE_BYTES = 1024 * 1024
MAX_BATCH = 5_000
MAX_STATES = 20_000
MAX_ANSWER_BYTES = 8 * 1024 * 1024
# At the clock. A look for each would slow random playouts by a few percent.
_DECISIONS_PER_LOOK = 16
_OPENINGS_KEPT = 256
_ERROR_CHARACTERS = 500
_UNREADABLE = msgspec.DecodeError, UnicodeDecodeError, RecursionError

Result = dict[str, Any]
HasTime = Callable[[], bool]


class OutOfTime(Exception):
    """The asker's clock has run out, so no answer is of use."""


class WrongRequest(ValueError):
    pass


# Some languages sort their keys, and a line may be cut before its type.
_MEANT = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{(?:\s*"requests"\s*:\s*\[|.*?"type"\s*:\s*"simulate")')
_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(AnyRequest).decode


def is_for_simulator(line: bytes) -> bool:
    """Whether a bot's line is meant as a `simulate`, even if it is faulty or cut short."""
    return _MEANT.match(line) is not None


def _requests(line: bytes) -> list[Raw]:
    if len(line) > MAX_LINE_BYTES:
        raise WrongRequest(f"The line is over {MAX_LINE_BYTES:,} bytes long.")
    try:
        requests = msgspec.json.decode(line.removeprefix(BOM_UTF8), type=Simulate).requests
    except _UNREADABLE as error:
        expected = '{"type":"simulate","requests":[...]}'
        raise WrongRequest(f"The line is not {expected}: {error}.") from None
    if len(requests) > MAX_BATCH:
        raise WrongRequest(f"The batch has over {MAX_BATCH:,} requests.")
    return requests


def _read(request: Raw) -> AnyRequest | str:
    """The request, or what is wrong with it."""
    try:
        return _decode(request)
    except _UNREADABLE as error:
        return str(error)


def _error(why: str) -> Raw:
    return Raw(_encode({"error": why[:_ERROR_CHARACTERS]}))


class Simulator:
    """Holds numbered states of any game, for `ladder sim`."""

    def __init__(self) -> None:
        self._states: dict[int, tuple[Game, State]] = {}
        # No number is used twice, so that a stale one is an error and never another state.
        self._made = 0
        # By a state's number and an index, the state after that first move of a playout.
        self._openings: dict[tuple[int, int], State] = {}

    def answer(self, line: bytes, has_time: HasTime = lambda: True) -> bytes:
        """The `simulated` line for a `simulate` line. Raises OutOfTime once `has_time` says no."""
        try:
            results = self._results(_requests(line), has_time)
        except WrongRequest as error:
            results = [_error(f"{error} None of it was carried out.")]
        return _encode(Simulated(results)) + b"\n"

    def _results(self, requests: list[Raw], has_time: HasTime) -> list[Raw]:
        results, size = [], 0
        # All are read first: between two playouts, the reader would be out of the CPU's caches.
        for request in list(map(_read, requests)):
            if not has_time():
                raise OutOfTime
            if size > MAX_ANSWER_BYTES:
                results.append(_error("The answer is full. Send this request in another batch."))
            else:
                results.append(self._result(request, has_time))
                size += len(results[-1])
        return results

    def _result(self, request: AnyRequest | str, has_time: HasTime) -> Raw:
        if isinstance(request, str):
            return _error(request)
        try:
            return Raw(_encode(self._carry_out(request, has_time)))
        except OutOfTime:
            raise
        except (WrongRequest, SetupError, *_UNREADABLE) as error:
            return _error(str(error))
        except Exception as error:
            # An imagined state is not the match's, so a game's bug in one must not end the match.
            return _error(f"The game failed on this request: {error!r}")

    def _carry_out(self, request: Any, has_time: HasTime) -> Result:
        # Not `isinstance`, which is slow to say no for a struct.
        kind = type(request)
        if kind in (Apply, Imagine, Start):
            return self._make(request)
        if kind is Encoding:
            return self._game_named(request.game).encoding.describe()
        game, state = self._held(request.state)
        if kind is Playout:
            return self._play_out(game, state, request, has_time)
        if kind is Observe:
            return _observe(game, state, request)
        if kind is Evaluate:
            return _with_ending({"values": game.evaluate(state)}, state)
        if kind is View:
            return _view(state, request)
        if kind is Suggest:
            return _suggest(game, state, request)
        del self._states[request.state]
        return {}

    def _make(self, request: Any) -> Result:
        if len(self._states) >= MAX_STATES:
            raise WrongRequest(f"{MAX_STATES:,} states are held, which is the most. Drop some.")
        if isinstance(request, Apply):
            game, before = self._held(request.state)
            state = _after(before, request.index)
        elif isinstance(request, Imagine):
            game, view = self._view_to_imagine(request)
            game, state = game.as_in(view), game.imagine(view, str(request.seed))
        else:
            game, state = self._start(request)
        number, moves = self._made + 1, state.legal_moves()
        result: Result = {"state": number, "to_act": state.to_act, "move_count": len(moves)}
        result["turn"] = state.turn
        if request.moves:
            result["moves"] = moves
        if request.values:
            result["values"] = game.evaluate(state)
        result = _with_ending(result, state)
        self._made, self._states[number] = number, (game, state)
        return result

    def _play_out(self, game: Game, state: State, request: Playout, has_time: HasTime) -> Result:
        end = sys.maxsize if request.turns is None else state.turn + request.turns
        if request.index is not None:
            # A search tries each first move many times, and it always leads to the same.
            if (key := (request.state, request.index)) not in self._openings:
                if len(self._openings) >= _OPENINGS_KEPT:
                    self._openings.clear()
                self._openings[key] = _after(state, request.index)
            state = self._openings[key]
        state = state.clone()
        decisions = _play_on(game, state, end, request, has_time)
        return _with_ending({"values": game.evaluate(state), "decisions": decisions}, state)

    def _held(self, number: int) -> tuple[Game, State]:
        if number in self._states:
            return self._states[number]
        if 0 < number <= self._made:
            raise WrongRequest(f"State {number} was dropped, or ended with its decision.")
        raise WrongRequest(f"There is no state {number}.")

    def _game_named(self, game_id: str | None) -> Game:
        if game_id is None:
            raise WrongRequest("No match is under way here, so give `game`.")
        return get_game(game_id)

    def _start(self, request: Start) -> tuple[Game, State]:
        game = get_game(request.game, request.rules_version)
        return game, game.start(request.players, str(request.seed), request.options)

    def _view_to_imagine(self, request: Imagine) -> tuple[Game, Any]:
        if request.game is None or request.view is None:
            raise WrongRequest("No decision is pending here, so give `game` and `view`.")
        game = get_game(request.game)
        return game, msgspec.convert(request.view, game.view_type)


class SeatSimulator(Simulator):
    """For a bot in a match. It is given the views that the bot is sent, and nothing else."""

    def __init__(self, game_id: str, rules_version: int) -> None:
        super().__init__()
        self._game_id, self._rules_version = game_id, rules_version
        self._pending: Any = None

    def begin_decision(self, view: Any) -> None:
        """The view is the game's own type, or its JSON as a `Raw`."""
        self._pending = view

    def end_decision(self) -> None:
        self._pending = None
        self._states.clear()
        self._openings.clear()

    def _game_named(self, game_id: str | None) -> Game:
        if game_id not in (None, self._game_id):
            raise WrongRequest(f"This match is of {self._game_id}.")
        return get_game(self._game_id, self._rules_version)

    def _start(self, request: Start) -> tuple[Game, State]:
        raise WrongRequest("Only `ladder sim` can start a game. In a match, use `imagine`.")

    def _view_to_imagine(self, request: Imagine) -> tuple[Game, Any]:
        if request.game is not None or request.view is not None:
            raise WrongRequest("In a match, `imagine` uses the pending view, and takes no other.")
        if self._pending is None:
            raise WrongRequest("No decision is pending.")
        game = get_game(self._game_id, self._rules_version)
        if isinstance(self._pending, Raw):
            self._pending = msgspec.json.decode(self._pending, type=game.view_type)
        return game, self._pending


def _after(state: State, index: int) -> State:
    moves = _moves_of(state)
    if not 0 <= index < len(moves):
        raise WrongRequest(f"The index must be from 0 to {len(moves) - 1}, not {index}.")
    state = state.clone()
    state.apply(moves[index])
    return state


def _moves_of(state: State) -> Sequence[Move]:
    if state.to_act is None:
        raise WrongRequest("The game is over in that state.")
    return state.legal_moves()


def _with_ending(result: Result, state: State) -> Result:
    if state.to_act is None:
        result["outcome"] = state.outcome()
    return result


def _check_seat(state: State, seat: int | None) -> None:
    if seat is not None and not 0 <= seat < state.players:
        raise WrongRequest(f"The seat must be from 0 to {state.players - 1}, not {seat}.")


def _observe(game: Game, state: State, request: Observe) -> Result:
    _check_seat(state, request.seat)
    seat = state.to_act if request.seat is None else request.seat
    if seat is None:
        raise WrongRequest("The game is over in that state, so give a `seat`.")
    moves = state.legal_moves() if seat == state.to_act else []
    return game.encoding.as_json(state.view(seat), moves)


def _view(state: State, request: View) -> Result:
    _check_seat(state, request.seat)
    result: Result = {"view": state.view(request.seat)}
    if request.events:
        result["events"] = state.events(request.seat)
    if request.moves:
        result["moves"] = state.legal_moves() if request.seat == state.to_act else []
    return result


def _suggest(game: Game, state: State, request: Suggest) -> Result:
    moves, view = _moves_of(state), state.view(state.to_act)
    chance = Chance(str(request.seed), "suggest")
    favourite = game.greedy(view, moves, chance)
    # Shuffled, so that a long list is not always cut at the same end.
    shortlist = game.shortlist(view, chance.shuffled(moves))
    return {"index": moves.index(favourite), "shortlist": list(map(moves.index, shortlist))}


def _play_on(game: Game, state: State, end: int, request: Playout, has_time: HasTime) -> int:
    """Until the turn `end` begins. Gives the number of decisions."""
    chance, greedy = Chance(str(request.seed), "playout"), request.policy == "greedy"
    made, next_look = 0, _DECISIONS_PER_LOOK
    while state.to_act is not None and state.turn < end:
        moves = state.legal_moves()
        if (count := len(moves)) == 1:
            state.apply(moves[0])
        elif greedy:
            state.apply(game.greedy(state.view(state.to_act), moves, chance))
        else:
            state.apply(moves[chance.below(count)])
        made += 1
        if made == next_look:
            if not has_time():
                raise OutOfTime
            next_look += _DECISIONS_PER_LOOK
    return made
