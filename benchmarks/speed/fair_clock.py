"""What a sandboxed bot is charged beside six busy loops on two cores, and without them.

The two take turns, so whatever else the machine is doing weighs on both.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from subprocess import Popen
from tempfile import TemporaryDirectory

import msgspec

from benchmarks.speed.figures import Figure, Scale
from benchmarks.speed.modes import PAIR, Mode
from engines import get_game
from engines.messages import Clock, Decide, Start
from workers.hosting.archive import repack
from workers.hosting.host import Host
from workers.hosting.program import Program
from workers.referee import Result, play_match
from workers.seats.base import Answer, Seat
from workers.seats.house import HouseSeat

CORES, LOOPS = 2, 6
# The share of its clock that each bot needs.
NEED = 0.6
# What a bot does for each decision, how many seconds that takes, and the rounds of its match.
BOTS = {
    "150 ms of CPU": ("burn(0.15)", 0.15, 2),
    "15 ms of CPU": ("burn(0.015)", 0.015, 15),
    "15 ms of CPU in a new thread": ("in_thread(burn, 0.015)", 0.015, 15),
    "15 ms of CPU and 15 ms asleep": ("burn(0.015); time.sleep(0.015)", 0.03, 10),
}
# It ends by itself if we are killed.
SPIN = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass"
SOURCE = """\
import json, sys, threading, time
def burn(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until: pass
def in_thread(job, *arguments):
    thread = threading.Thread(target=job, args=arguments)
    thread.start(); thread.join()
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print('{"type":"ready"}', flush=True)
    elif message["type"] == "decide":
        THINK
        print(json.dumps({"type": "move", "id": message["id"], "index": 0}), flush=True)
"""


def measure(scale: Scale) -> Iterator[Figure]:
    # All that we start inherits it.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    forfeits = 0
    with TemporaryDirectory() as scratch:
        host = Host(Path(scratch, "cache"), sandboxed=True)
        for name, (think, seconds, rounds) in BOTS.items():
            program = _build(host, Path(scratch), think)
            quiet, busy = [], []
            for _ in range(scale.pick(2, quick=1)):
                quiet.append(_play(host, program, seconds, rounds))
                with _busy_loops():
                    busy.append(_play(host, program, seconds, rounds))
            forfeits += sum(any(result.faults) for result in quiet + busy)
            (charged, wall), (quiet_charged, quiet_wall) = _means(busy), _means(quiet)
            yield Figure(f"Charged for {name}", charged, "ms", quiet_charged, within=0.15)
            yield Figure("  by the wall clock", wall, "ms", quiet_wall)
    yield Figure("Forfeits", forfeits, "matches", at_most=0)


def _build(host: Host, scratch: Path, think: str) -> Program:
    source, upload = scratch / "bot.py", scratch / "bot.zip"
    source.write_text(SOURCE.replace("THINK", think))

    def fetch(target: Path) -> None:
        shutil.copy(upload, target)

    return host.build(repack(source, upload).sha256, fetch)


def _play(host: Host, program: Program, seconds: float, rounds: int) -> Result:
    plan = Mode(get_game("manhattan-project"), {"round_cap": rounds}).plan("seed", PAIR)
    decisions = play_match(plan, [FirstMove(), HouseSeat("random", "luck")]).decisions[0]
    clock = Clock(bank_ms=round(1000 * decisions * seconds / NEED), increment_ms=0)
    plan = msgspec.structs.replace(plan, clock=clock)
    return play_match(plan, [host.seat(program), HouseSeat("random", "luck")])


class FirstMove(Seat):
    """Plays as the bots do, to count their decisions beforehand."""

    def start(self, message: Start, seconds: float) -> None:
        pass

    def decide(self, message: Decide, seconds: float) -> Answer:
        return Answer(0, 0.0)


def _means(results: list[Result]) -> tuple[float, float]:
    """A decision's milliseconds: as charged, and by the wall clock."""
    decisions = sum(result.decisions[0] for result in results)
    charged = sum(result.time_ms[0] for result in results)
    return charged / decisions, sum(result.usage[0].wall_ms for result in results) / decisions


@contextmanager
def _busy_loops() -> Iterator[None]:
    with ExitStack() as loops:
        for _ in range(LOOPS):
            # Linux may share the cores by session, and then six in one would weigh as one.
            loop = loops.enter_context(Popen([sys.executable, "-c", SPIN], start_new_session=True))
            loops.callback(loop.kill)
        yield
