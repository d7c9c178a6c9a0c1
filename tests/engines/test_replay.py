import codecs
import copy
import gzip
import io
import random
import tracemalloc
import zlib

import msgspec
import pytest

from engines import game_ids, get_game, replay
from engines.faults import Cause
from engines.replay import ReplayError, read_lines
from engines.verify import verify
from tests.support.tiny import Scripted, file_of, lines_of, play
from workers.seats.base import BotFault
from workers.seats.house import HouseSeat

pytestmark = pytest.mark.usefixtures("tiny_game")


@pytest.fixture
def packed(tiny_game):
    """Has every kind of line: seat 1 crashes at its second decision."""
    crashing = Scripted((1, 0.25), BotFault(Cause.CRASHED, "Oh."))
    return play([Scripted((1, 0.5)), crashing, Scripted()]).replay


def refusal(data):
    with pytest.raises(ReplayError) as raised:
        verify(io.BytesIO(data) if isinstance(data, bytes) else file_of(data))
    return raised.value


def first(lines, kind):
    return next(index for index, line in enumerate(lines) if line["type"] == kind)


def leaves(value):
    """Each (container, key) that holds a plain value."""
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield from leaves(child) if isinstance(child, dict | list) else [(value, key)]


@pytest.mark.parametrize("game", game_ids())
def test_a_match_of_each_game_verifies(game):
    players = get_game(game).player_counts[0]
    result = play([HouseSeat("greedy", "luck") for _ in range(players)], game=game)
    verified = verify(io.BytesIO(result.replay))
    assert (verified.outcome, verified.decisions) == (result.outcome, sum(result.decisions))


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: codecs.BOM_UTF8 + text,
        lambda text: text.rstrip(),
        lambda text: text.replace(b"\n", b"\n \n"),
        lambda text: gzip.compress(codecs.BOM_UTF8 + text.replace(b"\n", b"\r\n")),
        lambda text: file_of(dict(sorted(x.items())) for x in lines_of(gzip.compress(text))).read(),
    ],
    ids=["unzipped", "crlf", "bom", "no-last-newline", "blank-lines", "zipped-again", "sorted"],
)
def test_a_replay_reads_the_same_however_it_was_saved(packed, resave, tmp_path):
    path = tmp_path / "replay.jsonl.gz"
    path.write_bytes(resave(gzip.decompress(packed)))
    assert verify(path) == verify(io.BytesIO(packed))


def test_changing_any_one_value_is_noticed_at_its_line_or_by_the_checksum(packed):
    lines = lines_of(packed)
    for number, line in enumerate(lines, 1):
        for holder, key in list(leaves(line)):
            if holder is line.get("text"):
                continue
            value = holder[key]
            holder[key] = value + "x" if isinstance(value, str) else (value or 0) + 1
            error = refusal(lines)
            assert error.line == number or "checksum fails" in error.cause, (number, key, error)
            holder[key] = value


def test_the_wording_of_events_is_no_part_of_the_rules(packed):
    lines = lines_of(packed)
    for kind in ("header", "decision"):
        lines[first(lines, kind)]["text"] = ["Seat 0 naps."]
    assert verify(file_of(lines)).outcome == verify(io.BytesIO(packed)).outcome


def test_dropping_repeating_or_swapping_any_line_is_noticed(packed):
    lines = lines_of(packed)
    for at, line in enumerate(lines):
        assert refusal(lines[:at] + lines[at + 1 :]).line in (at, at + 1)
        assert refusal([*lines[:at], line, *lines[at:]]).line == at + 2
        if at:
            assert refusal([*lines[: at - 1], line, lines[at - 1], *lines[at + 1 :]]).line == at


@pytest.mark.parametrize(
    ("kind", "change", "cause"),
    [
        ("header", {"seed": "another"}, "header.events[0].cards"),
        ("header", {"format": 2, "novelty": 1}, "has format 2, and this release reads format 1"),
        ("header", {"rules_version": 9}, "no version 9 of the rules of High Bid"),
        ("header", {"game": "chess"}, "no game 'chess'"),
        ("header", {"seats": []}, "seats 2 to 5, not 0"),
        ("decision", {"move": {"type": "bid", "card": 77}}, '"card": 77} is not legal for seat 0'),
        ("decision", {"seat": 2}, "seat 2 decides, but seat 0 is to act"),
        ("decision", {"events": []}, "decision.events[0] is absent"),
        ("decision", {"default": True}, "decision.default is true"),
        ("decision", {"\x1b[2J": 1}, "unknown field `?[2J`"),
        ("snapshot", {"scores": [0, 9, 0]}, "scores[1] is 9, but playing the match again gives 0"),
        ("forfeit", {"seat": 0}, "seat 0 forfeits, but it is not to act"),
        ("forfeit", {"time_left_ms": None}, "fails to start after play has begun"),
        ("outcome", {"places": [3, 1, 2]}, "outcome.places["),
    ],
)
def test_the_refusal_names_the_line_and_the_cause(packed, kind, change, cause):
    lines = lines_of(packed)
    index = first(lines, kind)
    lines[index] |= change
    assert str(error := refusal(lines)).startswith(f"line {index + 1}: ")
    assert cause in error.cause


def test_another_cause_of_forfeit_disagrees_with_the_outcome(packed):
    lines = lines_of(packed)
    lines[first(lines, "forfeit")]["cause"] = "timed-out"
    assert 'outcome.faults[1] is "crashed"' in refusal(lines).cause


def test_a_replay_under_other_rules_can_still_be_read(packed):
    lines = lines_of(packed)
    lines[0] |= {"game": "long-gone", "rules_version": 9}
    assert len(list(read_lines(file_of(lines)))) == len(lines)


def test_a_replay_cut_anywhere_is_called_truncated(packed):
    text = gzip.decompress(packed)
    cuts = [packed[:size] for size in range(2, len(packed), 37)] + [packed[:-1]]
    cuts += [text[:size] for size in range(text.index(b"\n"), len(text) - 1, 211)]
    for cut in cuts:
        assert "truncated" in (error := refusal(cut)).cause
        assert error.line


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<!doctype html>", "not a replay"),
        (b'{"detail": "Not found."}', "does not begin with a header"),
        ('{"type":"header"}'.encode("utf-16"), "UTF-8"),
        (b"\x1f\x8b" + bytes(30), "gzip data is damaged"),
        (gzip.compress(b"{}") * 2, "goes on after its gzip data"),
        (b"[" * 33 + b"]" * 33, "nest 32 levels"),
        (b"[" * 100_000, "nest 32 levels"),
        (b"0" * (replay.MAX_LINE_BYTES + 1), "a line may be 1 MB"),
        (b"\n" * (replay.MAX_LINES + 1), "200,000 lines"),
        (b"\x1f\x8b" + bytes(replay.MAX_PACKED_BYTES), "may be 16 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_replay_or_is_past_a_limit_is_refused(data, cause):
    assert cause in refusal(data).cause


@pytest.mark.parametrize("text", ["", "]", "}]}", "[{[", '"', '"]', "\\", '\\"]', '\\\\"[', "é\n"])
def test_nesting_is_counted_whatever_the_strings_hold(packed, text):
    def nested(levels):
        value = text
        for level in range(levels):
            value = [text, value, text] if level % 2 else {text: value, "beside": text}
        return value

    lines = lines_of(packed)
    lines[1]["state"] = nested(replay.MAX_NESTING - 1)
    assert len(list(read_lines(file_of(lines)))) == len(lines)
    lines[1]["state"] = nested(replay.MAX_NESTING)
    assert "nest 32 levels" in refusal(lines).cause


def test_a_line_that_is_due_keeps_to_the_limit_on_nesting(packed):
    header, snapshot, *_ = (line for _, line in read_lines(io.BytesIO(packed)))
    for _ in range(replay.MAX_NESTING):
        snapshot.state = [snapshot.state]
    with pytest.raises(ReplayError, match="nest 32 levels"):
        list(
            read_lines(
                io.BytesIO(msgspec.json.Encoder().encode_lines([header, snapshot])), [snapshot]
            )
        )


def test_a_bomb_is_refused_within_bounded_memory():
    packer = zlib.compressobj(wbits=31)
    start, megabyte = (
        packer.compress(bytes(2**20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2)
    )
    bomb = start + megabyte * 1000
    tracemalloc.start()
    try:
        assert "unpack to 64 MB" in refusal(bomb).cause
        assert tracemalloc.get_traced_memory()[1] < 3 * replay.MAX_UNPACKED_BYTES
    finally:
        tracemalloc.stop()


def test_fuzzed_replays_are_refused_or_mean_the_same(packed):
    rng = random.Random(1)
    original, lines = verify(io.BytesIO(packed)), lines_of(packed)
    oddities = [None, -1, 10**30, 0.5, float("nan"), "", "\ud800", "\0", [], [[]], {}, {"type": 1}]

    def with_odd_bytes(data):
        at = rng.randrange(len(data))
        return io.BytesIO(data[:at] + rng.randbytes(rng.randrange(3)) + data[at + 1 :])

    def with_odd_value():
        changed = copy.deepcopy(lines)
        line = rng.choice([changed[0], rng.choice(changed)])
        holder, key = rng.choice([*leaves(line), *((line, key) for key in line)])
        holder[key] = rng.choice(oddities)
        return file_of(changed)

    refused = 0
    for _ in range(300):
        for file in (
            with_odd_bytes(packed),
            with_odd_bytes(gzip.decompress(packed)),
            with_odd_value(),
        ):
            try:
                verified = verify(file)
                verified.header.text = original.header.text
                assert verified == original
            except ReplayError:
                refused += 1
    assert refused > 800
