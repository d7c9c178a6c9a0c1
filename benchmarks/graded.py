"""A field of bots of graded strength on a real engine: `greedy`, with a share of random moves."""

import itertools
import json
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.fields import Places, Table
from engines import Game, get_game
from engines.chance import Chance
from ladder.pairing.points import match_points, rotations
from ladder.rating.fit import Result, fit_results

# For each bot, how many of a thousand moves it makes at random.
BLUNDERS = tuple(range(0, 300, 25))

# By the bots in seat order, the places by seat on each deal. Rotations have the same deals.
Pool = dict[Table, list[Places]]


def play(game: Game, table: Table, deal: str) -> Places:
    # As on a ladder, the bots' own luck is not part of the deal.
    state, chance = game.start(len(table), deal), Chance(deal, f"bots {table}")
    while (seat := state.to_act) is not None:
        moves = state.legal_moves()
        if chance.below(1000) < BLUNDERS[table[seat]]:
            state.apply(chance.choice(moves))
        else:
            state.apply(game.greedy(state.view(seat), moves, chance))
    return list(state.outcome().places)


def pool(game_id: str, size: int, deals: int, folder: Path) -> Pool:
    """Every seating's results on so many deals. The folder keeps them, and gets what it lacks."""
    game, path = get_game(game_id), folder / f"{game_id}-{size}.json"
    kept = json.loads(path.read_text()) if path.exists() else []
    results: Pool = {tuple(table): places for table, places in kept}
    for table in itertools.permutations(range(len(BLUNDERS)), size):
        played = results.setdefault(table, [])
        for number in range(len(played), deals):
            played.append(play(game, table, f"{min(rotations(table))} {number}"))
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(list(results.items())))
    return {table: played[:deals] for table, played in results.items()}


class Graded:
    """Its games are drawn from a pool, and its true strengths are the fit of the whole pool."""

    def __init__(self, played: Pool) -> None:
        self._pool = played
        games = [(table, places) for table, deals in played.items() for places in deals]
        estimates, self.seat_advantages = fit_results(
            Result(list(zip(table, places, strict=True)), range(len(table)), number)
            for number, (table, places) in enumerate(games)
        )
        self.strengths = [estimates[bot].rating for bot in sorted(estimates)]

    def play(self, seatings: Sequence[Table], chance: random.Random) -> list[Places]:
        deal = chance.randrange(len(self._pool[seatings[0]]))
        return [self._pool[table][deal] for table in seatings]

    def set_variance(self) -> float:
        """Of a bot's points over a set, as a share of what it would be on separate deals."""
        together = apart = 0.0
        for table in self._pool:
            points = np.array([self._points(table[0], seating) for seating in rotations(table)])
            together += points.sum(axis=0).var()
            apart += points.var(axis=1).sum()
        return together / apart

    def _points(self, bot: int, table: Table) -> list[float]:
        games = (dict(zip(table, places, strict=True)) for places in self._pool[table])
        return [float(match_points(places)[bot]) for places in games]
