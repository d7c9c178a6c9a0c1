"""The search starter against `greedy` at two seats: python -m benchmarks.starter_search GAME

Every language's plays the same moves, so this calls Python's, with no process and no clock.
"""

import argparse
import time
import tomllib
from typing import Any

from engines import Game, get_game
from engines.chance import Chance
from engines.messages import Clock, Limits, Start
from ladder import starters
from ladder.sdk import Turn
from ladder.sdk.session import Choose

NO_HURRY_MS = 10**9


def starter(game: Game) -> tuple[Choose, dict[str, Any]]:
    files = starters.files("bot", game.id, starters.STARTERS["python"], "search")
    module: dict[str, Any] = {"__name__": "starter", "print": lambda *_: None}
    exec(files["bot.py"], module)
    return module["choose"], tomllib.loads(files["bot.toml"].decode())["params"]


def result(game: Game, choose: Choose, params: dict[str, Any], deal: int, seat: int) -> str:
    state, chance, made = game.start(2, f"deal {deal}"), Chance(str(deal), "greedy"), 0
    start = Start(
        match="",
        game=game.id,
        seat=seat,
        players=2,
        options={},
        rules_version=game.rules_version,
        components=game.components,
        clock=Clock(),
        limits=Limits(),
        seed_hash="",
        params=params,
    )
    while state.to_act is not None:
        view, moves = state.view(state.to_act), list(state.legal_moves())
        if state.to_act == seat:
            made += 1
            state.apply(moves[choose(Turn(view, moves, [], NO_HURRY_MS, game, start, made))])
        else:
            state.apply(game.greedy(view, moves, chance))
    own, other = (state.outcome().places[each] for each in (seat, 1 - seat))
    return "tied" if own == other else "won" if own < other else "lost"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--deals", type=int, default=100, help="Each is played from both seats.")
    arguments = parser.parse_args()
    game = get_game(arguments.game)
    choose, params = starter(game)
    counts, began = {"won": 0, "tied": 0, "lost": 0}, time.process_time()
    for deal in range(arguments.deals):
        for seat in range(2):
            counts[result(game, choose, params, deal, seat)] += 1
        each = (time.process_time() - began) / sum(counts.values())
        print(f"{game.id} {params}: {counts}, {each:.2f} s of CPU a game", flush=True)


if __name__ == "__main__":
    main()
