"""Real bots that ask the simulator, on their own clock."""

import sys
import textwrap
from contextlib import ExitStack

import msgspec
import pytest

from engines import get_game
from engines.faults import Cause
from engines.messages import Decide
from tests.workers.hosting.bots import END, PATIENCE, bot_that, start_message
from workers.seats import activity, process
from workers.seats.base import BotFault
from workers.seats.child import Child
from workers.seats.process import ProcessSeat

ASK = """\
def send(line):
    print(line, flush=True)
    return json.loads(input())["results"]
def ask(*requests):
    return send(json.dumps({"type": "simulate", "requests": requests}))
root = ask({"op": "imagine", "seed": 1})[0]["state"]
PLAYOUT = {"op": "playout", "state": root, "policy": "random"}
"""
STATE = get_game("manila").start(2, "seed")


@pytest.fixture
def seated(tmp_path):
    with ExitStack() as seats:

        def start(body):
            command = [sys.executable, "-S", "-c", bot_that(ASK + textwrap.dedent(body))]
            seat = ProcessSeat(lambda limits: Child(command, tmp_path, {}))
            seats.callback(seat.close)
            seat.start(msgspec.structs.replace(start_message(), game="manila"), PATIENCE)
            return seat

        yield start


def decide(seat, number=1, seconds=PATIENCE):
    return seat.decide(Decide(number, STATE.view(STATE.to_act), [], "abc", 1000), seconds)


def test_a_state_of_the_last_decision_is_gone(seated):
    seat = seated("answer(int('values' in ask({'op': 'evaluate', 'state': 1})[0]))")
    assert [decide(seat, number).move_index for number in (1, 2)] == [1, 0]
    seat.close()
    assert seat.log() == ""


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("""'{"type":"simulate"}'""", "missing required field `requests`"),
        ("""'{"type":"simulate","requests":[{]}'""", "JSON is malformed"),
        ("""'{"type":"simulate","requests":[' + '[' * 200_000""", "The line is not"),
        ("""'{"requests":[' + '{},' * 2_000_000 + '{}],"type":"simulate"}'""", "bytes long"),
    ],
)
def test_a_faulty_line_gets_one_answer_and_the_game_goes_on(seated, line, said):
    seat = seated(f"print(send({line})[0]['error']); answer(int('values' in ask(PLAYOUT)[0]))")
    assert decide(seat).move_index == 1
    seat.close()
    assert said in seat.log()


@pytest.mark.skipif(not activity.system_tells(), reason="It needs Linux's /proc")
def test_the_simulators_work_is_charged_once_and_the_bots_sleep_as_ever(seated):
    seat = seated("[ask(*[PLAYOUT] * 5) for _ in range(8)]; time.sleep(0.3); answer()")
    charged = decide(seat).seconds
    seat.end(END)
    assert seat.cpu_seconds > 0.01
    assert 0.15 < charged - seat.cpu_seconds < 0.3 + seat.cpu_seconds / 2 + 0.1


@pytest.mark.parametrize(
    "body",
    [
        "ask(*[PLAYOUT | {'policy': 'greedy'}] * 5000)",
        "while True: ask({'op': 'drop', 'state': 0})",
    ],
)
def test_asking_stops_when_the_clock_runs_out(seated, body):
    with pytest.raises(BotFault) as caught:
        decide(seated(body), seconds=0.2)
    assert caught.value.fault.cause is Cause.TIMED_OUT
    assert "flush" not in caught.value.fault.detail


def test_asking_without_reading_cannot_fill_our_memory(seated, monkeypatch):
    monkeypatch.setattr(process, "MAX_UNREAD_BYTES", 1_000_000)
    requests = "[{'op': 'view', 'state': root, 'seat': 0}] * 50"
    seat = seated(f"while True: print(json.dumps({{'type': 'simulate', 'requests': {requests}}}))")
    with pytest.raises(BotFault) as caught:
        decide(seat)
    assert caught.value.fault.cause is Cause.OVER_LIMIT
