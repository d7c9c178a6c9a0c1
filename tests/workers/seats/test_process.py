import random
import sys

import psutil
import pytest

from engines.faults import Cause
from tests.workers.hosting.bots import (
    END,
    PATIENCE,
    bot_that,
    decision,
    is_running,
    start_message,
    wait_until,
)
from workers.seats import process
from workers.seats.base import BotFault
from workers.seats.child import Child
from workers.seats.pipes import PolledPipes, ThreadedPipes
from workers.seats.process import ProcessSeat
from workers.seats.tail import LOG_BYTES


@pytest.fixture(params=[PolledPipes, ThreadedPipes])
def seated(request, tmp_path, monkeypatch):
    """Starts a bot, once with the pipes for POSIX and once with those for Windows."""
    monkeypatch.setattr(process, "open_pipes", request.param)
    seats = []

    def start(source, seconds=PATIENCE):
        command = [sys.executable, "-S", "-c", source]
        seats.append(ProcessSeat(lambda limits: Child(command, tmp_path, {})))
        seats[-1].start(start_message(), seconds)
        return seats[-1]

    yield start
    for seat in seats:
        seat.close()


def fault_of(call, *arguments):
    with pytest.raises(BotFault) as caught:
        call(*arguments)
    return caught.value.fault


def test_a_bot_answers_hears_the_end_and_leaves_its_prints_in_the_log(seated):
    seat = seated(bot_that("print('thinking'); answer(message['id'])"))
    assert [seat.decide(decision(n), PATIENCE).move_index for n in (1, 2)] == [1, 2]
    seat.end(END)
    seat.close()
    assert sorted(seat.log().split()) == ["farewell", "thinking", "thinking"]


def test_a_message_larger_than_the_pipe_arrives_whole(seated):
    seat = seated(bot_that("answer(len(message['view']['text']) // 1_000_000)"))
    assert seat.decide(decision(view={"text": "x" * 2_000_000}), PATIENCE).move_index == 2


def test_old_ids_are_ignored_and_windows_lines_and_extra_fields_are_taken(seated):
    lines = (
        b'{"type":"move","id":1,"index":0}\n\xef\xbb\xbf{"type":"move","id":2,"index":1,"x":0}\r\n'
    )
    seat = seated(bot_that(f"os.write(1, {lines!r})"))
    assert seat.decide(decision(2), PATIENCE).move_index == 1


@pytest.mark.parametrize("stream", [1, 2])
def test_a_flood_with_no_newline_is_capped_and_the_log_keeps_the_end(seated, stream):
    body = f"os.write({stream}, b'x' * 5_000_000 + b'last words\\n'); answer(1)"
    seat = seated(bot_that(body))
    assert seat.decide(decision(), PATIENCE).move_index == 1
    seat.close()
    assert seat.log().endswith("last words\n")
    assert "earlier bytes dropped" in seat.log()
    assert len(seat.log()) < LOG_BYTES + 100


@pytest.mark.parametrize(
    "body",
    ["while True: os.write(1, b'junk\\n' * 999)", "while True: os.write(2, b'x' * 9999)", "pass"],
)
def test_a_bot_that_floods_or_hangs_times_out(seated, body):
    assert fault_of(seated(bot_that(body)).decide, decision(), 0.1).cause is Cause.TIMED_OUT


def test_a_bot_that_thinks_too_long_is_not_told_to_flush(seated):
    detail = fault_of(seated(bot_that("while True: pass")).decide, decision(), 0.3).detail
    assert "still thinking" in detail
    assert "flush" not in detail


def test_only_a_bot_that_has_never_answered_may_have_forgotten_to_flush(seated):
    assert "flush" in fault_of(seated(bot_that("pass")).decide, decision(), 0.2).detail
    seat = seated(bot_that("if message['id'] == 1: answer()"))
    seat.decide(decision(1), PATIENCE)
    assert "flush" not in fault_of(seat.decide, decision(2), 0.2).detail


def test_a_print_that_runs_into_ready_goes_to_the_log(seated):
    seat = seated(f"print('loading', end='')\n{bot_that('answer(1)')}")
    assert seat.decide(decision(), PATIENCE).move_index == 1
    assert seat.log() == "loading\n"


@pytest.mark.parametrize(
    ("printed", "said"),
    [
        ('{"type":"move","id":1,"index":"2"}\nlater\n', '"index":"2"}`, which is not a protocol'),
        ("{'type': 'move', 'id': 1, 'index': 2}\n", "{'type': 'move', 'id': 1, 'index': 2}"),
        ('{"type":"move","id":7,"index":2}\n', '"id":7,"index":2}`, which does not answer'),
        ('{"type":"move","id":1,"index":2}', "with no newline"),
        ("\x1b[2J index\n", r"`\x1b[2J index`"),
    ],
)
def test_a_timeout_quotes_the_malformed_answer(seated, printed, said):
    # Printed along with `ready`, so that it has arrived however slow the machine is.
    output = ('{"type":"ready"}\n' + printed).encode()
    seat = seated(f"import os, time; os.write(1, {output!r}); time.sleep(99)")
    assert said in fault_of(seat.decide, decision(), 0.05).detail


def test_a_bot_that_never_reads_cannot_block_the_referee(seated):
    seat = seated("""import time; print('{"type":"ready"}', flush=True); time.sleep(99)""")
    fault = fault_of(seat.decide, decision(view={"text": "x" * 2_000_000}), 0.1)
    assert fault.cause is Cause.TIMED_OUT
    assert "not reading its input" in fault.detail


def test_answering_without_reading_cannot_fill_our_memory(seated, monkeypatch):
    monkeypatch.setattr(process, "MAX_UNREAD_BYTES", 1_000_000)
    lines = '{"type":"ready"}\n{"type":"move","id":1,"index":0}'
    seat = seated(f"import time; print({lines!r}, flush=True); time.sleep(99)")
    fault = fault_of(seat.decide, decision(view={"text": "x" * 2_000_000}), PATIENCE)
    assert fault.cause is Cause.OVER_LIMIT


@pytest.mark.parametrize("index", [3, -1, 10**30])
def test_an_index_out_of_range_is_quoted(seated, index):
    fault = fault_of(seated(bot_that(f"answer({index})")).decide, decision(), PATIENCE)
    assert fault.cause is Cause.ILLEGAL_MOVE
    assert f'"index": {index}' in fault.detail
    assert "0 to 2" in fault.detail


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("sys.exit(0)", "exited with code 0"),
        ("os.kill(os.getpid(), 15)", "SIGTERM"),
        ("os._exit(3) if os.fork() else time.sleep(99)", "exited with code 3"),
    ],
)
def test_a_crash_says_how_even_if_a_child_holds_the_pipes(seated, body, said):
    fault = fault_of(seated(bot_that(body)).decide, decision(), PATIENCE)
    assert fault.cause is Cause.CRASHED
    assert said in fault.detail


def test_failing_to_start_is_neither_a_crash_nor_a_timeout(seated, tmp_path):
    missing = ProcessSeat(lambda limits: Child(["./absent"], tmp_path, {}))
    faults = [
        fault_of(seated, "import no_such_module"),
        fault_of(seated, "import time; time.sleep(99)", 0.1),
        fault_of(missing.start, start_message(), 1),
    ]
    missing.end(END)
    missing.close()
    assert {fault.cause for fault in faults} == {Cause.COULD_NOT_START}
    assert "no_such_module" in faults[0].detail
    assert '{"type":"ready"}' in faults[1].detail
    assert "absent" in faults[2].detail


def test_the_whole_tree_ends_with_the_seat(seated):
    before = set(psutil.Process().children(recursive=True))
    body = """
        if not os.fork(): time.sleep(99)
        if not os.fork(): os.setsid(); answer(); time.sleep(99)
    """
    seat = seated(bot_that(body))
    seat.decide(decision(), PATIENCE)
    tree = set(psutil.Process().children(recursive=True)) - before
    assert len(tree) == 3
    seat.end(END)
    seat.close()
    wait_until(lambda: not any(map(is_running, tree)))


def mangled_answers(seed, count):
    chance = random.Random(seed)
    pieces = [b"[" * 5000, b'"x":' + b'{"a":' * 9000, b"\xff\xfe", b"\0", b"9" * 5000, b"\\ud800"]
    for _ in range(count):
        line = bytearray(b'{"type":"move","id":0,"index":1,"note":"hi"}')
        for _ in range(chance.randint(1, 3)):
            at = chance.choice([1, chance.randrange(len(line) + 1)])
            piece = chance.choice([*pieces, b"", chance.randbytes(1), chance.randbytes(9)])
            line[at : at + chance.randrange(4)] = piece
        yield bytes(line)


def test_no_mangled_output_hides_the_real_answer(seated, tmp_path):
    (tmp_path / "junk").write_bytes(b"\n".join(mangled_answers(seed=1, count=1500)) + b"\n")
    seat = seated(bot_that("os.write(1, open('junk', 'rb').read()); answer(2)"))
    assert seat.decide(decision(424242), PATIENCE).move_index == 2
    seat.close()
    assert b"\0" not in seat.log().encode()
