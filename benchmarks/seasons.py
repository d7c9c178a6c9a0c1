"""A ladder's season with no database: its own pairing, Elo and fit, on a field of known bots."""

import itertools
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmarks.fields import Field
from ladder.pairing.matchmaking import GAMES_TO_PAIR_BY_FIT, Candidate, Turns
from ladder.pairing.points import rotations
from ladder.rating.elo import START, rating_changes
from ladder.rating.fit import Estimate, Result, fit, fit_results

Estimates = dict[int, Estimate]


class Method(NamedTuple):
    matchmade: bool = True
    shared_deals: bool = False
    # The plain fit knows neither seats nor deals, and has a fixed prior.
    plain_fit: bool = False


def season(
    field: Field, size: int, method: Method, stops: Sequence[int], chance: random.Random
) -> Iterator[Estimates]:
    """The fit at each of these numbers of games per bot. Pairing sees no fit between them."""
    count = len(field.strengths)
    bots = [Candidate(bot, owner=bot, rating=START, room=10**9) for bot in range(count)]
    turns, deals, elo = Turns(bots, chance), itertools.count(), [START] * count
    results: list[Result] = []
    estimates: Estimates = {}
    for games in stops:
        while len(results) * size < games * count:
            chosen = turns.next_table(size) if method.matchmade else chance.sample(bots, size)
            table, deal = tuple(bot.bot for bot in chosen), next(deals)
            seatings = rotations(table) if method.shared_deals else [table]
            for seating, places in zip(seatings, field.play(seatings, chance), strict=True):
                results.append(Result(list(zip(seating, places, strict=True)), range(size), deal))
                if method.matchmade:
                    turns.seat([bots[bot] for bot in seating], len(results))
                    changes = rating_changes([elo[bot] for bot in seating], places)
                    for bot, change in zip(seating, changes, strict=True):
                        elo[bot] += change
                        bots[bot].rating = _to_pair_by(elo[bot], estimates.get(bot))
        if method.plain_fit:
            estimates = fit(result.finish for result in results)
        else:
            estimates = fit_results(results).estimates
        for bot in range(count):
            bots[bot].rating = _to_pair_by(elo[bot], estimates.get(bot))
        yield estimates


def _to_pair_by(elo: float, estimate: Estimate | None) -> float:
    known = estimate and estimate.group == 0 and estimate.matches >= GAMES_TO_PAIR_BY_FIT
    return estimate.rating if estimate and known else elo


def misordered(estimates: Estimates, strengths: list[float]) -> float:
    """The share of the pairs of bots that the fit has the wrong way round."""
    order = sorted(range(len(strengths)), key=strengths.__getitem__)
    fits = [estimates[bot].rating if bot in estimates else START for bot in order]
    wrong = [(weak > strong) + (weak >= strong) for weak, strong in itertools.combinations(fits, 2)]
    return sum(wrong) / 2 / len(wrong)


def covered(estimates: Estimates, strengths: list[float]) -> list[bool]:
    """For each bot of the main group, whether its interval holds the truth."""
    linked = {bot: each for bot, each in estimates.items() if each.group == 0}
    # Results tell only differences, so the truth is put on the fit's own origin.
    shift = START - sum(each.weight * strengths[bot] for bot, each in linked.items())
    return [each.low <= strengths[bot] + shift <= each.high for bot, each in linked.items()]
