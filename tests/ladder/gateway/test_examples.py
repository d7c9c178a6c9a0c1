"""Each remote example plays a whole match over TLS, through the death of its gateway.

It thinks over its first move for longer than that gateway waits for the answer to a ping.
"""

import io
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from engines.verify import verify
from protos.generate import ROOT
from tests.support.gateways import wait_until_held
from tests.support.network import private_certificate, refusing_proxy
from tests.support.site import DEADLINE_SECONDS

PROTO = ROOT / "protos/tabletop/v1/bot.proto"
BUILT = shutil.ignore_patterns("build", "node_modules")
PINGS = {
    "grpc.keepalive_time_ms": 500,
    "grpc.keepalive_timeout_ms": 2000,
    "grpc.http2.ping_timeout_ms": 2000,
}
THINK_MS = 3000
# The C++ library answers pings this often while nobody reads. It shrinks as the timeout does.
BACKGROUND_POLL = {"GRPC_CLIENT_CHANNEL_BACKUP_POLL_INTERVAL_MS": "500"}


def require(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"{', '.join(missing)} is not installed.")


def copy_thinking(example, folder, thought):
    """A copy whose `choose` begins with that line."""
    shutil.copytree((ROOT / "examples" / example).parent, folder, dirs_exist_ok=True, ignore=BUILT)
    source = folder / Path(example).name
    text, found = re.subn(
        r"^\w+ choose\(.*\n", rf"\g<0>{thought}\n", source.read_text(), flags=re.M
    )
    assert found == 1
    source.write_text(text)
    return source


def python(folder):
    thought = f"    if turn.id == 1: import time; time.sleep({THINK_MS / 1000})"
    return [sys.executable, copy_thinking("python/remote.py", folder, thought)]


def node(folder):
    require("node", "npm")
    block = f"Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, {THINK_MS})"
    source = copy_thinking("node/bot.js", folder, f"if (view.turn < 5) global.once ??= {block};")
    flags = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts", "--prefer-offline"]
    install = ["npm", "install", "--fetch-retries=0", *flags]
    installed = subprocess.run(install, cwd=folder, capture_output=True, text=True)
    if installed.returncode:
        pytest.skip(f"npm could not fetch the example's packages: {installed.stderr[-300:]}")
    return ["node", source, PROTO]


def cpp(folder):
    require("make", "g++", "pkg-config", "protoc", "grpc_cpp_plugin")
    thought = f"if (decide.id() == 1) std::this_thread::sleep_for({THINK_MS}ms);"
    copy_thinking("cpp/bot.cpp", folder, thought)
    subprocess.run(["make", "-C", folder, f"PROTO={PROTO}", "CXXFLAGS=-O0"], check=True)
    return [folder / "build/bot"]


@pytest.mark.parametrize("build", [python, node, cpp])
def test_an_example_thinks_long_plays_reconnects_and_drains(rig, tmp_path, build):
    command = build(tmp_path)
    gateway = rig.gateway(**private_certificate(tmp_path), options=PINGS)
    proxy = rig.enter_context(refusing_proxy())
    bot, key = rig.register("example")
    settings = {"LADDER_GATEWAY_ADDRESS": gateway.address, "LADDER_CA_FILE": str(gateway.ca_file)}
    settings |= proxy.settings | BACKGROUND_POLL

    def launch(key):
        environment = os.environ | settings | {"LADDER_BOT_KEY": key}
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        process = subprocess.Popen(command, env=environment, **output)
        rig.enter_context(process)
        rig.callback(process.kill)
        return process

    stranger = launch("wrong")
    assert "No remote bot has that key" in stranger.communicate(timeout=DEADLINE_SECONDS)[0]
    assert stranger.returncode == 1

    example = launch(key)
    wait_until_held(bot, gateway)
    restarts = []

    def restart_once(state):
        if state.turn >= 10 and not restarts:
            restarts.append(gateway.kill())
            gateway.start()

    result = rig.play(bot, watch=restart_once, ca_file=gateway.ca_file)
    assert restarts
    assert result.faults == [None, None]
    assert result.time_ms[0] > THINK_MS / 2
    assert verify(io.BytesIO(result.replay)).outcome == result.outcome

    example.send_signal(signal.SIGINT)
    said = example.communicate(timeout=DEADLINE_SECONDS)[0]
    assert (example.returncode, said.count("is connected")) == (0, 2), said
    assert proxy.heard == []
