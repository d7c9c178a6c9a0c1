"""A bot that starts as a fork of a template must not be able to tell."""

import json
import os
import signal
import sys
from pathlib import Path

import psutil
import pytest

from benchmarks.speed import plain_bot
from ladder.cli import local_play as local
from tests.support.site import has_ended, wait_for
from workers.referee import play_match
from workers.seats import templates

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has templates")

PLAY = "run(lambda turn: turn.moves[0])\n"
LOOKS_AROUND = """
import json, os, signal, sys
print(json.dumps({
    "argv": sys.argv, "orig_argv": sys.orig_argv, "path": sys.path, "flags": str(sys.flags),
    "folder": os.getcwd(), "environment": dict(os.environ), "globals": sorted(globals()),
    "file": __file__, "name": __name__, "callers": str(sys._getframe().f_back),
    "descriptors": sorted(os.listdir("/proc/self/fd")), "leads": os.getsid(0) == os.getpid(),
    "streams": [str(sys.stdin), str(sys.stdout), sys.stdout.write_through],
    "ctrl_c": str(signal.getsignal(signal.SIGINT)), "customised": getattr(sys, "customised", 0),
}), file=sys.stderr)
"""
# A function and its globals hold each other, so only a collection frees them.
LEFT_OPEN = "def unused(): pass\nnotes = open('notes', 'w')\nnotes.write('learnt')\n"
ITS_PARENT = "import os; print(os.getppid(), flush=True)\n"


@pytest.fixture(autouse=True)
def no_template_is_left():
    yield
    templates.end_templates()


def write(folder, source):
    (folder / "bot.py").write_text(f"from ladder.sdk import run\n{source}")
    return local.load_contender(str(folder / "bot.py"))


def play(bot, *, forked=True, memory=512):
    terms = local.parse_terms("manila", None, 2, None, "30", memory, "seed")
    seated = [bot, local.load_contender("random")]
    if forked:
        return terms.play(seated, "deal")
    return play_match(terms.plan(seated, "deal"), [each.seat("deal") for each in seated])


def parent_in(result):
    return int(result.logs[0].split()[0])


def test_a_fork_finds_what_any_process_would(tmp_path, monkeypatch):
    (theirs := tmp_path / "theirs").mkdir()
    (theirs / "sitecustomize.py").write_text("import sys; sys.customised = 1")
    path = filter(None, [str(theirs), os.environ.get("PYTHONPATH")])
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(path))
    # Spelt so that it is still taken for a plain script.
    bot = write(tmp_path, LOOKS_AROUND.replace("sys.path", "vars(sys)['path']") + ITS_PARENT + PLAY)
    forked, plain = (play(bot, forked=each) for each in (True, False))
    (seen, parent), (usual, usual_parent) = (
        sorted(each.logs[0].splitlines(), reverse=True) for each in (forked, plain)
    )
    assert json.loads(seen) == json.loads(usual)
    assert json.loads(seen)["customised"]
    assert int(parent) != int(usual_parent) == os.getpid()
    assert abs(forked.usage[0].peak_memory_mb - plain.usage[0].peak_memory_mb) <= 3


def test_nothing_is_carried_over_and_a_template_is_retired(tmp_path, monkeypatch):
    monkeypatch.setattr(templates, "FORKS_PER_TEMPLATE", 2)
    marks = "import engines, random\nprint(hasattr(engines, 'mark'), random.random())\n"
    bot = write(tmp_path, f"{ITS_PARENT}{marks}engines.mark = 1\n{PLAY}")
    parents, marked, dice = zip(*(play(bot).logs[0].split() for _ in range(3)), strict=True)
    assert parents[0] == parents[1] != parents[2]
    assert not psutil.pid_exists(int(parents[0]))
    assert set(marked) == {"False"}
    assert len(set(dice)) == 3


@pytest.mark.parametrize(
    "source",
    [
        "run(lambda turn: 1 / 0)",
        "def broken(:",
        "raise SystemExit(7)",
        "pass",
        "import os; run(lambda turn: os.kill(os.getpid(), 9))",
    ],
)
def test_a_crash_reads_the_same(tmp_path, source):
    bot = write(tmp_path, source)
    forked, plain = play(bot), play(bot, forked=False)
    assert forked.faults[0]
    assert (forked.faults, forked.logs) == (plain.faults, plain.logs)


def test_a_fork_is_held_to_the_memory_limit(tmp_path):
    bot = write(tmp_path, "import time\nheld = b'1' * (99 << 20)\ntime.sleep(9)\n" + PLAY)
    assert "more than 50 MB" in play(bot._replace(capped=True), memory=50).faults[0].detail


def test_a_script_that_has_gone_reads_the_same(tmp_path):
    bot = write(tmp_path, PLAY)
    (tmp_path / "bot.py").unlink()
    assert "exited with code 2" in play(bot).faults[0].detail


@pytest.mark.parametrize(
    "source",
    [
        LEFT_OPEN,
        f"{LEFT_OPEN}import gc; gc.freeze()\ndel unused\n",
        "import atexit, pathlib; atexit.register(pathlib.Path('notes').write_text, 'learnt')\n",
        "from ctypes import CDLL, c_void_p\nlibc = CDLL(None)\nlibc.fopen.restype = c_void_p\n"
        "libc.fputs(b'learnt', c_void_p(libc.fopen(b'notes', b'w')))\n",
    ],
    ids=["open", "frozen", "atexit", "native"],
)
def test_what_is_left_for_the_exit_is_written(tmp_path, source):
    play(write(tmp_path, source + PLAY))
    assert (tmp_path / "notes").read_text() == "learnt"


def test_a_fork_with_nothing_left_to_do_is_not_taken_apart(tmp_path):
    spy = "import os; os._exit = lambda code, real=os._exit: (os.write(2, b'left'), real(code))\n"
    held_back = "import sys; sys.stderr.reconfigure(write_through=False); print('so', end=' ')\n"
    assert play(write(tmp_path, f"import heapq\n{spy}{PLAY}{held_back}")).logs[0] == "so left"


def test_a_module_beside_the_bot_still_comes_first(tmp_path):
    (tmp_path / "selectors.py").write_text("WHOSE = 'mine'")
    bot = write(tmp_path, f"import selectors\nprint(selectors.WHOSE)\n{PLAY}")
    assert [play(bot).logs[0] for _ in range(2)] == ["mine\n"] * 2


def test_a_template_that_dies_costs_no_game(tmp_path):
    bot = write(tmp_path, ITS_PARENT + PLAY)
    template = psutil.Process(parent_in(play(bot)))
    assert template.ppid() == os.getpid()
    template.send_signal(signal.SIGKILL)
    wait_for(lambda: has_ended(template), "the template to end")
    assert play(bot).faults == [None, None]


def test_a_script_without_the_sdk_is_a_fork_with_its_own_luck_and_no_sdk(tmp_path):
    tells = "import random, sys; print(random.random(), 'ladder' in sys.modules)\n"
    (tmp_path / "bot.py").write_text(ITS_PARENT + tells + Path(plain_bot.__file__).read_text())
    results = [play(local.load_contender(str(tmp_path / "bot.py"))) for _ in range(2)]
    parents, dice, has_sdk = zip(*(each.logs[0].split() for each in results), strict=True)
    assert [each.faults for each in results] == [[None, None]] * 2
    assert parents[0] == parents[1] != str(os.getpid())
    assert dice[0] != dice[1]
    assert set(has_sdk) == {"False"}
