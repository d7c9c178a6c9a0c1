"""Timing on a machine that is doing other things too."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

import psutil

# Does some work, and says how many things it did.
Job = Callable[[], int]
# The ids of processes that do part of a job and outlive it, by their role.
Helpers = Mapping[str, Iterable[int]]

OURSELVES, CHILDREN = "this process", "its children"


class Cost:
    def __init__(self) -> None:
        self.count = 0
        self.seconds = 0.0
        self.cpu_seconds: dict[str, float] = defaultdict(float)

    @property
    def per_cpu_second(self) -> float:
        return 1000 / self.cpu_ms()

    @property
    def per_second(self) -> float:
        return self.count / self.seconds

    def cpu_ms(self, *roles: str) -> float:
        """For each thing done: that of these roles, or else of all."""
        return 1000 * sum(self.cpu_seconds[role] for role in roles or self.cpu_seconds) / self.count

    def add(self, job: Job, seconds: float = 0, helpers: Helpers | None = None) -> None:
        """Repeat the job for about that long, and at least once."""
        before = _cpu_by_role(helpers or {})
        began = time.perf_counter()
        self.count += job()
        while time.perf_counter() - began < seconds:
            self.count += job()
        self.seconds += time.perf_counter() - began
        for role, used in _cpu_by_role(helpers or {}).items():
            self.cpu_seconds[role] += used - before[role]


def in_turns(
    jobs: Sequence[Job], rounds: int, seconds: float, helpers: Helpers | None = None
) -> list[Cost]:
    """Each job's cost. They take short turns, so that a change of load falls on all alike."""
    costs = [Cost() for _ in jobs]
    for _ in range(rounds):
        for cost, job in zip(costs, jobs, strict=True):
            cost.add(job, seconds, helpers)
    return costs


def cpu_of(pids: Iterable[int]) -> float:
    """With that of the children that they have waited for."""
    return sum(sum(psutil.Process(pid).cpu_times()[:4]) for pid in pids)


def _cpu_by_role(helpers: Helpers) -> dict[str, float]:
    times = os.times()
    return {role: cpu_of(pids) for role, pids in helpers.items()} | {
        OURSELVES: time.process_time(),
        CHILDREN: times.children_user + times.children_system,
    }
