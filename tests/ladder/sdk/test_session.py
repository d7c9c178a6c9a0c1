import io
import json
import subprocess
import sys

import msgspec
import numpy
import pytest
from ladder_high_bid.records import Bid, Dealt, View

from engines.faults import Cause
from engines.messages import Choice, Ready
from ladder.sdk import Session, read_replay
from tests.support.tiny import Scripted, play, write_bot
from workers.seats.base import BotFault

pytestmark = pytest.mark.usefixtures("tiny_game")

encode = msgspec.json.encode


@pytest.fixture
def messages(tiny_game):
    """All that seat 0 is sent in a match."""
    seat = Scripted()
    play([seat, Scripted()])
    return seat.messages


def started(choose, messages):
    session = Session(choose)
    assert session.receive(encode(messages[0])) == Ready()
    return session


def test_a_turn_is_typed_whether_its_message_comes_whole_or_in_parts(messages):
    turns, decide = [], messages[1]
    session = started(lambda turn: turns.append(turn) or turn.moves[1], messages)
    assert session.receive(encode(decide)) == Choice(id=1, index=1)
    parts = [encode(part).decode() for part in (decide.view, decide.events, decide.moves)]
    assert session.decide(1, *parts, 30_000) == 1
    turn = turns[0]
    assert turn == turns[1]
    assert (type(turn.view), type(turn.moves[0]), type(turn.events[0])) == (View, Bid, Dealt)
    assert (turn.view, turn.seat, turn.time_left_ms) == (decide.view, 0, 30_000)


def test_a_bot_may_reorder_its_moves(messages):
    session = started(lambda turn: turn.moves.reverse() or turn.moves[0], messages)
    assert session.receive(encode(messages[1])).index == len(messages[1].moves) - 1


def test_each_imagining_deals_anew_and_a_rerun_deals_the_same(messages):
    hands = []

    def choose(turn):
        states = [turn.imagine() for _ in range(5)]
        assert all(state.view(turn.seat) == turn.view for state in states)
        hands.append([tuple(state.hands[1]) for state in states])
        return states[0].legal_moves()[0]

    for _ in range(2):
        assert started(choose, messages).receive(encode(messages[1])).index == 0
    assert hands[0] == hands[1]
    assert len(set(hands[0])) > 1


@pytest.mark.parametrize(
    ("chosen", "words"),
    [
        (None, "`return` missing"),
        (99, "returned 99"),
        (-1, "returned -1"),
        (True, "returned True"),
        (Bid(77), "returned Bid(card=77), which"),
    ],
)
def test_returning_something_else_is_explained_and_illegal(messages, chosen, words, capsys):
    reply = started(lambda turn: chosen, messages).receive(encode(messages[1]))
    assert reply.index not in range(len(messages[1].moves))
    assert words in capsys.readouterr().err


def test_an_index_means_that_move_of_the_list_as_the_bot_left_it(messages):
    def choose(turn):
        turn.moves.reverse()
        return numpy.argmax([1.0 for _ in turn.moves])

    reply = started(choose, messages).receive(encode(messages[1]))
    assert reply.index == len(messages[1].moves) - 1 > 0


def test_another_rules_version_is_pointed_out(messages, capsys):
    Session(print).start(msgspec.structs.replace(messages[0], rules_version=9))
    assert "version 9 of the rules" in capsys.readouterr().err


def test_on_stdio_only_replies_reach_stdout(messages, tmp_path):
    bot = write_bot(
        tmp_path,
        """
        import os
        print("by print")
        os.write(1, b"by a library")
        heavy = {"django", "grpc", "workers", "celery", "numpy", "typer", "rich"}
        assert not heavy & set(sys.modules)
        return turn.moves[0]
        """,
    )
    sent = b"".join(encode(message) + b"\n" for message in messages)
    done = subprocess.run([sys.executable, bot], input=sent, capture_output=True, check=True)
    moves = [{"type": "move", "id": message.id, "index": 0} for message in messages[1:-1]]
    assert list(map(json.loads, done.stdout.splitlines())) == [{"type": "ready"}, *moves]
    assert done.stderr.count(b"by print") == done.stderr.count(b"by a library") == len(moves)


def test_a_replay_gives_what_each_bot_saw_and_chose():
    seats = [Scripted((1, 0), (1, 0), (1, 0)), Scripted(BotFault(Cause.CRASHED, "")), Scripted()]
    result = play(seats, seed="training")
    assert len(list(read_replay(io.BytesIO(result.replay)))) == sum(result.decisions)
    assert list(read_replay(io.BytesIO(result.replay), bot="bot-0")) == [
        (sent.view, sent.moves, sent.moves[1]) for sent in seats[0].messages[1:-1]
    ]
