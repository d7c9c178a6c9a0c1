"""The fault drill: `python -m tests.drill --help`. `docs/reliability.md` explains it."""

import random
import time
from collections import Counter
from typing import Annotated

import typer

from tests.drill import summary
from tests.drill.cluster import Cluster
from tests.drill.contest import Contest
from tests.drill.faults import schedule
from tests.support.site import wait_for
from workers.hosting.sandbox import sandbox_problem

FAULTS_PER_TOURNAMENT = 12


def main(
    matches: Annotated[int, typer.Option(min=1, help="Ladder matches, at least.")] = 1000,
    faults: Annotated[int, typer.Option(min=1)] = 50,
    seed: Annotated[int, typer.Option(help="Decides the faults' order, victims and length.")] = 1,
):
    """Run a ladder and tournaments while parts of the service fail, and check the outcome."""
    if problem := sandbox_problem():
        raise SystemExit(problem)
    began, chance = time.monotonic(), random.Random(seed)
    planned = schedule(faults, chance)
    with summary.folder_kept_on_failure() as folder:
        with Cluster(folder) as cluster, Contest(cluster) as contest:
            for _ in range(2):
                cluster.add_worker("--cores=2", "--remote-slots=2")
            contest.open()
            for number, fault in enumerate(planned):
                contest.play_until(matches * (number + 1) // (faults + 1))
                _wait_for_play(contest)
                if number % FAULTS_PER_TOURNAMENT == 0:
                    contest.start_tournament()
                when = f"{time.monotonic() - began:5.0f} s, {contest.rated():5} rated"
                print(f"{when}: fault {number + 1} is {fault.__name__}", flush=True)
                fault(contest, chance)
            _wait_for_play(contest)
            contest.play_until(matches)
            audit = contest.finish()
        kinds = sorted(Counter(fault.__name__ for fault in planned).items())
        print(f"\nFaults         {faults} ({', '.join(f'{n} {name}' for name, n in kinds)})")
        print(f"Time           {time.monotonic() - began:.0f} s")
        if not summary.show(audit):
            raise SystemExit(1)


def _wait_for_play(contest):
    """The service must be back at work, if not yet whole, for the next fault to hit anything."""

    def finished():
        purposes = ("ladder", "tournament")
        return [contest.matches(status="finished", purpose=purpose) for purpose in purposes]

    before = finished()
    wait_for(lambda: finished() != before, "a match to finish", pause=0.5)


if __name__ == "__main__":
    typer.run(main)
