"""Whether `ladder tune` finds the best values of a bot for which they are known.

python -m benchmarks.tuning [--runs N] [--flat]

The bot plays as `greedy` does, but slips into a random move more often the further its values
are from BEST. It runs in this process, and on the quick game of `ladder game new`.
"""

import sys
from pathlib import Path
from typing import Annotated

import typer

import ladder.cli
from engines.chance import Chance, seed_hash
from engines.messages import Decide, Params
from engines.registry import PACKAGES
from ladder.cli.local_play import Contender, parse_terms
from ladder.cli.tune_space import parse_space, require_optuna
from ladder.cli.tune_stages import Budget, Confirmation, Tuning
from workers.hosting.params import as_words
from workers.hosting.program import Program
from workers.seats.base import Answer, Seat
from workers.seats.house import HouseSeat

GAME = "high-bid"
DEFAULTS: Params = {"aim": 0.2, "depth": 2, "style": "calm"}
BEST: Params = {"aim": 0.7, "depth": 6, "style": "bold"}
RANGES = ["aim=0..1", "depth=1..9", "style=calm,bold,wild"]
# The command's defaults, at a table of two.
USUAL_BUDGET = Budget(trials=40, sets=30, confirming_sets=300)


def slip(params: Params) -> float:
    """The chance of a random move."""
    aim, depth = (abs(float(params[name]) - float(BEST[name])) for name in ("aim", "depth"))
    return min(1.0, aim + depth / 10 + 0.2 * (params["style"] != BEST["style"]))


class Slipping(HouseSeat):
    def __init__(self, chance: float, luck: str) -> None:
        super().__init__("greedy", luck)
        self._slip, self._dice = chance, Chance(luck, "slips")

    def decide(self, message: Decide, seconds: float) -> Answer:
        slips = self._dice.choice(range(1000)) < self._slip * 1000
        index = self._dice.choice(range(len(message.moves)))
        return Answer(index, 0) if slips else super().decide(message, seconds)


class Known(Contender):
    def seat(self, seed: str, game: str | None = None) -> Seat:
        return Slipping(slip(self.params), seed_hash(seed))


class Flat(Contender):
    """Its values change its luck and nothing else, so no winner is truly stronger."""

    def seat(self, seed: str, game: str | None = None) -> Seat:
        return Slipping(0.5, seed_hash(seed + self.name))


def tune(
    kind: type[Contender], seed: str, ranges: list[str], budget: Budget, defaults: Params = DEFAULTS
) -> tuple[Tuning, Params, Confirmation | None]:
    require_optuna()
    terms = parse_terms(GAME, None, 2, ["length=long"], "30", 512, seed)
    bot = kind("known", Program(Path(), (), None, defaults), Path("known"))
    tuning = Tuning(terms, bot, bot, 2, lambda jobs: (job() for job in jobs))
    return tuning, *tuning.run(parse_space(defaults, ranges), budget)


def main(
    runs: Annotated[int, typer.Option(min=1, max=1000, help="Each has its own seed.")] = 10,
    flat: Annotated[bool, typer.Option(help="Tune a bot whose values do not matter.")] = False,
) -> None:
    sys.path.append(str(Path(ladder.cli.__file__).with_name("game_template") / "src"))
    PACKAGES[GAME] = "ladder_high_bid"
    for seed in range(1, runs + 1):
        tuning, winner, found = tune(Flat if flat else Known, str(seed), RANGES, USUAL_BUDGET)
        line = f"{seed}: {as_words(winner)}"
        if flat:
            line += f"; the search's best scored {tuning.ranking[0].search_score:.0%}"
        else:
            line += f"; slips {slip(winner):.0%}"
        if found:
            elo, low, high, *_ = found.gain
            line += f"; {found.verdict}, {elo:+.0f} Elo ({low:+.0f} to {high:+.0f})"
        print(line, flush=True)


if __name__ == "__main__":
    typer.run(main)
