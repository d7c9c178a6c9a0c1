"""The search starter against `greedy` at two seats: python -m benchmarks.starter_search GAME

Every language's plays the same moves, so this calls Python's, with no process and no clock.
"""

import argparse
import tomllib
from itertools import count
from typing import Any

from benchmarks.against_greedy import DEALS, NO_HURRY_MS, Player, Seating, Tally
from engines import Game, get_game
from engines.messages import Clock, Limits, Start
from ladder import starters
from ladder.sdk import Turn


def starter(game: Game) -> tuple[Seating, dict[str, Any]]:
    files = starters.files("bot", game.id, starters.STARTERS["python"], "search")
    module: dict[str, Any] = {"__name__": "starter", "print": lambda *_: None}
    exec(files["bot.py"], module)
    choose, params = module["choose"], tomllib.loads(files["bot.toml"].decode())["params"]

    def seated(deal: int, seat: int) -> Player:
        numbers = count(1)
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
        return lambda view, moves: moves[
            choose(Turn(view, list(moves), [], NO_HURRY_MS, game, start, next(numbers)))
        ]

    return seated, params


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--deals", type=int, default=DEALS, help="Each is played from both seats.")
    arguments = parser.parse_args()
    game, tally = get_game(arguments.game), Tally()
    seating, params = starter(game)
    for deal in range(arguments.deals):
        tally.play(game, seating, deal)
        print(f"{game.id} {params}: {tally}", flush=True)


if __name__ == "__main__":
    main()
