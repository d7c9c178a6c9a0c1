"""Times a program's turns as its CPU time plus the time that it is seen asleep.

Waiting for a core, in a throttled container or for a late referee is neither, and so is free.
Crowding itself gains a program nothing, since the crowd's CPU time is its own.
"""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter, thread_time

from workers.seats.activity import Family
from workers.seats.base import Overloaded

# A turn this short goes by the wall clock, since a look would cost as much as the turn.
QUICK_SECONDS = 0.001
# Looks come often at first, so that a short sleep is seen too.
MIN_LOOK_SECONDS, MAX_LOOK_SECONDS = 0.002, 0.025

# The backstop: over all its turns, a program may wait this many times what it is charged...
MAX_WAIT_RATIO = 9
# ...and this much more, once and for each turn.
SPARE_SECONDS, SPARE_SECONDS_PER_TURN = 30.0, 0.1
# The machine is overloaded if a busy thread gets less of a core than this, for this long.
OVERLOADED_SHARE, PROBE_SECONDS = 0.25, 1.0


class Stopwatch:
    """Where the system does not tell what a program does, it is the wall clock."""

    def __init__(self, pid: int) -> None:
        self._family = Family(pid)
        # Over all turns, and between them.
        self.cpu_seconds = 0.0
        self._read_at = perf_counter()
        # What quick turns have been charged since the last look.
        self._prepaid = 0.0
        self._spare = SPARE_SECONDS
        self._forgiving = True
        self.start()

    def start(self, *, chore: bool = False) -> None:
        """Begin a turn. A `chore`, such as starting up, gets extra cores free, and fewer looks."""
        self._began = self._looked_at = perf_counter()
        self._look_in = self._least_gap = MAX_LOOK_SECONDS if chore else MIN_LOOK_SECONDS
        self._chore = chore
        self._asleep = False
        self._turn_cpu = self._turn_sleep = 0.0
        # How long we have worked for it since the last look.
        self._worked = 0.0
        self._spare += SPARE_SECONDS_PER_TURN

    def pause_for(self, allowed: float) -> float:
        """How long to wait for the program before asking again, or 0 once its time is up.

        Raises Overloaded if the machine is too busy for the turn to end in reasonable time.
        """
        since = perf_counter() - self._looked_at
        if since >= self._look_in or self._charge() + since >= allowed:
            self.look()
            since = 0.0
            if self._forgiving and self._spare < 0:
                self._backstop()
        left = allowed - self._charge()
        return max(min(self._look_in, left) - since, QUICK_SECONDS) if left > 0 else 0.0

    @contextmanager
    def working_for_it(self, allowed: float) -> Iterator[Callable[[], bool]]:
        """Charge this thread's CPU time to the program, in place of its wait for the work.

        The function that is given says, cheaply, whether any of the turn is left.
        """
        began = sure_until = perf_counter()
        cpu_before = thread_time()

        def has_time() -> bool:
            nonlocal sure_until
            if (now := perf_counter()) < sure_until:
                return True
            sure_until = now + allowed - self._charge() - (thread_time() - cpu_before)
            return now < sure_until

        try:
            yield has_time
        finally:
            cpu = thread_time() - cpu_before
            self.cpu_seconds += cpu
            self._turn_cpu += cpu
            self._spare += (1 + MAX_WAIT_RATIO) * cpu
            self._worked += perf_counter() - began
            # If the last look found it asleep, it was waiting for us.
            self._asleep = False

    def stop(self) -> float:
        """End the turn, and say what it costs. That includes CPU time used since the last one."""
        now = perf_counter()
        wall = now - self._began
        if wall < QUICK_SECONDS and now - self._read_at < MAX_LOOK_SECONDS:
            self._prepaid += wall - self._worked
            return wall
        self.look()
        return self._charge()

    @property
    def was_busy(self) -> bool:
        """Whether the program has spent most of this turn computing."""
        return self._turn_cpu > self._turn_sleep

    def look(self) -> None:
        activity, now = self._family.read(), perf_counter()
        passed = now - self._looked_at - self._worked
        cpu = max(0.0, activity.cpu_seconds - self._prepaid)
        if not (activity.complete and self._forgiving):
            sleep = max(0.0, passed - cpu)
        elif not self._asleep:
            sleep = 0.0
        else:
            # If it has woken since, a look that came late must not lengthen its sleep.
            sleep = min(passed, self._look_in) if activity.cpu_seconds else passed
        self.cpu_seconds += activity.cpu_seconds
        self._turn_cpu += cpu
        self._turn_sleep += sleep
        self._spare += (1 + MAX_WAIT_RATIO) * (cpu + sleep) - passed - self._worked
        self._asleep, self._prepaid, self._worked = not activity.runnable, 0.0, 0.0
        self._looked_at = self._read_at = now
        # At random, so that a program cannot be awake for just the looks.
        gap = min(max((now - self._began) / 4, self._least_gap), MAX_LOOK_SECONDS)
        self._look_in = gap * random.uniform(0.5, 1.5)

    def _charge(self) -> float:
        wall = self._looked_at - self._began
        most = wall if self._chore else max(wall, self._turn_cpu)
        return min(self._turn_cpu + self._turn_sleep, most)

    def _backstop(self) -> None:
        """A program can contrive to wait, so the load has to hold up a thread of ours as well."""
        began, ours, theirs = perf_counter(), thread_time(), 0.0
        last = began
        while last - began < PROBE_SECONDS:
            activity, now = self._family.read(), perf_counter()
            self.cpu_seconds += activity.cpu_seconds
            self._turn_cpu += activity.cpu_seconds
            theirs += max(activity.cpu_seconds, 0.0 if activity.complete else now - last)
            last = now
        self._looked_at = last
        self._forgiving = False
        share = (thread_time() - ours + theirs) / (last - began)
        if share < OVERLOADED_SHARE:
            raise Overloaded(f"The machine is overloaded: a program gets {share:.0%} of a core.")
