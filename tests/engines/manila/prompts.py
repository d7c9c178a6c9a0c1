"""Positions that between them ask every kind of prompt."""

from engines.chance import Chance
from engines.manila import GAME
from engines.manila.position import Prompt
from tests.engines.manila.support import ask

# The prompts that a tile or a flood begins, which a short game may never reach.
RARE = (
    "black_ship_side",
    "landing_island",
    "copy_instant",
    "copy_end_game",
    "free_plant",
    "lose_post",
)
GIFTS = ("fish_as_coins", "diagonal_sailing")


def random_positions(players, seed):
    """A random game, with tiles that widen the choices, and each rare prompt slipped into it."""
    state, chance = GAME.start(players, seed), Chance(seed, "moves")
    state.seats[0].tiles += GIFTS
    rare = list(RARE)
    while state.to_act is not None:
        if rare and state.round > 6 and state.to_act == 0 and state.pending[-1].kind == "action":
            ask(state, *state.pending, Prompt(rare.pop(0), 0))
        yield state
        moves = state.legal_moves()
        busy = [move for move in moves if move.type != "stop"]
        state.apply(chance.choice(busy or moves))
