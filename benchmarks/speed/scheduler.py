"""What the scheduler spends on a match of one ladder of 2,000 bots, beside the first release.

A tick rates the matches that have ended, and forms and releases as many. Each release has a
database of its own in one PostgreSQL, whose CPU time is included.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmarks.speed.figures import Figure, Scale
from benchmarks.speed.releases import now_and_first
from benchmarks.speed.scripts import Ask, answering
from benchmarks.speed.timing import Cost

SCRIPT = Path(__file__).with_name("scheduler_ticks.py")
ROLES = ("the scheduler", "PostgreSQL")
# Tables that may wait: a ladder's default, and the most that each release forms in one tick.
USUAL, MOST_AT_FIRST, MOST_NOW = 4, 50, 200


def measure(scale: Scale) -> Iterator[Figure]:
    history, rounds = scale.pick((20_000, 5), quick=(2_000, 1))
    with now_and_first() as trees, ExitStack() as stack:
        scripts = [stack.enter_context(answering(SCRIPT, tree.environment)) for tree in trees]
        for ask in scripts:
            ask(str(history))
        now, first = _in_turns(scripts, [MOST_AT_FIRST] * 2, 2 * rounds, seconds=0.6)
        yield _rate(f"Matches, {MOST_AT_FIRST} to a tick", now, first, at_least=6)
        for role in ROLES:
            yield Figure(f"… CPU of {role}", now.cpu_ms(role), "ms", first.cpu_ms(role))
        costs = _in_turns(scripts, [MOST_NOW, MOST_AT_FIRST], rounds, seconds=0.6)
        yield _rate("Matches, in each release's fullest ticks", *costs)
        costs = _in_turns(scripts, [USUAL] * 2, rounds, seconds=0.2)
        yield _rate(f"Matches, {USUAL} to a tick", *costs)


def _rate(what: str, now: Cost, first: Cost, *, at_least: float | None = None) -> Figure:
    return Figure(what, now.per_cpu_second, "/s", first.per_cpu_second, at_least)


def _in_turns(scripts: list[Ask], sizes: list[int], rounds: int, seconds: float) -> list[Cost]:
    costs = [Cost() for _ in scripts]
    for ask, tables in zip(scripts, sizes, strict=True):
        # It rates as many as the tick before it formed.
        ask(f"{tables} 0")
    for _ in range(rounds):
        for ask, tables, cost in zip(scripts, sizes, costs, strict=True):
            rated, *used = ask(f"{tables} {seconds}").split()
            if not int(rated) or int(rated) % tables:
                # The scheduler logs a failure and carries on, which would pass for speed.
                raise RuntimeError(f"Ticks of {tables} tables rated {rated} matches.")
            cost.count += int(rated)
            for role, cpu_seconds in zip(ROLES, used, strict=True):
                cost.cpu_seconds[role] += float(cpu_seconds)
    return costs
