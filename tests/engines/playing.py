"""Ways to play and to rig games, for every engine's tests."""

import itertools
import typing

import msgspec

from engines.chance import Chance


class Rigged(Chance):
    """Gives the listed draws first (each counted from 0), and ordinary ones after them."""

    def __init__(self, *draws):
        super().__init__("rigged", "test")
        self.draws = list(draws)

    def below(self, bound):
        if not self.draws:
            return super().below(bound)
        assert self.draws[0] < bound, f"cannot rig {self.draws[0]} into a draw below {bound}"
        return self.draws.pop(0)

    def clone(self):
        twin = Rigged(*self.draws)
        twin._drawn = self._drawn
        return twin


def option_sets(game):
    """Every combination of the options that are a choice among names."""
    choices = {
        field.name: typing.get_args(field.type)
        for field in msgspec.structs.fields(game.options_type)
        if typing.get_origin(field.type) is typing.Literal
    }
    return [dict(zip(choices, row, strict=True)) for row in itertools.product(*choices.values())]


def decisions(game, state, seed, greedy_share=0.0):
    """Play to the end, yielding each move just before it is applied.

    Random moves reach the odd corners of the rules, and greedy ones the late game.
    """
    chance = Chance(seed, "test moves")
    while state.to_act is not None:
        moves = state.legal_moves()
        if chance.below(100) < 100 * greedy_share:
            move = game.greedy(state.view(state.to_act), moves, chance)
        else:
            move = chance.choice(moves)
        yield move
        state.apply(move)


def play_out(game, state, seed, greedy_share=0.0):
    for _ in decisions(game, state, seed, greedy_share):
        pass
    return state
