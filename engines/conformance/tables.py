"""The games that the checks look at, and how a check says no."""

import hashlib
import itertools
import json
import random
from functools import cached_property
from typing import Any

import msgspec

from engines.contract import Game, State
from engines.playing import decisions, option_sets
from engines.records import Move


class Failed(AssertionError):
    """The game breaks the contract. The message says how."""


class NotChecked(Exception):
    """The game lacks something optional that the check needs."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Failed(otherwise)


def require_same(one: Any, other: Any, otherwise: str) -> None:
    """Names the first field that differs."""
    if one != other:
        raise Failed(f"{otherwise} {_difference(wire(one), wire(other), '')}")


def _difference(one: Any, other: Any, path: str) -> str:
    parts: Any = ()
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        parts = ((f"{path}.{key}".lstrip("."), one[key], other[key]) for key in one)
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        parts = ((f"{path}[{n}]", one[n], other[n]) for n in range(len(one)))
    for inner, first, second in parts:
        if first != second:
            return _difference(first, second, inner)
    if one == other:
        return "They are alike as JSON, so look for a list in one and a tuple in the other."
    return f"Compare `{path or 'all'}`: {json.dumps(one):.100} against {json.dumps(other):.100}."


def wire(value: Any) -> Any:
    """As a bot would read it. It shares nothing with the original."""
    return json.loads(msgspec.json.encode(value))


def play_on(game: Game, state: State) -> None:
    for _ in itertools.islice(decisions(game, state, "on"), 30):
        pass


class Table:
    """One game, mostly played by `greedy`, with positions kept from all through it."""

    def __init__(self, game: Game, players: int, options: dict[str, Any]) -> None:
        self.game, self.players, self.options = game, players, options
        self.watchers = [None, *range(players)]

    def __str__(self) -> str:
        chosen = (f"{name}={value}" for name, value in self.options.items())
        return ", ".join([f"{self.players} players", *chosen])

    def start(self) -> State:
        return self.game.start(self.players, "conformance", self.options)

    @cached_property
    def _played(self) -> tuple[State, list[Move], list[tuple[State, Move]]]:
        state = self.start()
        steps = [(state.clone(), move) for move in decisions(self.game, state, "table", 0.7)]
        require(steps, "The game ends without asking anyone to decide. Is `to_act` set?")
        kept = steps[:4] + random.Random(1).sample(steps, min(40, len(steps)))
        return state, [move for _, move in steps], kept

    @property
    def final(self) -> State:
        return self._played[0]

    @property
    def moves(self) -> list[Move]:
        return self._played[1]

    @property
    def positions(self) -> list[tuple[State, Move]]:
        """Each with the move that was made in it."""
        return self._played[2]


def tables_of(game: Game) -> list[Table]:
    """Every player count with every choice of options; of older rules, the first and the last."""
    every = list(itertools.product(game.player_counts, option_sets(game)))
    if game.rules_version != game.rules_versions[-1]:
        every = every[:1] + every[1:][-1:]
    return [Table(game, players, options) for players, options in every]


def fingerprints(game: Game) -> list[str]:
    """For each table, a hash of all that the seats are sent in its first 200 decisions."""
    return [_fingerprint(table) for table in tables_of(game)]


def _fingerprint(table: Table) -> str:
    state, digest = table.start(), hashlib.sha256()
    for _ in itertools.islice(decisions(table.game, state, "fingerprint"), 200):
        seen = [state.snapshot(), state.view(state.to_act), state.legal_moves(), state.all_events()]
        digest.update(msgspec.json.encode(seen))
    return digest.hexdigest()
