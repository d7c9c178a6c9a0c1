import json

import msgspec
import pytest

from engines.faults import Cause
from engines.verify import Rerun
from tests.support.tiny import GAME, Scripted, file_of, lines_of, play, write_bot
from workers.seats.base import BotFault


@pytest.fixture
def recorded(tiny_game, tmp_path):
    """Seat 0 takes the first move each time, and seat 1 crashes at its third decision."""
    seats = [Scripted((0, 1.5)), Scripted((0, 0), (0, 0), BotFault(Cause.CRASHED, "")), Scripted()]
    path = tmp_path / "match.jsonl.gz"
    path.write_bytes(play(seats).replay)
    return path, seats


def test_verify_passes_a_sound_replay_and_fails_an_altered_one(tiny_cli, recorded, tmp_path):
    path, _ = recorded
    done = tiny_cli("replay", "verify", path)
    assert (done.returncode, "verified" in done.stdout) == (0, True)
    lines = lines_of(path.read_bytes())
    lines[2]["move"]["card"] = 77
    (tmp_path / "altered").write_bytes(file_of(lines).read())
    done = tiny_cli("replay", "verify", "altered")
    assert done.returncode == 1
    assert done.stderr.startswith("ladder: altered: line 3: the move")
    reports = tiny_cli("replay", "verify", "altered", path, "--json").stdout.splitlines()
    assert [(r["valid"], r.get("line")) for r in map(json.loads, reports)] == [
        (False, 3),
        (True, None),
    ]
    assert tiny_cli("replay", "verify", "missing").returncode == 2


@pytest.mark.parametrize("seat", [0, 1])
def test_a_rerun_sends_exactly_what_the_seat_received(recorded, seat):
    path, seats = recorded
    rerun = Rerun(path)
    sent = [rerun.match.start_message(seat)]
    sent += [question.message for question in rerun.questions() if question.seat == seat]
    sent.append(rerun.match.end_message(seat))
    assert msgspec.json.encode(sent) == msgspec.json.encode(seats[seat].messages)


def test_debug_finds_the_first_move_that_differs(tiny_cli, recorded, tmp_path):
    path, seats = recorded
    bot = write_bot(tmp_path, "print(turn.time_left_ms)\nreturn turn.moves[turn.id // 2]")
    done = tiny_cli("replay", "debug", path, "--seat", 0, bot)
    was, now = seats[0].messages[2].moves[:2]
    assert done.returncode == 1
    assert "| 30000\n  | 28600\nDecision 2 " in done.stdout
    assert f"the seat {was.text()}" in done.stdout
    assert f"This bot {now.text()}" in done.stdout


def test_debug_puts_the_fatal_decision_to_the_bot(tiny_cli, recorded, tmp_path):
    bot = write_bot(tmp_path, "assert turn.id < 3, 'the bug'\nreturn turn.moves[0]")
    done = tiny_cli("replay", "debug", recorded[0], "--seat", 1, bot, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["agreed"], report["decision"]) == (1, 2, 3)
    assert (report["recorded"], report["fault"]["cause"]) == (None, "crashed")
    assert "the bug" in report["log"]


def test_debug_looks_at_one_decision_or_goes_past_a_difference(tiny_cli, tmp_path):
    first = write_bot(tmp_path, "return turn.moves[0]", "first.py")
    tiny_cli("play", GAME, first, "random", "--option", "length=long", "--replay", "game.gz")
    body = "print('asked', turn.id)\nreturn turn.moves[-1 if turn.id in (1, 3) else 0]"
    command = ["replay", "debug", "game.gz", "--seat", 0, write_bot(tmp_path, body)]

    def run(*flags):
        done = tiny_cli(*command, *flags, "--json")
        report = json.loads(done.stdout)
        differing = [each["decision"] for each in report["differences"]]
        return done.returncode, report["agreed"], report["decision"], differing

    assert run() == (1, 0, 1, [1])
    assert run("--keep-going") == (1, 4, 1, [1, 3])
    assert run("--at", 2) == (0, 1, None, [])
    assert run("--at", 2, "--keep-going") == (1, 4, 3, [3])
    shown = tiny_cli(*command, "--at", 3).stdout
    assert "At decision 3, the seat saw: {" in shown and "\n>  0 " in shown
    assert "asked 3" in shown and "asked 1" not in shown
    beyond = tiny_cli(*command, "--at", 7)
    assert (beyond.returncode, "has 6 decisions" in beyond.stderr) == (2, True)


def test_a_replay_s_seed_gives_its_deal_again(tiny_cli):
    tiny_cli("play", GAME, "random", "random", "--replay", "one.gz")
    one = Rerun("one.gz").header
    tiny_cli("play", GAME, "greedy", "greedy", "--seed", one.seed, "--replay", "two.gz")
    assert Rerun("two.gz").header.events == one.events


def test_debug_agrees_with_the_bot_that_played(tiny_cli):
    tiny_cli("play", GAME, "greedy", "random", "--replay", "game.gz")
    done = tiny_cli("replay", "debug", "game.gz", "--seat", 1, "random")
    assert (done.returncode, "the same 3 decisions" in done.stdout) == (0, True)
    done = tiny_cli("replay", "debug", "game.gz", "--seat", 2, "random")
    assert (done.returncode, "0 ('greedy'), 1 ('random')" in done.stderr) == (2, True)
