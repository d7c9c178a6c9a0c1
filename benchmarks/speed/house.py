"""What a game of the house bot `search` costs. `benchmarks.house_search` has all 200 games."""

from collections.abc import Iterator
from functools import partial

from benchmarks.against_greedy import Tally
from benchmarks.house_search import seated
from benchmarks.speed.figures import Figure, Scale
from engines import get_game

GAMES = ("manhattan-project", "manifest", "manila")
MOST_SECONDS = 4


def measure(scale: Scale) -> Iterator[Figure]:
    for game in map(get_game, GAMES):
        tally = Tally()
        for deal in range(scale.pick(10, quick=1)):
            tally.play(game, partial(seated, game), deal)
        what = f"`search` against `greedy`, {game.title}"
        yield Figure(what, tally.seconds_a_game, "s of CPU a game", at_most=MOST_SECONDS)
        # Too few games to hold to the 80% that all 200 must reach.
        yield Figure(f"… its score in {tally.results.total()} games", 100 * tally.score, "%")
