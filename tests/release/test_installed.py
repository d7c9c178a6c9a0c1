"""A copy installed outside the checkout, with only its declared dependencies.

CHECK_FROM=git installs from a git URL and not from a wheel, and CHECK_PYTHON picks the Python.
"""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from bs4 import BeautifulSoup

from tests.promises.capture import CLASS, fill_class
from tests.promises.releases import RELEASES
from tests.support import lecturer
from tests.support.browser import chromium
from tests.support.site import AS_RELEASED, new_site, wait_for

ROOT = Path(__file__).parents[2]
GAME = "manifest"
LANGUAGES = ["python", "javascript", "cpp", "java", "rust", "go", "typescript"]

pytestmark = pytest.mark.timeout(900)


def install(folder):
    if os.environ.get("CHECK_FROM") == "git":
        package = f"git+{ROOT.as_uri()}"
    else:
        subprocess.run([sys.executable, "-m", "build", "-o", folder, ROOT], check=True)
        (package,) = folder.glob("*.whl")
    python = os.environ.get("CHECK_PYTHON", sys.executable)
    subprocess.run([python, "-m", "venv", folder / "venv"], check=True)
    pip = [folder / "venv/bin/pip", "install", "-q", "--no-compile", "-c", ROOT / "constraints.txt"]
    subprocess.run([*pip, package], check=True)
    return folder / "venv/bin/ladder"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    with new_site(
        folder, LADDER_CONFIG=str(folder / "config"), PYTHONPATH="", **AS_RELEASED
    ) as site:
        site.command = [install(folder)]
        lecturer.run(site, f"ladder game new {lecturer.GAME}; pip install -q ./{lecturer.GAME}")
        shutil.rmtree(folder / lecturer.GAME)
        site.start("--demo")
        site.quieten()
        yield site


def succeed(site, *arguments):
    result = site.ladder(*arguments, cwd=site.folder)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def rated(site):
    rows = site.api().get(f"ladders/{GAME}/standings/").json()["results"]
    return {row["bot"]: row for row in rows if row["games"]}


def test_the_demo_plays_rated_matches_and_serves_the_styled_site_and_the_viewer(installed):
    wait_for(lambda: f"{GAME}-example" in rated(installed), "a rated match of the example bot")
    match = installed.api().get(f"matches/?ladder={GAME}&status=finished").json()["results"][0]
    with httpx.Client(base_url=installed.url, timeout=60) as web:
        pages = {"/": "theme.css", f"/matches/{match['id']}/": f'data-board="{GAME}"'}
        for address, expected in (pages | {f"/games/{GAME}/": "rulings"}).items():
            page = web.get(address).raise_for_status().text
            assert expected in page
            for file in re.findall(r'"(/static/[^"#]+)', page):
                web.get(file).raise_for_status()
        web.get(f"/static/games/{GAME}/board.js").raise_for_status()


def test_a_starter_in_each_language_goes_from_nothing_to_ranked(installed):
    token = installed.add_user("ada", organiser=True)["token"]
    api = installed.api(token)
    # Every core goes to the starters, which may then share tables.
    api.post("tournaments/demo-cup/cancel/")
    for ladder in api.get("ladders/").json()["results"]:
        api.patch(f"ladders/{ladder['slug']}/", json={"paused": True}).raise_for_status()
    succeed(installed, "login", installed.url, "--token", token)
    bots = [f"my-{language}" for language in LANGUAGES]
    for bot, language in zip(bots, LANGUAGES, strict=True):
        succeed(installed, "new", bot, "--game", GAME, "--language", language)
        succeed(installed, "submit", bot)
    assert "my-python" in succeed(installed, "play", GAME, "my-python", "greedy")
    api.patch(f"ladders/{GAME}/", json={"paused": False, "one_per_owner": False}).raise_for_status()
    wait_for(lambda: rated(installed).keys() >= set(bots), "the starters to be ranked")
    assert [rated(installed)[bot]["forfeits"] for bot in bots] == [0] * len(bots)
    assert "my-rust" in succeed(installed, "standings", GAME)


def test_a_class_goes_from_roster_to_marks(installed):
    member = installed.api(installed.add_user("grace")["token"])
    host = installed.first_login()
    # An archive as a release's author made it.
    fill_class(host, member, RELEASES[0] / "bot.zip")
    marks = csv.DictReader(host.get(f"{CLASS}marks.csv").content.decode("utf-8-sig").splitlines())
    assert {row["user"]: row["m1_played"] for row in marks} == {"zoe-roe": "0", "grace": "2"}


def test_a_game_installed_beside_it_conforms_and_a_bot_is_rated_and_watched_there(installed):
    assert "not checked" not in succeed(installed, "game", "check", lecturer.GAME)
    match = lecturer.get_a_bot_rated(installed)
    with chromium() as browser:
        address = f"{installed.url}/matches/{match['id']}/"
        lecturer.watch(browser, address, installed.folder / "site")


def test_an_author_needs_only_the_line_on_the_site(installed, tmp_path):
    page = httpx.get(f"{installed.url}/start/", params={"game": lecturer.GAME}, timeout=60)
    line = BeautifulSoup(page.text, "html.parser").find(id="install-line").text
    token = installed.add_user("newcomer")["token"]
    settings = {"LADDER_URL": installed.url, "LADDER_CONFIG": str(tmp_path), "PIP_COMPILE": "0"}
    settings["PIP_CONSTRAINT"] = str(ROOT / "constraints.txt")
    author = SimpleNamespace(
        folder=tmp_path,
        command=[Path(sys.executable)],
        environment=installed.environment | settings,
    )
    said = lecturer.run(
        author,
        f"""{line}
        pip freeze; ladder --version; ladder --help; ladder game list; ladder up 2>&1 || true
        ladder new newbot --game {lecturer.GAME}
        ladder play {lecturer.GAME} newbot greedy --sandbox --replay game.jsonl.gz
        ladder replay verify game.jsonl.gz
        ladder login --token {token}; ladder submit newbot --no-enter""",
    )
    assert not re.search(r"(?im)^(django|celery|scipy)==", said)
    for expected in ("+authors.", "this is the authors' package", "Manila", "passed validation"):
        assert expected in said
    for file in ("/manual/sdk/", "/manual/files/examples/node/package.json", "/start/bot.proto"):
        httpx.get(installed.url + file, timeout=60).raise_for_status()
