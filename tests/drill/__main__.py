"""The fault drill: `python -m tests.drill --help`. `docs/reliability.md` explains it."""

import json
import random
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from tests.drill import summary
from tests.drill.cluster import Cluster, files_in
from tests.drill.contest import Contest
from tests.drill.faults import schedule
from tests.drill.small_disk import with_small_disk
from tests.support.site import wait_for
from workers.hosting.sandbox import sandbox_problem

FAULTS_PER_TOURNAMENT = 12
SPARE_BYTES, BYTES_PER_MATCH = 64 * 2**20, 20_000


def main(
    matches: Annotated[int, typer.Option(min=1, help="Ladder matches, at least.")] = 1000,
    faults: Annotated[int, typer.Option(min=1)] = 50,
    seed: Annotated[int, typer.Option(help="Decides the faults' order, victims and length.")] = 1,
    report: Annotated[Path | None, typer.Option(help="Write the outcome there, as JSON.")] = None,
    folder: Annotated[Path | None, typer.Option(hidden=True)] = None,
):
    """Run a ladder and tournaments while parts of the service fail, and check the outcome."""
    if problem := sandbox_problem():
        raise SystemExit(problem)
    if folder is None:
        _again_with_a_small_disk(matches)
        return
    began, chance = time.monotonic(), random.Random(seed)
    planned = schedule(faults, chance)
    with Cluster(folder) as cluster, Contest(cluster) as contest:
        contest.add_workers("--cores=2", "--remote-slots=2")
        contest.open()
        contest.add_thinker()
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
    kinds = dict(sorted(Counter(fault.__name__ for fault in planned).items()))
    if report:
        report.write_text(json.dumps(audit | {"faults": kinds}))
    print(f"\nFaults         {faults} ({', '.join(f'{n} {name}' for name, n in kinds.items())})")
    print(f"Time           {time.monotonic() - began:.0f} s")
    if not summary.show(audit):
        raise SystemExit(1)


def _again_with_a_small_disk(matches):
    with summary.folder_kept_on_failure() as folder:
        files_in(folder).mkdir(parents=True)
        disk = with_small_disk(files_in(folder), SPARE_BYTES + BYTES_PER_MATCH * matches)
        drill = [sys.executable, "-m", "tests.drill", *sys.argv[1:], f"--folder={folder}"]
        if code := subprocess.call([*disk, *drill]):
            raise SystemExit(code)


def _wait_for_play(contest):
    """The service must be back at work, if not yet whole, for the next fault to hit anything."""

    def finished():
        purposes = ("ladder", "tournament")
        return [contest.matches(status="finished", purpose=purpose) for purpose in purposes]

    before = finished()
    wait_for(lambda: finished() != before, "a match to finish", pause=0.5)


if __name__ == "__main__":
    typer.run(main)
