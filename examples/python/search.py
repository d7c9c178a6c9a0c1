"""The `search` house bot with room to grow. It plays every game; docs/search.md explains it.

    ladder compare manila search.py search    # is it stronger than the house's?
    ladder submit search.py --game manila     # hosted
    ladder connect search.py --game manila    # remote

Change one method at a time, and keep the change only if `ladder compare` says so.
"""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from engines import State
from engines.chance import Chance
from engines.records import Move
from engines.search import Search, seconds_to_spend
from ladder.sdk import Turn, run

# The house bot leaves most of its clock unused. You need not.
DEALS_FACTOR = 2


class MySearch(Search):
    def evaluate(self, state: State) -> list[float]:
        """Each seat's prospects, in points. Start here: the search seeks whatever this rewards.

        The state is an imagined one, so every hand in it may be read.
        """
        return self.game.evaluate(state)

    def policy(self, view: Any, moves: Sequence[Move], chance: Chance) -> Move:
        """The move to beat, and every seat's move in a playout. Nearly all the time goes here."""
        return super().policy(view, moves, chance)

    def shortlist(self, view: Any, moves: Sequence[Move]) -> Sequence[Move]:
        """The moves to try, best first. With none, the policy's move is played at once."""
        return self.game.shortlist(view, moves)


def choose(turn: Turn) -> Move:
    house = turn.game.search_effort
    effort = replace(house, deals=house.deals * DEALS_FACTOR)
    # Seeded by the decision, so that `ladder replay debug` meets the same deals again.
    chance = Chance(turn.start.seed_hash, f"seat {turn.seat}, decision {turn.id}")
    search = MySearch(turn.game, chance, effort)
    return search.choose(turn.view, turn.moves, seconds_to_spend(turn.time_left_ms))


if __name__ == "__main__":
    run(choose)
