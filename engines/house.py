"""The house bots, and which a game has. Each gets what any bot gets, and luck of its own."""

from collections.abc import Callable

from engines.chance import Chance
from engines.contract import Game, SetupError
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


def house_bots(game: Game) -> list[str]:
    """Without a `greedy` of the game's own, that bot would be `random` under another name."""
    has_greedy = type(game).greedy is not Game.greedy
    return [name for name in HOUSE_BOTS if has_greedy or name != "greedy"]


def house_bot(game: Game, name: str) -> HouseBot:
    if name not in house_bots(game):
        names = ", ".join(house_bots(game))
        raise SetupError(f"{game.title} has no house bot {name!r}. Its house bots are: {names}.")
    return HOUSE_BOTS[name]


def usual_rival(game: Game) -> str:
    """The house bot to suggest as an opponent: the best of the quick ones."""
    return "greedy" if "greedy" in house_bots(game) else "random"
