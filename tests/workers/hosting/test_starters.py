"""The starters, built with the toolchains of the workers' image wherever those are installed."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from engines import game_ids, get_game
from engines.match import Plan
from engines.messages import Clock, Limits
from engines.replay import SeatInfo
from ladder.cli.new import write_starter
from ladder.starters import STARTERS
from tests.workers.hosting.bots import (
    PATIENCE,
    build,
    decision,
    require_language,
    start_message,
    write_files,
)
from workers.hosting.languages import LANGUAGES, hosted_as
from workers.referee import play_match
from workers.seats.house import HouseSeat

DEPLOY = Path(__file__).parents[3] / "deploy"
PACKAGES = (DEPLOY / "worker-packages.txt").read_text().split()
# .ci/debian-node fills the first, since another vendor's package may own /usr/bin/node.
DEBIAN_PATH = ["/usr/local/lib/debian-nodejs/usr/bin", "/usr/bin"]


@pytest.fixture(autouse=True)
def debian_first(monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join([*DEBIAN_PATH, os.environ["PATH"]]))
    for name, language in LANGUAGES.items():
        # A language remembers the program that it first found.
        monkeypatch.setitem(LANGUAGES, name, type(language)())


def installed_version(package):
    if shutil.which("dpkg-query"):
        query = ["dpkg-query", "--show", "--showformat=${Version}", package]
        if version := subprocess.run(query, capture_output=True, text=True).stdout:
            return version
    pytest.skip(f"Debian's {package} is not installed")


@pytest.mark.parametrize(
    ("language", "listed", "holding_it"),
    [
        ("cpp", "g++", "g++-12"),
        ("java", "default-jdk-headless", "openjdk-17-jdk-headless"),
        ("rust", "rustc-web", "rustc-web"),
        ("go", "golang-go", "golang-1.19-go"),
    ],
)
def test_the_compiler_here_is_the_one_in_the_image(language, listed, holding_it):
    assert listed in PACKAGES
    assert installed_version(holding_it).startswith(LANGUAGES[language].version)


def test_the_node_here_is_the_one_in_the_image():
    assert "nodejs" in PACKAGES
    require_language("javascript")
    libraries = ["node", "--print", "process.report.getReport().sharedObjects.join()"]
    # Debian 12's alone is linked to this. In CI, a skip is a failure.
    if "libnode.so.108" not in subprocess.check_output(libraries, text=True):
        pytest.skip("This Node is not Debian 12's: see .ci/debian-node")


def test_the_image_installs_that_list_on_debian_12_and_nothing_else():
    dockerfile = (DEPLOY / "Dockerfile").read_text()
    assert re.search(r"^FROM \S+-bookworm ", dockerfile, re.MULTILINE)
    installs = re.findall(r"apt-get install (?:-\S+ )*(.*) \\", dockerfile)
    assert installs == ["$(cat /tmp/worker-packages.txt)"]


def test_cargo_builds_a_bot_with_a_crate_of_its_own(host, tmp_path):
    assert "cargo-web" in PACKAGES
    installed_version("cargo-web")
    folder = tmp_path / "bot"
    write_starter(folder, "starter", game_ids()[0], STARTERS["rust"])
    package = '[package]\nname = "{}"\nversion = "1.0.0"\nedition = "2024"\n'.format
    files = {
        "Cargo.toml": package("bot") + '[dependencies]\njson = {path = "vendor/json"}',
        "src/main.rs": (folder / "main.rs").read_text().replace("mod json;", "use ::json;"),
        "src/game.rs": (folder / "game.rs").read_text(),
        "src/protocol.rs": (folder / "protocol.rs").read_text(),
        "vendor/json/Cargo.toml": package("json"),
        "vendor/json/src/lib.rs": (folder / "json.rs").read_text(),
    }
    seat = host.seat(build(host, write_files(tmp_path / "crate", files)))
    try:
        seat.start(start_message(), PATIENCE)
        assert seat.decide(decision(2), PATIENCE).move_index in range(3)
    finally:
        seat.close()


@pytest.mark.parametrize("language", STARTERS)
def test_a_starter_is_built_in_the_sandbox_and_plays_every_game(host, tmp_path, language):
    """With the types of the first, so that the others are all fields and moves that it lacks."""
    require_language(hosted_as(language).id)
    write_starter(tmp_path / "bot", "starter", game_ids()[0], STARTERS[language])
    program = build(host, tmp_path / "bot")
    for game in game_ids():
        rivals = [HouseSeat("greedy", "luck") for _ in range(get_game(game).player_counts[0] - 1)]
        seats = [host.seat(program), *rivals]
        plan = Plan(
            match="starter",
            game=game,
            options={},
            seed="starter",
            clock=Clock(start_ms=60_000, bank_ms=120_000),
            limits=Limits(),
            seats=[SeatInfo(f"bot{seat}", None, "local") for seat in range(len(seats))],
        )
        result = play_match(plan, seats)
        assert result.faults == [None] * len(seats)
        assert result.decisions[0] > 10
        # It read the view and the moves well enough to tell of them.
        assert re.search(r"Turn \d+: [1-9]\d* moves, such as \w+", result.logs[0])
