"""How often `ladder compare` gives the wrong verdict or interval, by simulation.

python -m benchmarks.sprt_errors [--runs N] [--max-games N] [--elo E]... [--json]
"""

import json
import math
from statistics import NormalDist
from typing import Annotated, NamedTuple

import numpy as np
import typer
from numpy.typing import NDArray
from rich.console import Console
from rich.table import Table

from ladder.rating.sprt import Sprt, empty_counts

# The share of a seat's luck that comes with the deal, and the share of games that are tied.
DEAL_SHARE = 0.5
TIED_SHARE = 0.1
MAX_GAMES = 20_000
# The test's two hypotheses, the hardest case between them, and one on either side.
TRUE_ELOS = (-20, 0, 10, 20, 100)


class Row(NamedTuple):
    players: int
    true_elo: float
    # Shares of the runs: those called stronger, and those whose interval held the truth.
    passed: float
    covered: float
    mean_games: float


def simulated_sets(
    rng: np.random.Generator, sets: int, players: int, elo: float
) -> NDArray[np.int64]:
    """Each set's half-points, for a bot whose mean score against each rival is what `elo` says."""
    score = 1 / (1 + 10 ** (-elo / 400))
    edge = math.sqrt(2) * NormalDist().inv_cdf((score - TIED_SHARE / 2) / (1 - TIED_SHARE))
    # By set, game and seat. The new bot has seat n in game n.
    deal = rng.normal(0, math.sqrt(DEAL_SHARE), (sets, 1, players))
    play = rng.normal(0, math.sqrt(1 - DEAL_SHARE), (sets, players, players))
    merit = deal + play + edge * np.eye(players)
    beaten = (merit.diagonal(axis1=1, axis2=2)[..., None] > merit).sum(-1)
    tied = rng.random((sets, players)) < TIED_SHARE
    return np.where(tied, players - 1, 2 * beaten).sum(-1)


def simulate(
    test: Sprt, players: int, elo: float, runs: int, max_games: int = MAX_GAMES
) -> tuple[float, NDArray[np.int64]]:
    """The share of runs that pass, and the counts that each stopped at.

    They go side by side, with a test after every set, as in the command.
    """
    rng = np.random.default_rng([1, players])
    counts = np.array([empty_counts(players)] * runs)
    lower, upper = test.bounds
    running, passed = np.arange(runs), 0
    for _ in range(max_games // players):
        counts[running, simulated_sets(rng, len(running), players, elo)] += 1
        llr = test.llr(counts[running])
        passed += int((llr >= upper).sum())
        running = running[(lower < llr) & (llr < upper)]
        if not len(running):
            break
    return passed / runs, counts


def measure(test: Sprt, players: int, elo: float, runs: int, max_games: int = MAX_GAMES) -> Row:
    passed, counts = simulate(test, players, elo, runs, max_games)
    covered = float(test.in_interval(counts)(elo).mean())
    return Row(players, elo, passed, covered, float(counts.sum()) * players / runs)


def main(
    runs: int = 2000,
    as_json: Annotated[bool, typer.Option("--json")] = False,
    max_games: int = MAX_GAMES,
    elos: Annotated[list[float] | None, typer.Option("--elo", help="A true gain.")] = None,
) -> None:
    test = Sprt()
    rows = [
        measure(test, players, elo, runs, max_games)
        for players in range(2, 6)
        for elo in elos or TRUE_ELOS
    ]
    if as_json:
        print(json.dumps([row._asdict() for row in rows]))
        return
    table = Table("Seats", "True Elo", "Called stronger", "Interval holds truth", "Mean games")
    for players, elo, passed, covered, games in rows:
        table.add_row(str(players), f"{elo:+}", f"{passed:.1%}", f"{covered:.1%}", f"{games:.0f}")
    Console().print(table)


if __name__ == "__main__":
    typer.run(main)
