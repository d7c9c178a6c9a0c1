"""examples/python/search.py plays as it stands, locally and in the sandbox."""

import json
import shutil

from engines.messages import Clock
from protos.generate import ROOT
from tests.support.tiny import play
from tests.workers.hosting.bots import build
from workers.seats.house import HouseSeat

EXAMPLE = ROOT / "examples/python/search.py"
GAME = "manhattan-project"


def test_it_plays_locally(tiny_cli):
    terms = ["--option", "round_cap=2", "--clock", "120", "--seed", "s", "--json"]
    done = tiny_cli("play", GAME, EXAMPLE, "greedy", *terms)
    (game,) = json.loads(done.stdout)["games"]
    assert game["faults"] == [None, None]
    assert game["decisions"][0] > 2


def test_it_plays_in_the_sandbox(host, tmp_path):
    (tmp_path / "bot").mkdir()
    shutil.copy(EXAMPLE, tmp_path / "bot")
    seats = [host.seat(build(host, tmp_path / "bot")), HouseSeat("greedy", "luck")]
    clock = Clock(start_ms=60_000, bank_ms=120_000)
    result = play(seats, game=GAME, options={"round_cap": 2}, clock=clock)
    assert result.faults == [None, None]
    assert result.decisions[0] > 2
