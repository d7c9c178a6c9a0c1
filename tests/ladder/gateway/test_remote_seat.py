"""Whose fault a silence is, and that a bot which comes back has lost nothing."""

import json
import signal
import time
from datetime import timedelta
from unittest.mock import Mock

import psutil
import pytest
from django.utils import timezone
from grpc import StatusCode

from engines.faults import Cause
from engines.messages import End
from engines.records import Outcome
from ladder.bots import presence
from ladder.bots.models import Bot, Presence
from tests.support.gateways import ask, start_message
from tests.support.site import DEADLINE_SECONDS, wait_for
from workers.seats import relay, remote, spare_channels
from workers.seats.base import BotFault, PlatformFault


def cause_of(future):
    assert isinstance(future.exception(), BotFault)
    return future.exception().fault.cause


def test_one_stream_carries_several_matches_and_ignores_old_answers(rig, gateway):
    bot, key = rig.register("ada")
    stream = rig.connect(gateway, bot, key, offer=2)
    one, two = rig.seated(bot, stream, "one"), rig.seated(bot, stream, "two")
    first = ask(one, 5)
    of_one = stream.expect("decide")
    second = ask(two, 5)
    stream.answer(stream.expect("decide"), 2)
    assert second.result().move_index == 2

    assert (of_one.match, of_one.id, of_one.move_count) == ("one", 5, 3)
    assert json.loads(of_one.view_json) == {"turn": 5}
    assert json.loads(of_one.moves_json) == ["a", "b", "c"]
    stream.send(move={"match": "one", "id": 4, "index": 0})
    stream.answer(of_one, -1)
    assert first.result().move_index == -1

    one.end(End(["last"], Outcome([2, 1], [-3, 9], "goal")))
    one.close()
    end = stream.expect("end")
    assert (json.loads(end.events_json), list(end.outcome.scores)) == (["last"], [-3, 9])
    two.close()
    assert stream.expect("abort").match == "two"


def test_a_finished_seat_leaves_its_connection_to_the_next(rig, gateway, monkeypatch):
    dial = Mock(wraps=spare_channels.open_channel)
    monkeypatch.setattr(spare_channels, "open_channel", dial)
    monkeypatch.setattr(relay, "FLUSH_SECONDS", DEADLINE_SECONDS)
    bot, key = rig.register("ada")

    def play_two_at_once(stream):
        for seat in [rig.seated(bot, stream, match) for match in ("one", "two")]:
            seat.end(End([], Outcome([1, 2], [1, 0], "goal")))
            seat.close()
            stream.expect("end")

    stream = rig.connect(gateway, bot, key, offer=2)
    play_two_at_once(stream)
    play_two_at_once(stream)
    assert dial.call_count == 2

    gateway.kill()
    gateway.start()
    play_two_at_once(rig.connect(gateway, bot, key, offer=2))


def test_a_bot_that_reconnects_anywhere_is_told_everything_again_on_its_own_clock(rig, gateway):
    other = rig.gateway()
    bot, key = rig.register("ada")
    stream = rig.connect(gateway, bot, key)
    seat = rig.seated(bot, stream)
    for number, (destination, hang_up) in enumerate(
        [(gateway, True), (gateway, False), (other, True), (gateway, False)], start=1
    ):
        answer = ask(seat, number)
        asked = stream.expect("decide")
        assert json.loads(asked.events_json) == [number]
        time.sleep(0.1)
        if hang_up:
            stream.hang_up()
        stream = rig.connect(destination, bot, key)
        assert json.loads(stream.get_ready().components_json) == {"cards": [1, 2]}
        again = stream.expect("decide")
        assert json.loads(again.events_json) == list(range(1, number + 1))
        assert (again.id, again.view_json) == (number, asked.view_json)
        assert again.time_left_ms < asked.time_left_ms
        stream.answer(again, 1)
        assert answer.result().move_index == 1


def test_a_bot_forfeits_for_its_own_absence_silence_or_crash(rig, gateway):
    bot, key = rig.register("ada")
    with pytest.raises(BotFault) as absent:
        rig.seat(bot).start(start_message(), 0.3)
    assert absent.value.fault.cause == Cause.NO_SHOW

    stream = rig.connect(gateway, bot, key)
    with pytest.raises(BotFault) as unready:
        rig.seat(bot).start(start_message("unready"), 0.3)
    assert unready.value.fault.cause == Cause.COULD_NOT_START
    stream.expect("start")

    silent, crashing, leaving = (rig.seated(bot, stream, match) for match in "abc")
    assert cause_of(ask(silent, 1, seconds=0.3)) == Cause.TIMED_OUT
    stream.send(crash={"match": "b", "detail": "Traceback\nKeyError: 3"})
    assert cause_of(ask(crashing, 1)) == Cause.CRASHED
    assert crashing.log() == "Traceback\nKeyError: 3"
    stream.hang_up()
    wait_for(lambda: presence.locate(bot.pk) is None, "the row to go")
    assert cause_of(ask(leaving, 1, seconds=0.5)) == Cause.DISCONNECTED


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_restarted_gateway_pauses_the_clock(rig, gateway, how):
    bot, key = rig.register("ada")
    stream = rig.connect(gateway, bot, key)
    seat = rig.seated(bot, stream)
    gateway.signal(how)
    gateway.process.join()
    assert stream.ending() == StatusCode.UNAVAILABLE
    if how == signal.SIGTERM:
        assert gateway.process.exitcode == 0
        assert not Bot.objects.get(pk=bot.pk).online

    answer = ask(seat, 1, seconds=1)
    gateway.start()
    # Longer than its clock, at a gateway that is up and has never seen it.
    time.sleep(1.2)
    stream = rig.connect(gateway, bot, key)
    stream.expect("start")
    decide = stream.expect("decide")
    assert decide.time_left_ms == 1000
    stream.answer(decide, 2)
    assert answer.result() == (2, 0)


def test_a_gateway_that_stays_lost_is_our_fault_even_for_a_match_that_begins_later(rig, gateway):
    bot, key = rig.register("ada")
    seat = rig.seated(bot, rig.connect(gateway, bot, key), grace_seconds=0.6)
    gateway.kill()
    assert isinstance(ask(seat, 1, seconds=0.1).exception(), PlatformFault)

    Presence.objects.update(expires_at=timezone.now() - timedelta(hours=1))
    with pytest.raises(PlatformFault, match="gateway"):
        rig.seat(bot, grace_seconds=0.6).start(start_message(), 0.1)


def test_a_frozen_gateway_is_not_taken_for_a_slow_bot(rig, gateway, monkeypatch):
    bot, key = rig.register("ada")
    seat = rig.seated(bot, rig.connect(gateway, bot, key), grace_seconds=1)
    monkeypatch.setattr(remote, "GATEWAY_TIMEOUT_SECONDS", 0.3)
    gateway.signal(signal.SIGSTOP)
    frozen = psutil.Process(gateway.process.pid)
    wait_for(lambda: frozen.status() == psutil.STATUS_STOPPED, "the gateway to stop", pause=0.01)
    assert isinstance(ask(seat, 1, seconds=0.1).exception(), PlatformFault)


def test_a_service_that_cannot_say_where_the_bot_is_costs_it_nothing():
    def locate():
        raise PlatformFault("the service is away")

    with pytest.raises(PlatformFault, match="the service is away"):
        remote.RemoteSeat(1, locate, "token", grace_seconds=0.3).start(start_message(), 0.1)


def test_a_lost_bot_is_excused_until_a_gateway_has_long_been_there_for_it(rig):
    bot, _ = rig.register("ada")
    now = timezone.now()
    presence.arrive("dead:1", [presence.Offer(bot.pk, "dead-0", 1)], now - timedelta(hours=1))
    presence.forget_lost(accepting_since=now - timedelta(seconds=5), now=now)
    assert presence.locate(bot.pk) == "dead:1"
    presence.forget_lost(accepting_since=now - timedelta(minutes=5), now=now)
    assert presence.locate(bot.pk) is None


def test_the_time_that_the_service_takes_to_say_a_bot_is_away_is_not_the_bots():
    answers = []

    def locate():
        if not answers:
            time.sleep(1.6)
        answers.append(None)

    with pytest.raises(BotFault):
        remote.RemoteSeat(1, locate, "token").start(start_message(), 1.5)
    assert len(answers) > 1
