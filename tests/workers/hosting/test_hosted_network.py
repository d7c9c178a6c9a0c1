"""A worker that has onnxruntime offers it. Only the sandboxed bot imports it here."""

import shutil
from importlib import metadata

import pytest

from engines.messages import Clock
from tests.support.tiny import play
from tests.workers.hosting.bots import build
from workers.hosting.host import Host
from workers.hosting.sandbox import sandbox_problem
from workers.hosting.staging import installed_extras
from workers.seats.house import HouseSeat

BOT = """
import os
import numpy, onnxruntime
from ladder.sdk import run

network = onnxruntime.InferenceSession("model.onnx")

def choose(turn):
    network.run(None, {"X": numpy.ones((3, 2), "float32")})
    assert len(os.listdir("/proc/self/task")) == 1
    encoding = turn.game.encoding
    assert encoding.observe(turn.view).any()
    return encoding.move(turn.view, turn.moves, encoding.mask(turn.view, turn.moves).argmax())

run(choose)
"""


def test_a_hosted_bot_encodes_and_runs_a_network_on_one_thread(tmp_path):
    if problem := sandbox_problem():
        pytest.skip(problem)
    host = Host(tmp_path / "cache", sandboxed=True, packages=installed_extras())
    (folder := tmp_path / "bot").mkdir()
    (folder / "bot.py").write_text(BOT)
    model = metadata.distribution("onnxruntime").locate_file("onnxruntime/datasets/mul_1.onnx")
    shutil.copy(model, folder / "model.onnx")
    seats = [host.seat(build(host, folder)), HouseSeat("random", "luck")]
    clock = Clock(start_ms=60_000, bank_ms=120_000)
    result = play(seats, game="manifest", options={"round_cap": 2}, clock=clock)
    assert result.faults == [None, None], result.logs[0]
    assert result.decisions[0] > 2
