import gzip
import io
import json

import msgspec
import pytest

from engines import game_ids, study, telling
from engines.messages import Clock, Limits
from engines.records import Move
from engines.replay import ReplayError, SeatInfo
from engines.study import Study
from engines.verify import Rerun
from tests.promises.releases import RELEASES
from tests.support.playing import Framed
from workers.referee import Plan, play_match
from workers.seats.house import HouseSeat


def plain(value):
    return json.loads(msgspec.json.encode(value))


def positions(replay, seat=None):
    _, *lines = gzip.decompress(Study(io.BytesIO(replay)).packed(seat)).splitlines()
    return [json.loads(line) for line in lines]


def with_a_forfeit(players):
    seats = [SeatInfo(f"bot-{n}", 1, "house") for n in range(players)]
    plan = Plan("1", "manifest", {"round_cap": 3}, "study", Clock(), Limits(), seats)
    return play_match(
        plan, [Framed("random", "luck"), *(HouseSeat("random", "luck") for _ in seats[1:])]
    ).replay


@pytest.mark.parametrize("game_id", game_ids())
def test_a_released_replay_has_a_position_for_each_move_and_each_seat_what_it_was_sent(game_id):
    replay = (RELEASES[0] / f"{game_id}.jsonl.gz").read_bytes()
    lines = [json.loads(line) for line in gzip.decompress(replay).splitlines()]
    found = positions(replay)
    assert len(found) == 1 + sum(line["type"] == "decision" for line in lines)
    ends_of_turns = {each["turn"]: each["view"] for each in found if "prospects" in each}
    assert [*ends_of_turns.values()] == [x["state"] for x in lines if x["type"] == "snapshot"]

    questions = [each for each in Rerun(io.BytesIO(replay)).questions() if each.seat == 1]
    asked = [each for each in positions(replay, 1) if "asked" in each]
    for question, position in zip(questions, asked, strict=True):
        moves = [offer["move"] for offer in position["asked"]["moves"]]
        assert position["decision"] == question.message.id
        assert [position["view"], moves] == plain([question.message.view, question.message.moves])
        assert moves[position["chosen"]] == plain(question.chosen)


def test_a_seat_that_forfeits_shows_what_it_was_asked_and_is_out_from_there():
    found = positions(with_a_forfeit(3), 0)
    (failed,) = [index for index, each in enumerate(found) if "asked" in each]
    assert "chosen" not in found[failed]
    assert found[failed]["lines"][-1]["text"] == "Seat 0 forfeits: it crashed."
    assert all(each.get("out") == [0] for each in found[failed:])
    assert found[-1]["verdict"].endswith("placed last, whatever its score.")
    verdict = positions(with_a_forfeit(2))[-1]["verdict"]
    assert verdict == "Seat 1 wins, as the only one that did not forfeit."


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"seed":"study"', b'"seed":"other"', "not legal"),
        (b'"game":"manifest"', b'"game":"gone"', "gone"),
        (b'"type":"decision","seat":1', b'"type":"decision","seat":7', "no seat 7"),
    ],
)
def test_a_replay_that_the_rules_do_not_give_is_refused(old, new, cause):
    with pytest.raises(ReplayError, match=cause):
        positions(gzip.decompress(with_a_forfeit(3)).replace(old, new))


def test_a_very_long_one_is_refused(monkeypatch):
    monkeypatch.setattr(study, "MOST_MOVES", 3)
    with pytest.raises(ReplayError, match="over 3 moves"):
        positions(with_a_forfeit(3))


class Saying(Move, frozen=True):
    words: str

    def text(self):
        return self.words


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("sails to Lima", "Sail to Lima"),
        ("goes home", "Go home"),
        ("passes", "Pass"),
        ("launches it", "Launch it"),
        ("chooses red", "Choose red"),
        ("tries again", "Try again"),
        ("ties up", "Tie up"),
        ("pays", "Pay"),
        ("is done", "Be done"),
        ("will press on", "Press on"),
        ("picks seat 1's ship, not seat 2's", "Pick your own ship, not seat 2's"),
    ],
)
def test_a_move_reads_as_a_command_on_its_button(text, command):
    assert telling.as_command(Saying(text), 1) == command
