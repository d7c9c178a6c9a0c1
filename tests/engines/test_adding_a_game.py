"""Follows docs/adding-a-game.md, with the page's own commands and code, in a copy of engines/."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.support.site import new_site, wait_for

ROOT = Path(__file__).parents[2]
GAME = "high-bid"


def blocks(language):
    page = (ROOT / "docs" / "adding-a-game.md").read_text(encoding="utf-8")
    return [token.content for token in MarkdownIt().parse(page) if token.info == language]


def run(commands, site):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["sh", "-ec", commands],
        env=site.environment | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def register_alone(line):
    """In place of the other games, whose ladders would only take time."""
    registry = Path("engines/registry.py")
    text, count = re.subn(r'(    "[\w-]+": "engines\.\w+",\n)+', line, registry.read_text())
    assert count == 1
    registry.write_text(text)


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Not yet started. It takes `engines` from the copy, and the service from the real checkout."""
    checkout = tmp_path / "checkout"
    for folder in ("engines", "tests/engines", "tests/tiny_game"):
        shutil.copytree(ROOT / folder, checkout / folder)
    monkeypatch.chdir(checkout)
    with new_site(tmp_path, PYTHONPATH=f"{checkout}{os.pathsep}{ROOT}") as waiting:
        yield waiting


def test_the_recipe_gives_a_game_that_conforms_and_is_rated_on_a_ladder(site, tmp_path):
    copy, play, conform = blocks("sh")
    registry_line, support = blocks("python")
    run(copy, site)
    register_alone(registry_line)
    assert "last-prize" in run(play, site)
    Path("tests/engines/high_bid").mkdir()
    Path("tests/engines/high_bid/support.py").write_text(support)
    assert " passed" in run(conform, site)

    site.start("--trust-bots")
    api = site.api()
    assert [game["id"] for game in api.get("games/").json()["results"]] == [GAME]
    standings = f"ladders/{GAME}/standings/"
    wait_for(
        lambda: any(row["elo"] != 1500 for row in api.get(standings).json()["results"]), "a rating"
    )
    match = api.get(f"matches/?ladder={GAME}&status=finished").json()["results"][0]
    assert [seat["fault"] for seat in match["seats"]] == [None] * 3
    replay = tmp_path / "match.jsonl.gz"
    replay.write_bytes(api.get(match["replay"]).content)
    verified = site.ladder("replay", "verify", replay)
    assert verified.returncode == 0, verified.stderr
    for page in ("", f"games/{GAME}/", f"ladders/{GAME}/", f"matches/{match['id']}/"):
        assert "High Bid" in api.get(f"{site.url}/{page}").raise_for_status().text
