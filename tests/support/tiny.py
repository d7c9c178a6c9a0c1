"""Quick matches of the tiny game, with scripted seats, for tests of whatever handles matches."""

import gzip
import io
import json
import subprocess
import sys
import textwrap
from pathlib import Path
from unittest import mock

import pytest

from engines.messages import Clock, Limits
from engines.registry import PACKAGES
from engines.replay import SeatInfo
from workers.referee import Plan, play_match
from workers.seats.base import Answer, Seat

ROOT = Path(__file__).parents[2]
# The template of `ladder game new`, as it stands.
GAME, PACKAGE = "high-bid", "ladder_high_bid"
# Makes the game known to another process.
PRELUDE = f"""\
import sys
sys.path[:0] = {[str(ROOT), str(ROOT / "ladder/cli/game_template/src")]!r}
from engines.registry import PACKAGES
PACKAGES[{GAME!r}] = {PACKAGE!r}
"""


@pytest.fixture
def tiny_game():
    with mock.patch.dict(PACKAGES, {GAME: PACKAGE}):
        yield


class Scripted(Seat):
    """Gives or raises the listed answers, then takes the first move. Keeps what it was sent."""

    def __init__(self, *answers, at_start=None, remote=False):
        self.answers, self.at_start, self.remote = list(answers), at_start, remote
        self.messages, self.allowed, self.closed = [], [], 0

    def start(self, message, seconds):
        self.messages.append(message)
        if self.at_start:
            raise self.at_start

    def decide(self, message, seconds):
        self.messages.append(message)
        self.allowed.append(seconds)
        answer = self.answers.pop(0) if self.answers else (0, 0.0)
        if isinstance(answer, Exception):
            raise answer
        return Answer(*answer)

    def end(self, message):
        self.messages.append(message)

    def close(self):
        self.closed += 1


def play(seats, *, game=GAME, seed="deal", clock=None, options=None, watch=None):
    infos = [SeatInfo(f"bot-{number}", None, "local") for number in range(len(seats))]
    plan = Plan("match-1", game, options or {}, seed, clock or Clock(), Limits(), infos)
    return play_match(plan, seats, watch)


def lines_of(replay):
    return [json.loads(line) for line in gzip.decompress(replay).splitlines()]


def file_of(lines):
    return io.BytesIO("".join(json.dumps(line) + "\n" for line in lines).encode())


def write_bot(folder, body, name="mine.py"):
    """A Python bot whose `choose(turn)` has the given body."""
    body = textwrap.indent(textwrap.dedent(body), "    ")
    path = folder / name
    path.write_text(
        f"{PRELUDE}from ladder.sdk import run\ndef choose(turn):\n{body}\nrun(choose)\n"
    )
    return path


def ladder_command(folder):
    """The `ladder` command, with the tiny game known to it and to the processes that it spawns."""
    script = folder / "ladder_with_tiny_game.py"
    main = "if __name__ == '__main__':\n    from ladder.cli.main import main\n    main()\n"
    script.write_text(PRELUDE + main)
    return [sys.executable, str(script)]


@pytest.fixture
def tiny_cli(tiny_game, capsys, monkeypatch, tmp_path):
    """Runs `ladder` in this process, in a scratch folder."""
    from ladder.cli.main import main

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["ladder", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return subprocess.CompletedProcess(arguments, stop.value.code, *capsys.readouterr())

    return run
