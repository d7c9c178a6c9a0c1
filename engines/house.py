"""The house bots, which play every game. Each gets what any bot gets, and luck of its own."""

from collections.abc import Callable

from engines.chance import Chance
from engines.contract import Game
from engines.messages import Decide
from engines.records import Move
from engines.search import Search, seconds_to_spend

HouseBot = Callable[[Game, Decide, Chance], Move]


def play_randomly(game: Game, decision: Decide, chance: Chance) -> Move:
    return chance.choice(decision.moves)


def play_greedily(game: Game, decision: Decide, chance: Chance) -> Move:
    return game.greedy(decision.view, decision.moves, chance)


def play_by_search(game: Game, decision: Decide, chance: Chance) -> Move:
    """The effort is fixed, so its games can be repeated. Only a short clock cuts it down."""
    seconds = seconds_to_spend(decision.time_left_ms)
    return Search(game, chance).choose(decision.view, decision.moves, seconds)


HOUSE_BOTS: dict[str, HouseBot] = {
    "random": play_randomly,
    "greedy": play_greedily,
    "search": play_by_search,
}
