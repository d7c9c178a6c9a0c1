"""Playing a game with no referee, for the conformance suite and for a game's own tests."""

import itertools
import typing
from collections.abc import Iterator
from typing import Any

import msgspec

from engines.chance import Chance
from engines.contract import Game, State
from engines.records import Move

# A replay could not hold many more.
MOST_DECISIONS = 100_000


class Unplayable(AssertionError):
    """The game cannot be played to its end."""


def option_sets(game: Game) -> list[dict[str, Any]]:
    """Every combination of the options that are a choice among names, or a yes or no."""
    choices = {
        field.name: typing.get_args(field.type) or (False, True)
        for field in msgspec.structs.fields(game.options_type)
        if typing.get_origin(field.type) is typing.Literal or field.type is bool
    }
    return [dict(zip(choices, row, strict=True)) for row in itertools.product(*choices.values())]


def decisions(game: Game, state: State, seed: str, greedy_share: float = 0.0) -> Iterator[Move]:
    """Play to the end, yielding each move just before it is applied.

    Random moves reach the odd corners of the rules, and greedy ones the late game.
    """
    chance, made = Chance(seed, "test moves"), 0
    while state.to_act is not None:
        if (made := made + 1) > MOST_DECISIONS:
            raise Unplayable(
                f"The game has not ended after {MOST_DECISIONS:,} decisions. "
                "If its rules set no limit, give it a round_cap."
            )
        if not (moves := state.legal_moves()):
            raise Unplayable(f"Seat {state.to_act} is to act in turn {state.turn}, with no move.")
        if chance.below(100) < 100 * greedy_share:
            move = game.greedy(state.view(state.to_act), moves, chance)
            if move not in moves:
                raise Unplayable(f"`greedy` chose {move!r}, which is not among the moves.")
        else:
            move = chance.choice(moves)
        yield move
        state.apply(move)


def play_out(game: Game, state: State, seed: str, greedy_share: float = 0.0) -> State:
    for _ in decisions(game, state, seed, greedy_share):
        pass
    return state
