"""Follows docs/adding-a-game.md, with the page's own commands and code, outside the checkout.

tests/release/test_installed.py does the like beside a wheel, and without `pip install -e`.
"""

import re
import shutil
import subprocess
import sysconfig
import venv

import pytest

from tests.support import lecturer
from tests.support.browser import chromium
from tests.support.lecturer import GAME, ROOT, run
from tests.support.site import new_site
from workers.hosting.sandbox import sandbox_problem


def own_environment(folder):
    """It sees all that the tests do, and keeps to itself what is installed in it."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "tests.pth").write_text(f"{ROOT}\n{sysconfig.get_path('purelib')}\n")
    for tool in ("ladder", "pip", "pytest"):
        (folder / "bin" / tool).write_text(f'#!/bin/sh\nexec {folder}/bin/python -m {tool} "$@"\n')
        (folder / "bin" / tool).chmod(0o755)
    return [folder / "bin" / "ladder"]


@pytest.fixture
def site(tmp_path, empty_database):
    """Not yet started. It is older than the game, and its own ladders are paused."""
    if problem := sandbox_problem():
        pytest.skip(problem)
    (tmp_path / "data").mkdir(mode=0o700)
    shutil.copy(empty_database, tmp_path / "data")
    with new_site(tmp_path, LADDER_CONFIG=str(tmp_path / "config"), PYTHONPATH="") as waiting:
        waiting.command = own_environment(tmp_path / "venv")
        yield waiting


def test_a_new_game_gets_a_ladder_where_an_uploaded_bot_is_rated_and_watched(site, tmp_path):
    (commands,) = lecturer.documented("sh")
    assert "last-prize" in run(site, commands)
    assert "3 passed" in run(site, f"cd {GAME}; pytest")
    lecturer.correct_the_rules(tmp_path / GAME / "src" / "ladder_lost_cities")
    assert "version 2" in run(site, f"ladder game check {GAME}; ladder replay verify game.jsonl.gz")

    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    (packages / "lost.dist-info").mkdir()
    (packages / "lost.dist-info/METADATA").write_text("Name: lost\n")
    (packages / "lost.dist-info/entry_points.txt").write_text("[tabletop_ladder.games]\nx = gone")
    site.start()
    # The web server and both workers.
    assert site.output().count("The game 'x' of lost is broken") == 3

    match, api = lecturer.get_a_bot_rated(site), site.api()
    assert "How it plays" in api.get(f"{site.url}/games/{GAME}/").text
    replay = tmp_path / "match.jsonl.gz"
    replay.write_bytes(api.get(match["replay"]).content)
    show = [*site.command, "replay", "show", replay, "--no-browser"]
    with chromium() as browser:
        lecturer.watch(browser, f"{site.url}/matches/{match['id']}/", tmp_path / "site")
        with subprocess.Popen(show, env=site.environment, stdout=subprocess.PIPE) as viewer:
            try:
                address = re.search(r"http\S+", viewer.stdout.readline().decode())[0]
                lecturer.watch(browser, address, tmp_path / "standalone")
            finally:
                viewer.terminate()
