"""Times whole matches beside a bare transport, which takes its turns between their decisions."""

from collections.abc import Callable
from functools import partial
from itertools import count

from benchmarks.speed.timing import OURSELVES, Cost, Helpers, cpu_of
from engines import State
from workers.referee import Watch

# So that a turn lasts some tens of milliseconds at most, and a change of load falls on both sides.
DECISIONS_PER_TURN = 50


def beside_bare(
    play: Callable[[Watch], int],
    exchange: Callable[[], None],
    seconds: float,
    our_helpers: Helpers,
    bare_helpers: Helpers,
) -> tuple[Cost, Cost]:
    """The cost of `play`, repeated for about that long, and of an `exchange` for each decision.

    A helper's CPU time counts for its own side, even during the other's turn.
    """
    ours, bare, decisions = Cost(), Cost(), count(1)

    def turn() -> int:
        for _ in range(DECISIONS_PER_TURN):
            exchange()
        return DECISIONS_PER_TURN

    def watch(state: State) -> None:
        if next(decisions) % DECISIONS_PER_TURN == 0:
            bare.add(turn)

    before = {role: cpu_of(pids) for role, pids in bare_helpers.items()}
    ours.add(partial(play, watch), seconds, our_helpers)
    ours.seconds -= bare.seconds
    ours.cpu_seconds[OURSELVES] -= bare.cpu_seconds[OURSELVES]
    for role, pids in bare_helpers.items():
        bare.cpu_seconds[role] = cpu_of(pids) - before[role]
    return ours, bare
