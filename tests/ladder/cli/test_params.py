import json
import re
import shutil

import pytest

from engines.verify import verify
from ladder.cli.bot_argument import split_bot
from ladder.cli.connect_players import player_for
from ladder.cli.local_play import load_contender
from tests.support.tiny import GAME, write_bot
from tests.support.tunable import DEFAULTS, write_tunable
from tests.workers.hosting.bots import start_message


def starts(log):
    return [json.loads(text) for text in re.findall(r'\{"type":"start".*\}', log)]


def test_each_bot_gets_only_its_own_and_is_named_by_them(tiny_cli, tmp_path):
    write_tunable(tmp_path / "mybot")
    bots = "mybot depth=3 risk=1 style=very bold", "mybot  bold = True", "mybot"
    done = tiny_cli("play", GAME, *bots, "--logs", "--json", "--seed=s", "--replay", "game.gz")
    assert [start["params"] for start in starts(done.stderr)] == [
        DEFAULTS | {"depth": 3, "risk": 1.0, "style": "very bold"},
        DEFAULTS | {"bold": True},
        DEFAULTS,
    ]
    assert done.stderr.count("very bold") == 2
    names = ["mybot depth=3 risk=1.0 style=very bold", "mybot bold=true", "mybot"]
    assert [bot["name"] for bot in json.loads(done.stdout)["bots"]] == names
    assert [seat.bot for seat in verify(tmp_path / "game.gz").header.seats] == names
    debug = "replay", "debug", "game.gz", "--seat", 1
    assert [tiny_cli(*debug, bot).returncode for bot in bots[1:]] == [0, 1]


def test_the_sdk_has_them_when_the_entry_file_or_an_archive_is_named(tiny_cli, tmp_path):
    (folder := tmp_path / "mybot").mkdir()
    write_bot(folder, "print('depth', turn.params['depth'])\nreturn turn.moves[0]", "bot.py")
    (folder / "bot.toml").write_text("[params]\ndepth = 2")
    shutil.make_archive("packed", "zip", folder)
    done = tiny_cli("play", GAME, "mybot/bot.py", "packed.zip depth=5", "--logs")
    assert re.findall(r"depth (\d)", done.stderr) == list("222555")


def test_a_connected_bot_gets_them_and_keeps_its_threads(tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    player = player_for(load_contender(f"{write_tunable(tmp_path)} depth=7"))
    player.start(start_message())
    player.close()
    assert starts(player._seat.log())[0]["params"] == DEFAULTS | {"depth": 7}
    assert "threads=8" in player._seat.log()


@pytest.mark.parametrize("path", ["my bot", "lr=0.1", "run lr=0.1", "run a=1/my bot b=2"])
def test_a_path_may_hold_spaces_and_equals_signs(tmp_path, monkeypatch, path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "run").mkdir()
    (tmp_path / path).mkdir(parents=True)
    assert split_bot(path) == (path, [])
    assert split_bot(f"{path} depth=3 style=a=b") == (path, ["depth=3", "style=a=b"])


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        ("mybot dpeth=3", "no parameter `dpeth`. Did you mean `depth`?"),
        ("mybot depth=2.5", "write its default as 2.0"),
        ("mybot depth=", "takes a whole number"),
        (f"mybot depth={2**53}", "takes a whole number"),
        ("mybot risk=nan", "takes a finite number"),
        ("mybot bold=1", "takes true or false"),
        pytest.param(f"mybot style={'a' * 5000}", "up to 200 characters", id="long"),
        ("mybot depth=1 depth=2", "given twice"),
        ("mybo depth=1", "no bot 'mybo'"),
        ("depth=1", "inside the same quotes"),
        ("greedy depth=1", "takes no parameters"),
        ("mine.py depth=1", "Give `depth` a default under [params]"),
    ],
)
def test_a_wrong_parameter_gets_one_line(tiny_cli, tmp_path, bot, words):
    write_tunable(tmp_path / "mybot")
    write_bot(tmp_path, "pass")
    done = tiny_cli("play", GAME, bot, "random")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr
