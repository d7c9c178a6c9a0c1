"""How well the ladder ranks bots whose true strengths are known: simulated, and on real engines."""

import itertools
import random
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from rich.console import Console
from rich.table import Table

from benchmarks import graded
from benchmarks.fields import Field, Simulated, draw_field
from benchmarks.seasons import Method, covered, misordered, season
from ladder.rating.fit import Finish, fit

SIZES = [2, 3, 4, 5]
Sizes = Annotated[list[int], typer.Option("--seats")]
Pairing = Callable[[list[float], int, random.Random], Iterator[Finish]]

BASELINE = Method(matchmade=False, plain_fit=True)
UNIFORM, LADDER, SETS = Method(matchmade=False), Method(), Method(shared_deals=True)
# The games per bot at which a season is fitted, and those at which it is judged.
FITTED_AT = (10, 14, 20, 30, 45, 65, 100)
YOUNG, OLD = 30, 200
COVERAGE: dict[str, tuple[Method, dict[str, Any]]] = {
    "The ladder's": (LADDER, {}),
    "Sets, luck stays with the seat": (SETS, {"lasting_luck": 0.5}),
    "Sets, luck stays with the bot": (SETS, {"lasting_luck": 0.5, "luck_of": "bot"}),
    "Uniform": (UNIFORM, {}),
    "Uniform, with ties": (UNIFORM, {"grain": 100}),
}
UNEVEN: dict[str, Any] = {"seat_edge": 100, "lasting_luck": 0.5}
ORDERING: dict[str, tuple[Method, int, dict[str, Any]]] = {
    "Spread 200": (LADDER, 200, {}),
    "Spread 500": (LADDER, 500, {}),
    "Spread 200, seats and deals matter, sets": (SETS, 200, UNEVEN),
}

app = typer.Typer(add_completion=False, help=__doc__)


def uniform(field: list[float], size: int, chance: random.Random) -> Iterator[Finish]:
    while True:
        table = tuple(chance.sample(range(len(field)), size))
        yield list(zip(table, *Simulated(field).play([table], chance), strict=True))


def covered_share(pairing: Pairing, size: int, games_each: int, fields: int) -> float:
    """How often an interval of the plain fit holds the truth, over fields of 20 bots."""
    chance = random.Random(f"coverage {size} {games_each}")
    hits = []
    for _ in range(fields):
        field = draw_field(20, 200, chance)
        finishes = itertools.islice(pairing(field, size, chance), games_each * 20 // size)
        hits += covered(fit(finishes), field)
    return statistics.fmean(hits)


def covered_shares(case: str, size: int, ages: tuple[int, ...], fields: int) -> list[float]:
    """The same of the ladder's fit, at each of these numbers of games per bot."""
    method, traits = COVERAGE[case]
    earlier = [games for games in FITTED_AT if method.matchmade and games < max(ages)]
    stops = sorted({*earlier, *ages})
    hits: dict[int, list[bool]] = {games: [] for games in stops}
    for number in range(fields):
        chance = random.Random(f"coverage {size} {number}")
        field = Simulated(draw_field(20, 200, chance), seat_edge=100, **traits)
        for games, estimates in zip(stops, season(field, size, method, stops, chance), strict=True):
            hits[games] += covered(estimates, field.strengths)
    return [statistics.fmean(hits[games]) for games in ages]


def errors(fields: list[Field], size: int, method: Method) -> np.ndarray:
    """The share of misordered pairs, by field and by the age of its season."""
    return np.array(
        [
            [
                misordered(estimates, field.strengths)
                for estimates in season(field, size, method, FITTED_AT, random.Random(number))
            ]
            for number, field in enumerate(fields)
        ]
    )


def share_of_games(ours: np.ndarray, baseline: np.ndarray) -> str:
    """The games that reach the baseline's last error, as a share of its own, ± a standard error."""

    def share(rows: np.ndarray) -> float:
        # From 20 games on, the error is close to a power of the games.
        games = np.log(FITTED_AT[2:])
        (slope, start), theirs = (
            np.polyfit(games, np.log(each[rows, 2:].mean(axis=0)), 1) for each in (ours, baseline)
        )
        return float(np.exp((np.polyval(theirs, games[-1]) - start) / slope - games[-1]))

    resampled = np.random.default_rng(0).integers(len(ours), size=(200, len(ours)))
    return f"{share(np.arange(len(ours))):.2f} ± {np.std(list(map(share, resampled))):.2f}"


@app.command()
def coverage(fields: int = 100, sizes: Sizes = SIZES, only: str = "") -> None:
    """How often the 95% intervals hold the true strength. --only takes a word of a row's name."""
    table = Table("Pairing", "Games per bot", *(f"{size} seats" for size in sizes))
    for case in (case for case in COVERAGE if only in case):
        by_size = [covered_shares(case, size, (YOUNG, OLD), fields) for size in sizes]
        for games, *shares in zip((YOUNG, OLD), *by_size, strict=True):
            table.add_row(case, str(games), *(f"{share:.1%}" for share in shares))
    Console().print(table)


@app.command()
def ordering(fields: int = 60, sizes: Sizes = SIZES) -> None:
    """The games needed to order simulated fields, beside uniform pairing with the plain fit."""
    table = Table("Field", *(f"{size} seats" for size in sizes))
    for case, (method, spread, traits) in ORDERING.items():
        chance = random.Random("ordering")
        drawn: list[Field] = [
            Simulated(draw_field(30, spread, chance), **traits) for _ in range(fields)
        ]
        shares = [
            share_of_games(errors(drawn, size, method), errors(drawn, size, BASELINE))
            for size in sizes
        ]
        table.add_row(case, *shares)
    Console().print(table)


@app.command()
def engine(game: str, keep: Path, seats: int = 2, deals: int = 30, seasons: int = 100) -> None:
    """The same on a real engine. Its games are played once, and kept in the folder KEEP."""
    field = graded.Graded(graded.pool(game, seats, deals, keep))
    typer.echo(f"Strengths: {np.round(field.strengths)}")
    typer.echo(f"Seats: {np.round(field.seat_advantages)}")
    typer.echo(f"Variance of a set, over that of separate games: {field.set_variance():.2f}")
    fields: list[Field] = [field] * seasons
    baseline = errors(fields, seats, BASELINE)
    typer.echo(f"Misordered by the baseline, at its end: {baseline[:, -1].mean():.1%}")
    for name, method in {"Single matches": LADDER, "Sets": SETS}.items():
        typer.echo(f"{name}: {share_of_games(errors(fields, seats, method), baseline)}")


if __name__ == "__main__":
    app()
