import gzip
import json

import numpy as np
import pytest
from typer.testing import CliRunner

from engines import get_game
from engines.verify import verify
from ladder.cli.errors import Refusal
from ladder.cli.replay import app
from ladder.sdk import exports, read_replay
from ladder.sdk.training import reward
from tests.support.browser import greedy_replay

REPLAYS = [greedy_replay("manifest", players, {"round_cap": 2}) for players in (2, 3)]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """As a browser and a Mac leave them: one unzipped, with strays beside them."""
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "my replays").mkdir()
    (folder / "a.jsonl.gz").write_bytes(REPLAYS[0])
    (folder / "b (1).jsonl").write_bytes(gzip.decompress(REPLAYS[1]))
    (folder / "._a.jsonl.gz").write_bytes(b"\0\5")
    (folder / "notes.txt").write_text("mine")
    return folder


def export(*arguments):
    return CliRunner().invoke(app, ["export", *map(str, arguments)], catch_exceptions=False).stdout


def test_both_formats_hold_each_decision_with_its_outcome(folder):
    files = [folder / "a.jsonl.gz", folder / "b (1).jsonl"]
    report = json.loads(export(folder, files[0], "--to", "all.npz", "--json"))
    export(*files, "--to", "all.jsonl.gz", "--encoded")
    with gzip.open("all.jsonl.gz") as lines:
        rows = list(map(json.loads, lines))
    arrays, encoding = dict(np.load("all.npz")), get_game("manifest").encoding
    outcomes = [verify(file).outcome for file in files]
    examples = [(n, *example) for n, file in enumerate(files) for example in read_replay(file)]
    assert report["decisions"] == len(rows) == len(arrays["actions"]) == len(examples) > 20
    assert (arrays["game"], arrays["encoding_version"]) == ("manifest", encoding.version)
    for at, (row, (number, view, moves, chosen)) in enumerate(zip(rows, examples, strict=True)):
        outcome = outcomes[number]
        assert (moves[row["index"]], row["view"]["seat"]) == (chosen, view.seat)
        assert row["observation"] == arrays["observations"][at].tolist()
        assert (arrays["observations"][at] == encoding.observe(view)).all()
        assert sorted(row["action_ids"]) == arrays["masks"][at].nonzero()[0].tolist()
        assert row["action_ids"][row["index"]] == arrays["actions"][at]
        assert row["reward"] == arrays["rewards"][at] == reward(outcome, view.seat)
        assert row["outcome"]["places"][view.seat] == arrays["places"][at]
        assert (arrays["scores"][at], arrays["replays"][at]) == (outcome.scores[view.seat], number)


def test_one_bots_decisions_as_plain_lines(folder):
    assert "from 2 replays" in export(folder, "--bot", "greedy", "--to", "One.JSONL")
    rows = list(map(json.loads, (folder.parent / "One.JSONL").read_text().splitlines()))
    assert {(row["bot"], row["seat"], "observation" in row) for row in rows} == {
        ("greedy", 1, False)
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--to", "out.csv"], "must end in"),
        (["--to", "my replays/a.jsonl.gz"], "among the replays"),
        (["--to", "nowhere/out.npz"], "No such file"),
        (["--to", "out.npz", "--bot", "gredy"], "no decision of 'gredy'.*'greedy'"),
        (["--to", "out.npz", "absent.jsonl"], "no file absent"),
        (["--to", "out.npz", "."], "holds no"),
        (["--to", "out.npz", "my replays/notes.txt"], "notes.txt: line 1: not a replay"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_the_earlier_export(folder, arguments, cause):
    (earlier := folder.parent / "out.npz").write_text("earlier")
    with pytest.raises(Refusal, match=cause):
        export(folder, *arguments)
    assert earlier.read_text() == "earlier"
    assert set(folder.parent.iterdir()) == {earlier, folder}


def test_arrays_are_of_one_game_and_within_the_limit(folder, monkeypatch):
    (folder / "c.jsonl.gz").write_bytes(greedy_replay("manhattan-project", 2, {"round_cap": 1}))
    with pytest.raises(Refusal, match="holds one game"):
        export(folder, "--to", "out.npz")
    assert "from 3 replays" in export(folder, "--to", "out.jsonl")
    monkeypatch.setattr(exports, "MAX_ARRAY_BYTES", 1000)
    with pytest.raises(Refusal, match="Export at most 0"):
        export(folder, "--to", "out.npz")
