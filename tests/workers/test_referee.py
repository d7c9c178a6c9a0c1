import io

import pytest

from engines import State, get_game, house, replay
from engines.chance import seed_hash
from engines.faults import Cause
from engines.messages import Clock, Limits
from engines.replay import SeatInfo
from engines.verify import verify
from tests.support.tiny import GAME, Scripted, lines_of, play
from workers.referee import Plan, play_match
from workers.seats.base import BotFault, PlatformFault
from workers.seats.house import HouseSeat

pytestmark = pytest.mark.usefixtures("tiny_game")

CRASH = BotFault(Cause.CRASHED, "It printed a secret.")
NO_START = BotFault(Cause.COULD_NOT_START, "No such program.")


def causes(result):
    return [fault and fault.cause for fault in result.faults]


def test_a_seat_is_told_the_hash_but_not_the_seed_and_all_the_options():
    seats = [Scripted(), Scripted()]
    play(seats, seed="very secret")
    start = seats[1].messages[0]
    assert (start.seat, start.players, start.options) == (1, 2, {"length": "short"})
    assert start.seed_hash == seed_hash("very secret")
    assert "very secret" not in repr(seats[1].messages)


def test_each_seat_gets_its_own_ids_and_each_of_its_events_once():
    seats = [Scripted() for _ in range(3)]
    result = play(seats)
    state = get_game(GAME).start(3, "deal")
    expected = [state.events(seat) for seat in range(3)]
    while state.to_act is not None:
        state.apply(state.legal_moves()[0])
        expected = [events + state.events(seat) for seat, events in enumerate(expected)]
    for number, seat in enumerate(seats):
        _, *decides, end = seat.messages
        assert [message.id for message in decides] == [1, 2, 3]
        events = [event for message in [*decides, end] for event in message.events]
        assert events == expected[number]
        assert [event.seat for event in events if event.type == "dealt"] == [number]
        assert end.outcome == result.outcome == state.outcome()
    assert result.decisions == [3, 3, 3]


def test_the_bank_pays_for_each_answer_and_gains_the_increment():
    seat = Scripted((0, 0.4), (0, 0.7))
    result = play([seat, Scripted()], clock=Clock(bank_ms=1000, increment_ms=100))
    assert [message.time_left_ms for message in seat.messages[1:-1]] == [1000, 700, 100]
    assert (causes(result), result.time_ms) == ([None, None], [1100, 0])
    recorded = [line for line in lines_of(result.replay) if line.get("seat") == 0]
    assert [line["time_ms"] for line in recorded] == [400, 700, 0]


def test_only_a_remote_seat_is_allowed_for_lag():
    near, far = Scripted((0, 1.2)), Scripted((0, 1.2), (0, 0.25), remote=True)
    result = play([near, far, Scripted()], clock=Clock(bank_ms=1000, increment_ms=0))
    assert causes(result) == [Cause.TIMED_OUT, None, None]
    assert far.allowed == pytest.approx([1.3, 0.4, 0.4], abs=0.002)
    assert result.time_ms == [1000, 900, 0]


def test_increments_cannot_take_a_seat_past_its_total():
    seat = Scripted((0, 1), (0, 1))
    result = play([seat, Scripted()], clock=Clock(bank_ms=1000, increment_ms=5000, total_ms=1500))
    assert seat.allowed == [1, 0.5]
    assert causes(result) == [Cause.TIMED_OUT, None]


@pytest.mark.parametrize("index", [-1, 99])
def test_an_index_outside_the_moves_is_illegal_and_ends_a_duel(index):
    result = play([Scripted((index, 0)), Scripted()])
    assert causes(result) == [Cause.ILLEGAL_MOVE, None]
    assert f"index {index}" in result.faults[0].detail
    assert (result.outcome.places, result.outcome.reason) == ([2, 1], "forfeit")


def test_default_moves_play_on_and_forfeited_seats_rank_last_together():
    unforfeited = play([Scripted() for _ in range(4)]).outcome
    winner = unforfeited.places.index(1)
    other = (winner + 1) % 4
    seats = [Scripted(CRASH) if seat in (winner, other) else Scripted() for seat in range(4)]
    result = play(seats)
    assert (result.outcome.scores, result.outcome.reason) == (unforfeited.scores, "last-prize")
    assert result.outcome.places[winner] == result.outcome.places[other] == 3
    assert min(result.outcome.places) == 1
    assert (len(seats[winner].allowed), result.decisions[winner]) == (1, 0)
    assert seats[winner].messages[-1].outcome == result.outcome
    lines = lines_of(result.replay)
    assert {line["seat"] for line in lines if line.get("default")} == {winner, other}
    assert "secret" not in str(lines)
    assert verify(io.BytesIO(result.replay)).outcome == result.outcome


@pytest.mark.parametrize(
    ("starts", "places"),
    [([NO_START, None], [2, 1]), ([NO_START] * 2, [1, 1]), ([NO_START, None, NO_START], [2, 1, 2])],
)
def test_every_seat_gets_its_chance_to_start(starts, places):
    result = play([Scripted(at_start=fault) for fault in starts])
    assert causes(result) == [fault and Cause.COULD_NOT_START for fault in starts]
    assert (result.outcome.places, sum(result.decisions)) == (places, 0)
    assert verify(io.BytesIO(result.replay)).faults == causes(result)


@pytest.mark.parametrize("at_start", [True, False])
def test_a_platform_fault_names_its_seat_and_closes_them_all(at_start):
    fault = PlatformFault("The gateway is gone.")
    seats = [Scripted(), Scripted(at_start=fault) if at_start else Scripted(fault), Scripted()]
    with pytest.raises(PlatformFault) as raised:
        play(seats)
    assert raised.value.seat == 1
    assert [seat.closed for seat in seats] == [1, 1, 1]


def test_the_watcher_sees_every_position_and_can_abort():
    turns = []
    result = play([Scripted(), Scripted()], watch=lambda state: turns.append(state.turn))
    assert (turns[0], turns[-1], len(turns)) == (0, 8, sum(result.decisions) + 1)
    seats = [Scripted(), Scripted()]
    with pytest.raises(ZeroDivisionError):
        play(seats, watch=lambda state: 1 / (3 - state.turn))
    assert [seat.closed for seat in seats] == [1, 1]


@pytest.mark.parametrize(
    "limit", ["MAX_LINES", "MAX_UNPACKED_BYTES", "MAX_PACKED_BYTES", "MAX_LINE_BYTES"]
)
def test_a_replay_is_written_exactly_when_it_could_be_read(limit, monkeypatch):
    plan = Plan("m", GAME, {}, "deal", Clock(), Limits(), [SeatInfo("bot", None, "local")] * 2)

    def played(**options):
        return play_match(plan, [Scripted(), Scripted()], **options)

    whole = played()
    lines = replay.unpack(io.BytesIO(whole.replay)).splitlines(keepends=True)
    needed = {
        "MAX_LINES": len(lines),
        "MAX_UNPACKED_BYTES": sum(map(len, lines)),
        "MAX_PACKED_BYTES": len(whole.replay),
        "MAX_LINE_BYTES": max(map(len, lines)),
    }[limit]
    monkeypatch.setattr(replay, limit, needed)
    assert verify(io.BytesIO(played(needs_replay=True).replay)).outcome == whole.outcome
    monkeypatch.setattr(replay, limit, needed - 1)
    assert (played().replay, played().outcome) == (b"", whole.outcome)
    with pytest.raises(PlatformFault, match="too long for a replay"):
        played(needs_replay=True)


def test_a_match_without_a_replay_is_the_same_match_and_takes_no_snapshot(monkeypatch):
    plan = Plan("m", GAME, {}, "deal", Clock(), Limits(), [SeatInfo("bot", None, "local")] * 3)

    def played(**options):
        seats = [Scripted((1, 0.5)), Scripted((1, 0.25), CRASH), Scripted()]
        result = play_match(plan, seats, **options)
        return bool(result.replay), result.outcome, result.faults, [each.messages for each in seats]

    kept, *whole = played()
    assert played(keep_replay=False, needs_replay=True) == (kept, *whole) == (True, *whole)
    monkeypatch.delattr(State, "snapshot")
    assert played(keep_replay=False) == (False, *whole)


def test_usage_has_what_each_seat_could_measure():
    measured, unmeasured = Scripted((0, 5)), Scripted()
    measured.cpu_seconds, measured.peak_memory_kb = 1.5, 2049
    first, second, house_bot = play([measured, unmeasured, HouseSeat("random")]).usage
    assert (first.cpu_ms, first.peak_memory_mb) == (1500, 3)
    assert (second.cpu_ms, second.peak_memory_mb) == (None, None)
    assert 0 <= house_bot.cpu_ms <= house_bot.wall_ms + 1


def test_a_house_bot_does_not_forfeit_with_no_time_at_all():
    clock = Clock(bank_ms=0, increment_ms=0, total_ms=0)
    assert causes(play([HouseSeat("random"), HouseSeat("greedy")], clock=clock)) == [None, None]


@pytest.mark.parametrize("bot", [lambda *_: 1 / 0, lambda *_: "no move"])
def test_a_broken_house_bot_is_our_fault(bot, monkeypatch):
    monkeypatch.setitem(house.HOUSE_BOTS, "broken", bot)
    with pytest.raises(PlatformFault, match="house bot broken") as raised:
        play([Scripted(), HouseSeat("broken")])
    assert raised.value.seat == 1


def test_a_house_bots_luck_is_its_own_and_not_the_seeds():
    def moves(luck):
        result = play([HouseSeat("random", luck) for _ in range(5)], options={"length": "long"})
        return [line.get("move") for line in lines_of(result.replay)]

    assert moves("a") == moves("a") != moves("b")
    assert moves(None) != moves(None)
