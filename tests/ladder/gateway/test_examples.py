"""Each remote example plays a whole match over TLS, through the death of its gateway."""

import io
import os
import shutil
import signal
import subprocess
import sys

import pytest

from engines.verify import verify
from protos.generate import ROOT
from tests.support.gateways import wait_until_held
from tests.support.site import DEADLINE_SECONDS

PROTO = ROOT / "protos/tabletop/v1/bot.proto"


def require(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"{', '.join(missing)} is not installed.")


def python(folder):
    return [sys.executable, ROOT / "examples/python/remote.py"]


def node(folder):
    require("node", "npm")
    for name in ("bot.js", "package.json"):
        shutil.copy(ROOT / "examples/node" / name, folder)
    flags = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts", "--prefer-offline"]
    install = ["npm", "install", "--fetch-retries=0", *flags]
    installed = subprocess.run(install, cwd=folder, capture_output=True, text=True)
    if installed.returncode:
        pytest.skip(f"npm could not fetch the example's packages: {installed.stderr[-300:]}")
    return ["node", folder / "bot.js", PROTO]


def cpp(folder):
    require("make", "g++", "pkg-config", "protoc", "grpc_cpp_plugin")
    make = ["make", "-C", ROOT / "examples/cpp", f"BUILD={folder}", "CXXFLAGS=-O0"]
    subprocess.run(make, check=True)
    return [folder / "bot"]


@pytest.fixture
def tls(tmp_path):
    require("openssl")
    files = {"certificate": tmp_path / "certificate.pem", "key": tmp_path / "key.pem"}
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    outputs = ["-out", files["certificate"], "-keyout", files["key"]]
    subprocess.run([*request.split(), *names, *outputs], check=True, capture_output=True)
    return files


@pytest.mark.parametrize("build", [python, node, cpp])
def test_an_example_plays_reconnects_and_drains(rig, tls, tmp_path, build):
    command = build(tmp_path)
    gateway = rig.gateway(**tls)
    bot, key = rig.register("example")
    settings = {"LADDER_GATEWAY_ADDRESS": gateway.address, "LADDER_CA_FILE": str(gateway.ca_file)}

    def launch(key):
        environment = os.environ | settings | {"LADDER_BOT_KEY": key}
        process = subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True)
        rig.enter_context(process)
        rig.callback(process.kill)
        return process

    stranger = launch("wrong")
    assert "No remote bot has that key" in stranger.communicate(timeout=DEADLINE_SECONDS)[1]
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
    assert verify(io.BytesIO(result.replay)).outcome == result.outcome

    example.send_signal(signal.SIGINT)
    assert example.wait(DEADLINE_SECONDS) == 0
