"""Real bots on one crowded core. Each bound follows from what the bot does, at any speed."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from engines.faults import Cause
from tests.workers.hosting.bots import END, PATIENCE, bot_that, decision, start_message, wait_until
from workers.hosting import build
from workers.seats import activity, process, stopwatch
from workers.seats.base import BotFault, Overloaded
from workers.seats.child import Child
from workers.seats.process import ProcessSeat

pytestmark = pytest.mark.skipif(not activity.system_tells(), reason="It needs Linux's /proc")

BURN = """\
import time
def burn(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until: pass
"""


@pytest.fixture
def one_core():
    """For this thread, and all that it starts."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [max(cores)])
    yield
    os.sched_setaffinity(0, cores)


@pytest.fixture
def crowd(one_core):
    with ExitStack() as loops:

        def start(count):
            for _ in range(count):
                spin = ["sh", "-c", "ulimit -t 20; while :; do :; done"]
                loop = loops.enter_context(subprocess.Popen(spin, start_new_session=True))
                loops.callback(loop.kill)

        yield start


@pytest.fixture
def python(one_core, tmp_path):
    return lambda source: Child([sys.executable, "-S", "-c", BURN + source], tmp_path, {})


@pytest.fixture
def seated(python):
    with ExitStack() as seats:

        def start(source, seconds=PATIENCE):
            seat = ProcessSeat(lambda limits: python(source))
            seats.callback(seat.close)
            seat.start(start_message(), seconds)
            return seat

        yield start


@pytest.fixture
def early_backstop(monkeypatch):
    """Call it once the bot has started, and any further wait is too long."""
    monkeypatch.setattr(stopwatch, "MAX_WAIT_RATIO", 0)
    monkeypatch.setattr(stopwatch, "PROBE_SECONDS", 0.4)
    return lambda seat: setattr(seat._watch, "_spare", -0.1)


def test_waiting_for_a_core_is_free(seated, crowd):
    seat = seated(bot_that("burn(0.12); answer()"))
    crowd(3)
    began = time.monotonic()
    charged = seat.decide(decision(), 0.2).seconds
    assert 0.11 < charged < 0.2 < time.monotonic() - began
    seat.end(END)
    assert seat.cpu_seconds == pytest.approx(0.12, abs=0.03)


def test_starting_leaving_and_building_may_wait_for_a_core_too(seated, python, crowd, monkeypatch):
    monkeypatch.setattr(process, "FAREWELL_SECONDS", 0.2)
    monkeypatch.setattr(build, "BUILD_SECONDS", 0.25)
    crowd(3)
    seat = seated(f"burn(0.07)\n{bot_that('pass')}burn(0.07); print('tidied')", seconds=0.3)
    seat.end(END)
    seat.close()
    assert "tidied" in seat.log()
    build.finish_build(python("burn(0.1)"))


def test_a_late_referee_costs_the_bot_nothing(seated, monkeypatch):
    seat = seated(bot_that("burn(0.02); answer()"))
    receive = seat._pipes.receive
    monkeypatch.setattr(seat._pipes, "receive", lambda wait: time.sleep(0.3) or receive(PATIENCE))
    assert seat.decide(decision(), 0.1).seconds < 0.1


def test_sleep_costs_even_after_a_bot_has_crowded_itself(seated):
    body = """
        for _ in range(10):
            if not os.fork(): burn(0.02); os._exit(0)
        for _ in range(10): os.wait()
        time.sleep(0.4); answer()
    """
    assert seated(bot_that(body)).decide(decision(), PATIENCE).seconds > 0.45


def test_children_that_leave_no_trace_are_paid_for(seated):
    body = """
        import signal
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        for _ in range(60):
            reading, writing = os.pipe()
            if not os.fork(): burn(0.005); os._exit(0)
            os.close(writing); os.read(reading, 1)
        answer()
    """
    assert seated(bot_that(body)).decide(decision(), PATIENCE).seconds > 0.25


def test_cpu_used_between_quick_answers_is_charged_once(seated, tmp_path):
    body = """
        answer()
        if message['id'] == 1: burn(0.2); open('done', 'w').close()
    """
    seat = seated(bot_that(body))
    first = seat.decide(decision(1), PATIENCE).seconds
    wait_until((tmp_path / "done").exists)
    second, third = (seat.decide(decision(n), PATIENCE).seconds for n in (2, 3))
    assert first + second > 0.19
    assert third < 0.1


def test_an_overloaded_machine_is_our_fault(seated, crowd, early_backstop):
    seat = seated(bot_that("burn(5)"))
    early_backstop(seat)
    crowd(12)
    with pytest.raises(Overloaded, match="of a core") as raised:
        seat.decide(decision(), PATIENCE)
    assert raised.value.excused


def test_a_bot_that_trips_the_backstop_by_itself_times_out(seated, early_backstop, monkeypatch):
    body = """
        for _ in range(20):
            if not os.fork(): os.setsid(); burn(1); os._exit(0)
    """
    seat = seated(bot_that(body))
    early_backstop(seat)
    # Other tests may hold the core too. Our thread by itself would get less than this.
    monkeypatch.setattr(stopwatch, "OVERLOADED_SHARE", 0.1)
    with pytest.raises(BotFault) as raised:
        seat.decide(decision(), 0.4)
    assert raised.value.fault.cause is Cause.TIMED_OUT


def test_the_wall_clock_serves_where_the_system_does_not_tell(seated, crowd, monkeypatch):
    for module in (activity, process):
        monkeypatch.setattr(module, "system_tells", lambda: False)
    seat = seated(bot_that("burn(0.05); answer()"))
    crowd(3)
    assert seat.decide(decision(), PATIENCE).seconds > 0.1
    seat.end(END)
    assert seat.cpu_seconds is None
