"""The two heavy sums of a large contest: a Swiss round, and the fit of the ratings."""

import random
import time
from collections.abc import Iterator
from itertools import islice

from benchmarks.pairing import play_swiss
from benchmarks.ratings import draw_field, uniform
from benchmarks.speed.figures import Figure, Scale
from ladder.rating.fit import Result, fit_results

SECONDS_AT_MOST = 10


def measure(scale: Scale) -> Iterator[Figure]:
    entrants = scale.pick(1000, quick=100)
    for size in scale.pick((2, 3, 4, 5), quick=(2,)):
        slowest, _ = play_swiss(entrants, size)
        what = f"Slowest Swiss round, {entrants:,} at tables of {size}"
        yield Figure(what, slowest, "s", at_most=SECONDS_AT_MOST)

    matches, bots = scale.pick((100_000, 2000), quick=(1000, 20))
    chance = random.Random("speed")
    finishes = islice(uniform(draw_field(bots, 300, chance), 4, chance), matches)
    results = [Result(finish, range(4), deal) for deal, finish in enumerate(finishes)]
    began = time.process_time()
    fit_results(results)
    what = f"Fit, {matches:,} four-seat matches of {bots:,} bots"
    yield Figure(what, time.process_time() - began, "s", at_most=SECONDS_AT_MOST)
