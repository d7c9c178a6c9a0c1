"""docs/sdk.md is complete, and its examples run."""

import inspect
import json
import re
from pathlib import Path
from unittest import mock

import pytest
from markdown_it import MarkdownIt
from typer.testing import CliRunner

import engines
import ladder.sdk
from engines.chance import Chance
from engines.search import Search
from ladder.cli.main import app
from tests.support.browser import greedy_replay

PAGE = (Path(__file__).parents[3] / "docs/sdk.md").read_text(encoding="utf-8")
EXAMPLES = [token.content for token in MarkdownIt().parse(PAGE) if token.info == "python"]
BOTS = [code for code in EXAMPLES if "run(choose)" in code or "sys.stdin" in code]


def section(title):
    return PAGE.split(f"\n## {title}\n")[1].split("\n## ")[0]


def named_in(text):
    return set(re.findall(r"`(\w+)[`(]", text))


def members(kind):
    assigned = re.findall(r"\bself\.(\w+)(?:: [^=\n]+)? = ", inspect.getsource(kind))
    names = {*vars(kind), *inspect.get_annotations(kind), *assigned}
    return {name for name in names if not name.startswith("_")}


def test_no_public_name_is_missing():
    assert {*engines.__all__, *ladder.sdk.__all__} - named_in(PAGE) == set()
    for kind in (ladder.sdk.Turn, ladder.sdk.Session, engines.Game, engines.State, Chance, Search):
        assert members(kind) - named_in(section(kind.__name__)) == set(), kind


@pytest.mark.parametrize("code", BOTS, ids=range(len(BOTS)))
def test_each_bot_plays_a_game(code, tmp_path):
    (bot := tmp_path / "bot.py").write_text(code)
    command = ["play", "manifest", str(bot), "random", "--option=round_cap=2", "--json"]
    command.append("--seed=s")
    played = CliRunner().invoke(app, command, catch_exceptions=False)
    assert '"faults":[null,null]' in json.dumps(json.loads(played.stdout), separators=",:")


def test_the_other_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.jsonl.gz").write_bytes(greedy_replay("manifest", 2, {"round_cap": 2}))
    # The example's address is nobody's, so it is not dialled.
    monkeypatch.setattr("ladder.sdk.client.Client.run", dial := mock.Mock())
    for code in EXAMPLES:
        if code not in BOTS:
            exec(code, {})
    dial.assert_called_once()
