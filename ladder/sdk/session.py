"""Turns one match's messages into calls of a bot's `choose`, whatever carried them."""

import reprlib
import sys
from collections.abc import Callable
from functools import lru_cache
from numbers import Integral, Number
from typing import Any

import msgspec
from msgspec.json import Decoder

from engines import Game, Outcome, State, get_game
from engines.messages import Choice, Decide, End, Params, Ready, Start

Json = bytes | str


class Turn(msgspec.Struct):
    """One decision. The view, moves and events are the game's own types."""

    view: Any
    moves: list[Any]
    # What this seat has seen happen since its last decision.
    events: list[Any]
    time_left_ms: int
    game: Game
    # The message that opened the match: `match`, `seat`, `players`, `options`, `clock` and so on.
    start: Start
    # Counts this seat's decisions, from 1.
    id: int
    _imagined: int = 0
    _simulator: Any = None

    @property
    def seat(self) -> int:
        return self.start.seat

    @property
    def params(self) -> Params:
        """The `[params]` of bot.toml, with any values that the command line gave instead."""
        return self.start.params

    def imagine(self, seed: str | None = None) -> State:
        """A full game state that agrees with the view, with what is hidden dealt at random.

        Each call deals anew, and the same calls deal the same under `ladder replay debug`.
        """
        if seed is None:
            self._imagined += 1
            seed = f"{self.start.seed_hash} {self.seat} {self.id} {self._imagined}"
        return self.game.imagine(self.view, seed)

    def simulate(self, op: str, **fields: Any) -> dict[str, Any]:
        """One request of `docs/simulator.md`, answered here. A wrong one raises ValueError."""
        if self._simulator is None:
            # Not at the top, since a bot starts afresh for every match and few need it.
            from engines.simulator import SeatSimulator

            self._simulator = SeatSimulator(self.game.id, self.game.rules_version)
            self._simulator.begin_decision(self.view)
        line = msgspec.json.encode({"type": "simulate", "requests": [{"op": op, **fields}]})
        (result,) = msgspec.json.decode(self._simulator.answer(line))["results"]
        if "error" in result:
            raise ValueError(result["error"])
        return result


Choose = Callable[[Turn], Any]


class Session:
    """One seat of one match. Give it whole messages with `receive`, or their parts."""

    def __init__(self, choose: Choose) -> None:
        self._choose = choose
        self._messages: Decoder[Any] = Decoder(Start | End)
        self.over = False
        self.outcome: Outcome | None = None
        # Why the last answer names no move; empty if it names one.
        self.mistake = ""

    def receive(self, message: Json) -> Ready | Choice | None:
        """The reply to a JSON message of the protocol; `end` has none."""
        decoded = self._messages.decode(message)
        if isinstance(decoded, Decide):
            return Choice(decoded.id, self._answer(decoded))
        if isinstance(decoded, Start):
            self.start(decoded)
            return Ready()
        self.over, self.outcome = True, decoded.outcome
        return None

    def start(self, message: Start) -> None:
        self.started = message
        game = get_game(message.game)
        if message.rules_version in game.rules_versions:
            game = game.under(message.rules_version)
        else:
            print(
                f"This match has version {message.rules_version} of the rules of {game.title}, "
                f"and the SDK has version {game.rules_version}. "
                "Install the release of tabletop-ladder that the site runs.",
                file=sys.stderr,
            )
        self._game = game
        self._messages = _decoder(game)

    def decide(self, id: int, view: Json, events: Json, moves: Json, time_left_ms: int) -> int:
        """The index of the bot's move, given the view and the two lists as JSON texts."""
        raw = (msgspec.Raw(part) for part in (view, events, moves))
        message = msgspec.json.encode(Decide(id, *raw, time_left_ms))  # type: ignore[call-arg,arg-type]
        return self._answer(self._messages.decode(message))

    def _answer(self, message: Decide) -> int:
        # The bot gets its own list, which it may sort or shuffle.
        moves = list(message.moves)
        time_left_ms, game, start = message.time_left_ms, self._game, self.started
        turn = Turn(message.view, moves, message.events, time_left_ms, game, start, message.id)
        chosen, self.mistake = self._choose(turn), ""
        if _is_index(chosen, moves):
            chosen = moves[chosen]
        try:
            return message.moves.index(chosen)
        except ValueError:
            self.mistake = _not_a_move(chosen, message)
            offered = f"The moves of decision {message.id} were {_brief(list(message.moves))}."
            print(self.mistake, offered, file=sys.stderr, flush=True)
            # One past the end, so that the forfeit's cause is an illegal move.
            return len(message.moves)


def warm_up(game_id: str) -> None:
    """Do now what a first match would: import the game, and have msgspec study its types."""
    game = get_game(game_id)
    for version in game.rules_versions:
        _decoder(game.under(version))


@lru_cache(maxsize=32)
def _decoder(game: Game) -> Decoder[Any]:
    decide: Any = Decide
    return Decoder(decide[game.view_type, game.move_type, game.event_type] | Start | End)


def _is_index(chosen: Any, moves: list[Any]) -> bool:
    """NumPy's integers count, as argmax gives. Where moves are numbers, a number is a move."""
    return (
        isinstance(chosen, Integral)
        and not isinstance(chosen, bool)
        and 0 <= int(chosen) < len(moves)
        and not any(isinstance(move, Number) for move in moves)
    )


def _not_a_move(chosen: Any, message: Decide) -> str:
    hint = ""
    if chosen is None:
        hint = " Is a `return` missing?"
    elif isinstance(chosen, Number):
        hint = f" There are {len(message.moves)}: return one of them."
    return f"choose() returned {_brief(chosen)}, which is not one of turn.moves.{hint}"


def _brief(value: Any) -> str:
    brief = reprlib.Repr()
    brief.maxother = 200
    return brief.repr(value)
