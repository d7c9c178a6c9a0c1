import json
from pathlib import Path

import pytest

from engines.verify import verify
from ladder.sdk import read_replay

RELEASED = Path(__file__).parents[2] / "promises" / "released" / "1.0.0"
# It asks for the newest rules, as a bot of 1.0.0 does without knowing it.
THINKER = """\
from engines.chance import Chance
from ladder.sdk import get_game, run
GAME = get_game("manila")
def choose(turn):
    assert turn.game.rules_version == turn.start.rules_version
    assert list(GAME.imagine(turn.view, "x").legal_moves()) == turn.moves
    return GAME.greedy(turn.view, turn.moves, Chance("x", "y"))
run(choose)
"""


@pytest.mark.parametrize(("flags", "version"), [([], 2), (["--rules", 1], 1)])
def test_an_sdk_bot_plays_and_is_debugged_under_either_version(tiny_cli, tmp_path, flags, version):
    (tmp_path / "bot.py").write_text(THINKER)
    done = tiny_cli("play", "manila", "bot.py", "random", "--replay", "r.gz", "--json", *flags)
    played = json.loads(done.stdout)
    assert (played["rules_version"], played["games"][0]["faults"]) == (version, [None, None])
    assert verify(tmp_path / "r.gz").header.rules_version == version
    assert "makes the same" in tiny_cli("replay", "debug", "r.gz", "bot.py", "--seat", 0).stdout


def test_compare_takes_the_version_too(tiny_cli):
    command = ["compare", "manifest", "greedy", "random", "--max-games", 2, "--jobs", 1]
    assert "with --rules 1 --seed" in tiny_cli(*command, "--rules", 1).stdout
    refused = tiny_cli(*command, "--rules", 0)
    assert refused.returncode == 2
    assert "The versions are: 1, 2." in refused.stderr


@pytest.mark.parametrize("replay", sorted(RELEASED.glob("*.jsonl.gz")), ids=lambda file: file.name)
def test_a_replay_of_1_0_0_debugs_and_trains(tiny_cli, replay):
    examples = list(read_replay(replay))
    assert len(examples) == verify(replay).decisions
    assert all(example.chosen in example.moves for example in examples)
    report = json.loads(tiny_cli("replay", "debug", replay, "random", "--seat", 0, "--json").stdout)
    assert report["fault"] is None
    assert report["agreed"] or report["decision"]
