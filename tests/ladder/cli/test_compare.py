import json
import os
import signal
import subprocess
import time

import psutil
import pytest

from ladder.cli.comparison import SetJob
from ladder.cli.local_play import load_contender, parse_terms
from ladder.cli.parallel import usable_cores
from tests.support.site import has_ended
from tests.support.tiny import GAME, ladder_command, write_bot


def compare(folder, *arguments):
    command = [*ladder_command(folder), "compare", GAME, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="It needs Linux")
def test_the_default_jobs_keep_within_the_affinity():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        assert usable_cores() == 1
    finally:
        os.sched_setaffinity(0, cores)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_sharing_a_deal_cancels_all_luck_between_twins(tiny_game, players):
    terms, twin = parse_terms(GAME, None, players, None, "30", 512, "s"), load_contender("random")
    points = {
        SetJob(terms, twin, twin, players, terms.deal(deal))().half_points for deal in range(10)
    }
    assert points == {players * (players - 1)}


def test_a_stronger_bot_passes_with_the_same_figures_on_any_number_of_cores(tmp_path):
    arguments = "greedy", "random", "--players", 3, "--elo1", 50, "--seed", "s", "--json"
    one, two = (json.loads(compare(tmp_path, *arguments, "--jobs", n).stdout) for n in (1, 2))
    assert one == two
    assert one["verdict"] == "stronger"
    assert 0 < one["low"] < one["elo"] < one["high"]
    assert one["games"] == 3 * sum(one["counts"]) < 1000


@pytest.mark.parametrize(
    ("most", "words"), [(1000, "random is not stronger than greedy"), (7, "Undecided")]
)
def test_the_verdict_in_words(tmp_path, most, words):
    done = compare(tmp_path, "random", "greedy", "--max-games", most, "--seed", "s", "--jobs", 1)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith(words)


def test_a_broken_old_bot_does_not_make_the_new_one_stronger(tmp_path):
    done = compare(tmp_path, "greedy", write_bot(tmp_path, "1 / 0"), "--jobs", 1)
    assert (done.returncode, done.stdout) == (1, "")
    assert "ZeroDivisionError" in done.stderr
    assert "forfeited every game" in done.stderr


@pytest.mark.parametrize("wrong", [["--players", 9], ["--elo1", -5], ["--max-games", 1]])
def test_a_wrong_call_gets_one_line(tiny_cli, wrong):
    done = tiny_cli("compare", GAME, "greedy", "random", *wrong)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_stopping_leaves_no_process_even_while_a_bot_hangs(tmp_path, how):
    marker = tmp_path / "thinking"
    bot = write_bot(tmp_path, f"import time\nopen({str(marker)!r}, 'w')\ntime.sleep(200)")
    arguments = ["compare", GAME, bot, "greedy", "--clock", "200", "--jobs", "2", "--json"]
    with subprocess.Popen(
        [*ladder_command(tmp_path), *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A test run in the background would pass on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        try:
            wait_until(marker.exists)
            family = psutil.Process(command.pid).children(recursive=True)
            if how == "ctrl-c":
                os.killpg(command.pid, signal.SIGINT)
                out, errors = command.communicate(timeout=120)
                assert command.returncode == 130
                [note] = errors.splitlines()
                assert b"The entry is mine.py" in note
                assert json.loads(out)["verdict"] == "undecided"
        finally:
            command.kill()
    wait_until(lambda: all(map(has_ended, family)))
