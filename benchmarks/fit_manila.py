"""Fits the tables of Manila's `corrections.py`: python -m benchmarks.fit_manila

`greedy` plays itself at two seats. At the start of each turn, the lead by its estimate is off
from the final lead by some points, and least squares shares those out among what the seats have.
"""

import argparse
from collections.abc import Iterator

import numpy as np

from engines.chance import Chance
from engines.manila import GAME
from engines.manila.corrections import counts, stage
from engines.manila.names import TileName
from engines.manila.position import Position
from engines.manila.prospects import prospects

LASTING_TILES = [name for name, tile in GAME.components.tiles.items() if tile.timing != "instant"]
# Draws the figures for what is seldom seen towards 0.
RIDGE = 1000
# A tile's figure that is smaller than this is mostly luck.
LEAST_FOR_A_TILE = 2.5
# Greedy seldom sees its sandbags through. A search can, so they must keep some of their worth.
MOST_DOUBT = 0.6


def features(position: Position, seat: int) -> list[float]:
    """Each count early and late, each tile, and what being further from the end is worth."""
    (early, late), tiles = stage(position, seat), position.seats[seat].tiles
    counted = [
        count * share for count in counts(position, seat).values() for share in (early, late)
    ]
    return [*counted, *[early * (tile in tiles) for tile in LASTING_TILES], early]


def samples(seed: str) -> Iterator[list[float]]:
    """For each turn of one game, seat 0 less seat 1: the features, and the estimate's error."""
    state, chance = GAME.start(2, seed), Chance(seed, "bots")
    assert isinstance(state, Position)
    turn, seen = state.players, []
    while state.to_act is not None:
        if state.turn > turn:
            turn = state.turn
            lead = prospects(state, 0) - prospects(state, 1)
            seen.append((np.subtract(features(state, 0), features(state, 1)), lead))
        state.apply(GAME.greedy(state.view(state.to_act), state.legal_moves(), chance))
    first, second = state.outcome().scores
    return ([*differences, first - second - lead] for differences, lead in seen)


def fit(games: int) -> tuple[dict[str, tuple[float, float]], dict[TileName, float]]:
    table = np.array([row for game in range(games) for row in samples(f"fit {game}")])
    had, errors = table[:, :-1], table[:, -1]
    solved = np.linalg.solve(had.T @ had + RIDGE * np.eye(had.shape[1]), had.T @ errors)
    figures = iter(solved.round(1).tolist())
    opening = GAME.start(2, "names")
    assert isinstance(opening, Position)
    counted = {name: (next(figures), next(figures)) for name in counts(opening, 0)}
    early, late = counted["points hoped from typhoons"]
    counted["points hoped from typhoons"] = max(early, -MOST_DOUBT), max(late, -MOST_DOUBT)
    tiles = {tile: next(figures) for tile in LASTING_TILES}
    return counted, {tile: each for tile, each in tiles.items() if abs(each) >= LEAST_FOR_A_TILE}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1500)
    counted, tiles = fit(parser.parse_args().games)
    print(f"COUNTED = {counted}\nTILES = {tiles}")


if __name__ == "__main__":
    main()
