"""Simulations of the ladder's methods on bots whose true strengths are known."""

import itertools
import math
import random
import statistics
from collections.abc import Callable, Iterator

import typer
from rich.console import Console
from rich.table import Table

from ladder.pairing.matchmaking import Candidate, next_table, seat
from ladder.rating.elo import START, rating_changes
from ladder.rating.fit import ELO_PER_LOGIT, Finish, fit

SIZES = (2, 3, 4, 5)
Pairing = Callable[[list[float], int, random.Random], Iterator[Finish]]

app = typer.Typer(add_completion=False, help=__doc__)


def draw_field(bots: int, spread: float, chance: random.Random) -> list[float]:
    return [chance.gauss(START, spread) for _ in range(bots)]


def play(table: list[int], field: list[float], chance: random.Random, grain: float = 0) -> Finish:
    """Strength plus Gumbel luck gives every pair exactly its Elo odds. A grain makes ties."""
    scores = [field[bot] - ELO_PER_LOGIT * math.log(chance.expovariate(1)) for bot in table]
    if grain:
        offset = chance.uniform(0, grain)
        scores = [(score + offset) // grain for score in scores]
    places = [1 + sum(int(other > score) for other in scores) for score in scores]
    return list(zip(table, places, strict=True))


def uniform(field: list[float], size: int, chance: random.Random) -> Iterator[Finish]:
    while True:
        yield play(chance.sample(range(len(field)), size), field, chance)


def uniform_with_ties(field: list[float], size: int, chance: random.Random) -> Iterator[Finish]:
    while True:
        yield play(chance.sample(range(len(field)), size), field, chance, grain=100)


def matchmade(field: list[float], size: int, chance: random.Random) -> Iterator[Finish]:
    """The ladder itself: tables chosen by live Elo, which follows each result."""
    bots = [Candidate(bot, owner=bot, rating=START, room=10**9) for bot in range(len(field))]
    for number in itertools.count(1):
        table = next_table(bots, size, chance)
        seat(table, number)
        finish = play([bot.bot for bot in table], field, chance)
        changes = rating_changes([bot.rating for bot in table], [place for _, place in finish])
        for bot, change in zip(table, changes, strict=True):
            bot.rating += change
        yield finish


def covered_share(pairing: Pairing, size: int, games_each: int, fields: int) -> float:
    """How often an interval holds the truth, over fields of 20 bots."""
    chance = random.Random(f"coverage {size} {games_each}")
    hits = []
    for _ in range(fields):
        field = draw_field(20, 200, chance)
        estimates = fit(itertools.islice(pairing(field, size, chance), games_each * 20 // size))
        # Results tell only differences, so the truth is put on the fit's own origin.
        shift = START - sum(e.weight * field[bot] for bot, e in estimates.items() if e.group == 0)
        hits += [e.low <= field[bot] + shift <= e.high for bot, e in estimates.items()]
    return statistics.fmean(hits)


def games_to_order(pairing: Pairing, size: int, spread: float, seed: int) -> int:
    """Games per bot until the fit has 95% of the pairs in a field of 30 the right way round."""
    chance = random.Random(f"order {seed}")
    field = draw_field(30, spread, chance)
    pairs = list(itertools.combinations(sorted(range(30), key=field.__getitem__), 2))
    results = pairing(field, size, chance)
    finishes = list(itertools.islice(results, 60 // size))
    while True:
        finishes += itertools.islice(results, len(finishes) // 8)
        rating = {bot: estimate.rating for bot, estimate in fit(finishes).items()}
        right = sum(rating.get(weak, START) < rating.get(strong, START) for weak, strong in pairs)
        if right >= 0.95 * len(pairs):
            return round(len(finishes) * size / 30)


@app.command()
def coverage(fields: int = 100) -> None:
    """How often the 95% intervals hold the true strength."""
    table = Table("Pairing", "Games per bot", *(f"{size} seats" for size in SIZES))
    for pairing, games in itertools.product((uniform, uniform_with_ties, matchmade), (30, 200)):
        shares = [covered_share(pairing, size, games, fields) for size in SIZES]
        table.add_row(pairing.__name__, str(games), *(f"{share:.1%}" for share in shares))
    Console().print(table)


@app.command()
def ordering(fields: int = 30) -> None:
    """The median games per bot needed to order a field, by matchmaking and by uniform pairing."""
    table = Table("Spread (Elo)", "Pairing", *(f"{size} seats" for size in SIZES))
    for spread, pairing in itertools.product((200, 500), (matchmade, uniform)):
        medians = [
            statistics.median(games_to_order(pairing, size, spread, seed) for seed in range(fields))
            for size in SIZES
        ]
        table.add_row(str(spread), pairing.__name__, *(f"{median:.0f}" for median in medians))
    Console().print(table)


if __name__ == "__main__":
    app()
