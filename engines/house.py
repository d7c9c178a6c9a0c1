"""The house bots, which play every game. Each gets what any bot gets, and luck of its own."""

from collections.abc import Callable

from engines.chance import Chance
from engines.contract import Game
from engines.messages import Decide
from engines.records import Move

HouseBot = Callable[[Game, Decide, Chance], Move]


def play_randomly(game: Game, decision: Decide, chance: Chance) -> Move:
    return chance.choice(decision.moves)


def play_greedily(game: Game, decision: Decide, chance: Chance) -> Move:
    return game.greedy(decision.view, decision.moves, chance)


HOUSE_BOTS: dict[str, HouseBot] = {
    "random": play_randomly,
    "greedy": play_greedily,
}
