import json
import subprocess
import sys
import tomllib

import pytest

from benchmarks.tuning import BEST, Known, tune
from ladder.cli.comparison import SetJob
from ladder.cli.tune_stages import Budget
from tests.support.tiny import GAME, ladder_command
from tests.support.tunable import DEFAULTS, write_tunable


def test_it_finds_a_known_best_value_and_confirms_it_on_fresh_deals(tiny_game, monkeypatch):
    jobs, play = [], SetJob.__call__
    monkeypatch.setattr(SetJob, "__call__", lambda job: jobs.append(job) or play(job))
    _, winner, found = tune(Known, "s", ["aim=0..1"], Budget(16, 15, 100), BEST | {"aim": 0.1})
    assert winner["aim"] == pytest.approx(BEST["aim"], abs=0.1)
    assert found.verdict == "stronger"
    first, second = ([job.seed for job in jobs[n : n + 15]] for n in (1, 16))
    assert first == second
    assert len({job.seed for job in jobs[-100:]} - {job.seed for job in jobs[:-100]}) == 100


def test_the_defaults_may_win(tiny_game):
    _, winner, found = tune(Known, "s", ["depth=1,6"], Budget(16, 30, 50), BEST)
    assert (winner, found) == ({"depth": 6}, None)


def test_it_prints_lines_for_bot_toml_and_survives_values_that_crash(tmp_path, stopped_runs):
    write_tunable(tmp_path / "mybot")
    ranges = "bold=true,false", "crash=true,false"
    flags = "--opponent=random", "--games=6", "--confirm=100", "--seed=s", "--jobs=2"
    command = [*ladder_command(tmp_path), "tune", GAME, "mybot depth=4", *ranges, *flags]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0
    assert "The winner, bold=true crash=false, is" in done.stdout
    assert "100 fresh games" in done.stdout
    assert done.stderr.count("crash=true forfeits") == 1
    printed = tomllib.loads(done.stdout.partition("in bot.toml:")[2])
    assert printed == {"params": DEFAULTS | {"bold": True, "depth": 4}}
    assert not list(stopped_runs.iterdir())


def test_values_that_do_nothing_are_not_called_stronger(stoppable):
    flags = "--games", 2, "--confirm", 100, "--seed", "s", "--jobs", 1, "--json"
    report = json.loads(stoppable("tune", GAME, "mybot", "depth=3..4", *flags).stdout)
    assert (report["verdict"], report["confirmation"]["games"]) == ("unclear", 100)
    assert report["trials"] == [{"params": {"depth": n}, "score": 0.5} for n in (3, 4)]


@pytest.mark.parametrize("flags", [[], ["--players=3"], ["--opponent=random"]])
def test_a_bot_that_fails_with_its_defaults_stops_it(stoppable, flags):
    done = stoppable("tune", GAME, "mybot crash=true", "depth=1..9", *flags, stop_after=2)
    assert (done.returncode, done.stdout) == (1, "")
    assert "every game of the first set" in done.stderr


def test_without_optuna_it_says_how_to_get_it(tiny_cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    done = tiny_cli("tune", GAME, write_tunable(tmp_path / "mybot"), "depth=1..9")
    assert done.returncode == 1
    assert "pip install optuna" in done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["greedy", "depth=1..3"], "no parameters to tune"),
        (["mybot", "depth"], "NAME=LOW..HIGH"),
        (["mybot", "dept=1..3"], "Did you mean `depth`?"),
        (["mybot", "depth=3..1"], "HIGH above LOW"),
        (["mybot", "risk=0...5"], "with two dots"),
        (["mybot", "risk=-1e308..1e308"], "by at most"),
        (["mybot", "depth=1..2.5"], "takes a whole number"),
        (["mybot", "depth=3"], '"BOT depth=3"'),
        (["mybot", "style=a..z"], "2 to 100 choices"),
        (["mybot", "depth=1..3", "depth=4,5"], "given twice"),
    ],
)
def test_a_wrong_range_gets_one_line(tiny_cli, tmp_path, arguments, words):
    write_tunable(tmp_path / "mybot")
    done = tiny_cli("tune", GAME, *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    [refusal] = [line for line in done.stderr.splitlines() if not line.startswith("mybot: ")]
    assert words in refusal
