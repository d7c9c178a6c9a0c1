"""Keeps `ladder up` playing, and checks that its memory stays flat: python -m tests.drill.soak"""

import os
import time
from collections import Counter
from contextlib import suppress
from statistics import median
from typing import Annotated

import psutil
import typer

from tests.drill import summary
from tests.drill.contest import Contest
from tests.drill.one_machine import OneMachine
from tests.drill.processes import is_ours

# Memory is compared between the medians of two sixths of the run: the third and the last.
SAMPLES, EARLY, LATE = 120, slice(40, 60), slice(100, 120)
MOST_GROWTH = 0.05
MB = 1024 * 1024


def main(
    minutes: Annotated[float, typer.Option(min=1)] = 30,
    matches_per_hour: Annotated[int, typer.Option(min=1)] = 3600,
):
    """Hosted and remote bots play a ladder and tournaments, while the API is read."""
    with summary.folder_kept_on_failure() as folder:
        with OneMachine(folder, folder / "data") as site, Contest(site) as contest:
            contest.open(matches_per_hour=matches_per_hour)
            first_processes, samples = _processes(site), []
            for number in range(SAMPLES):
                if number % (SAMPLES // 6) == 0:
                    contest.start_tournament()
                contest.rated()
                contest.matches()
                time.sleep(minutes * 60 / SAMPLES)
                samples.append(_megabytes_by_role(site))
            # A process that starts afresh would hide what it had leaked.
            ended = [f"Process {each.pid} ended." for each in first_processes - _processes(site)]
            grown = list(_compare(samples))
            audit = contest.finish()
        audit["problems"]["Memory stays flat"] = grown
        audit["problems"]["No process was restarted"] = ended
        if not summary.show(audit):
            raise SystemExit(1)


def _processes(site):
    return set(filter(is_ours, site.family()))


def _megabytes_by_role(site):
    """Resident memory: a proportional share would move with what else the machine runs."""
    used = Counter()
    for process in _processes(site):
        with suppress(psutil.NoSuchProcess):
            used[_role(process)] += process.memory_info().rss / MB
    return used


def _role(process):
    command = process.cmdline()
    if "up" in command:
        return "supervisor" if process.ppid() == os.getpid() else process.name()
    if "serve" not in command:
        return "broker"
    queue = [part.removeprefix("--queue=") for part in command if part.startswith("--queue=")]
    return " ".join([*queue, command[command.index("serve") + 1]])


def _compare(samples):
    print(f"{'Resident MB':16}{'early':>8}{'late':>8}")
    for role in sorted(samples[-1]):
        early, late = (median(each[role] for each in samples[part]) for part in (EARLY, LATE))
        print(f"{role:16}{early:8.1f}{late:8.1f}", flush=True)
        if late > early * (1 + MOST_GROWTH):
            yield f"The {role} grew from {early:.1f} MB to {late:.1f} MB."


if __name__ == "__main__":
    typer.run(main)
