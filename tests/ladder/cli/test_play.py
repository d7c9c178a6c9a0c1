import json
import subprocess
import sys

import pytest

from engines import replay as replay_format
from engines.messages import Clock
from engines.verify import verify
from ladder.cli.local_play import parse_clock
from ladder.cli.play import Extremes
from tests.support.tiny import GAME, Scripted, ladder_command, play, write_bot
from tests.support.tunable import write_tunable


def games_of(done):
    return json.loads(done.stdout)["games"]


def test_seats_rotate_and_results_follow_the_order_of_the_bots(tiny_cli, tmp_path):
    bots = ["greedy", "random", "random"]
    done = tiny_cli("play", GAME, *bots, "--games", 3, "--replays", "new/folder", "--json")
    games = json.loads(done.stdout)["games"]
    replays = [verify(path) for path in sorted((tmp_path / "new/folder").iterdir())]
    assert len({replay.header.seed for replay in replays}) == 3
    for number, (game, replay) in enumerate(zip(games, replays, strict=True)):
        seats = [(bot + number) % 3 for bot in range(3)]
        assert [replay.header.seats[seat].bot for seat in seats] == bots
        assert game == {
            "places": [replay.outcome.places[seat] for seat in seats],
            "scores": [replay.outcome.scores[seat] for seat in seats],
            "reason": "last-prize",
            "faults": [None] * 3,
            "decisions": [3] * 3,
        }


def test_a_game_too_long_for_a_replay_counts_but_is_not_saved(tiny_cli, tmp_path, monkeypatch):
    monkeypatch.setattr(replay_format, "MAX_LINES", 3)
    done = tiny_cli("play", GAME, "random", "random", "--replay", "long.gz", "--json")
    assert (done.returncode, len(json.loads(done.stdout)["games"])) == (1, 1)
    assert "too long for a replay" in done.stderr
    assert not (tmp_path / "long.gz").exists()


def test_a_seed_repeats_the_games(tiny_cli):
    command = ["play", GAME, "random", "random", "--games", 6, "--option", "length=long", "--json"]
    first, again, other = (games_of(tiny_cli(*command, "--seed", seed)) for seed in "aab")
    assert first == again != other
    assert first[0]["decisions"] == [6, 6]


def test_a_seed_repeats_the_games_of_the_search_bot(tiny_cli):
    command = ["play", GAME, "search", "greedy", "--games", 6, "--option", "length=long", "--json"]
    first, again, other = (games_of(tiny_cli(*command, "--seed", seed)) for seed in "aab")
    assert first == again != other


def test_a_fault_is_shown_with_its_log_as_plain_text(tiny_cli, tmp_path):
    bot = write_bot(tmp_path, r'print("[/bold] :smile: \x1b[2J")', name="[red]bot.py")
    done = tiny_cli("play", GAME, bot, "greedy")
    assert done.returncode == 0
    assert "[red]bot.py" in done.stdout
    assert "illegal-move" in done.stdout
    assert "| [/bold] :smile: \\x1b[2J" in done.stderr
    assert "choose() returned None" in done.stderr


def test_a_crash_is_the_bots_wherever_it_sits_and_is_explained_once(tiny_cli, tmp_path):
    done = tiny_cli("play", GAME, "greedy", write_bot(tmp_path, "1 / 0"), "--games", 2, "--json")
    games = json.loads(done.stdout)["games"]
    assert [(game["places"], game["faults"]) for game in games] == [([1, 2], [None, "crashed"])] * 2
    assert done.stderr.count("ZeroDivisionError") == 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["chess", "random", "random"], "no game 'chess'"),
        ([GAME, "random"], "seats 2 to 5, not 1"),
        ([GAME, "random", "gredy"], "no bot 'gredy'"),
        ([GAME, "random", "random", "--option", "long"], "NAME=VALUE"),
        ([GAME, "random", "random", "--option", "length=epic"], "length=long|short"),
        ([GAME, "random", "random", "--clock", "soon"], "such as 30+0.1"),
        ([GAME, "random", "random", "--clock", "0+1"], "a bank from"),
        ([GAME, "random", "random", "--games", 2, "--replay", "a"], "--replays DIR"),
        ([GAME, "random", "random", "--replay", "."], "is a folder"),
    ],
)
def test_a_wrong_call_gets_one_line(tiny_cli, arguments, words):
    done = tiny_cli("play", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr


def test_clocks_as_people_type_them():
    assert parse_clock("30+0.1") == parse_clock("30s + .1s") == Clock()
    assert parse_clock("5") == Clock(bank_ms=5000, increment_ms=0)
    assert parse_clock("3600+0").total_ms >= 3_600_000


def test_more_jobs_give_the_same_games_in_the_same_order(tiny_cli, tmp_path):
    arguments = ["play", GAME, "search", "random", "random", "--games=20", "--seed=s", "--json"]
    command = [*ladder_command(tmp_path), *arguments, "--jobs=2", "--replays=two"]
    two = subprocess.run(command, capture_output=True)
    assert games_of(two) == games_of(tiny_cli(*arguments, "--replays=one"))
    seeds = [
        {path.name: verify(path).header.seed for path in (tmp_path / folder).iterdir()}
        for folder in ("one", "two")
    ]
    assert seeds[0] == seeds[1]


def test_a_bot_gets_the_thread_counts_of_the_site(tiny_cli, tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    done = tiny_cli("play", GAME, write_tunable(tmp_path / "mybot"), "random", "--logs")
    assert "threads=1" in done.stderr


def test_the_slowest_move_and_the_lowest_bank_are_over_all_games(tiny_game):
    extremes, clock = Extremes("bot"), Clock(bank_ms=1000, increment_ms=100)
    for seconds in ([0.5, 0.4, 0.0], [0.6, 0.0, 0.0]):
        extremes.add(play([Scripted(*((0, s) for s in seconds)), Scripted()], clock=clock), 0)
    assert extremes == Extremes("bot", slowest_move_ms=600, lowest_bank_ms=200)


@pytest.mark.skipif(sys.platform != "linux", reason="It needs Linux")
def test_the_peak_of_memory_counts_what_was_freed(monkeypatch, tiny_cli, tmp_path):
    bot = write_bot(tmp_path, "b'1' * (turn.id == 1 and 60 << 20)\nreturn turn.moves[0]")
    mine, house = json.loads(tiny_cli("play", GAME, bot, "random", "--json").stdout)["bots"]
    assert 60 <= mine["peak_memory_mb"] < 120
    assert house["peak_memory_mb"] is None
    monkeypatch.setattr("ladder.cli.local_play.DEFAULT_MEMORY", 50)
    assert "held over 50 MB" in tiny_cli("play", GAME, bot, "random").stdout
