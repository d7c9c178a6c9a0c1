"""The house bot `search` against `greedy`: python -m benchmarks.house_search GAME"""

import argparse
from functools import partial

from benchmarks.against_greedy import DEALS, Player, Tally
from engines import Game, get_game
from engines.chance import Chance
from engines.search import Search


def seated(game: Game, deal: int, seat: int) -> Player:
    return Search(game, Chance(str(deal), f"search in seat {seat}")).choose


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--rules", type=int, help="By default, the newest.")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--deals", type=int, default=DEALS, help="Each is played from every seat.")
    parser.add_argument("--first", type=int, default=0, help=f"To tune, start at {DEALS} or later.")
    arguments = parser.parse_args()
    game, tally = get_game(arguments.game, arguments.rules), Tally()
    for deal in range(arguments.first, arguments.first + arguments.deals):
        tally.play(game, partial(seated, game), deal, arguments.players)
        print(f"{game.id}, to deal {deal}: {tally}", flush=True)


if __name__ == "__main__":
    main()
