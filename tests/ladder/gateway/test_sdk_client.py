"""The Python SDK's side of a connection."""

import threading

import pytest

from engines.faults import Cause
from ladder.access import SITE
from ladder.bots import services as bots
from ladder.sdk import connect
from ladder.sdk.client import Client, GaveUp, KeyRefused
from ladder.sdk.remote import ChoosePlayer
from tests.support.gateways import in_background, wait_until_held
from tests.support.site import DEADLINE_SECONDS


def run_client(rig, gateway, bot, key, choose, params=None, **options):
    client = Client(
        lambda: ChoosePlayer(choose, params), address=gateway.address, key=key, **options
    )
    rig.callback(client.stop)
    running = in_background(client.run)
    wait_until_held(bot, gateway)
    return client, running


def test_killing_the_gateway_mid_decision_changes_nothing_in_the_match(rig, gateway):
    bot, key = rig.register("ada")
    events, restarted = {}, []

    def choose(turn):
        events.setdefault(turn.start.match, {})[turn.id] = turn.events
        if turn.start.match == "broken" and turn.id == 8 and not restarted:
            restarted.append(gateway.kill())
            gateway.start()
        return turn.moves[turn.id * turn.params["stride"] % len(turn.moves)]

    run_client(rig, gateway, bot, key, choose, {"stride": 1})
    calm, broken = rig.play(bot, "calm"), rig.play(bot, "broken")
    assert restarted
    assert calm.faults == broken.faults == [None, None]
    assert (broken.outcome, broken.decisions) == (calm.outcome, calm.decisions)
    assert events["broken"][8] == [event for id in range(1, 9) for event in events["calm"][id]]
    assert events["broken"][9] == events["calm"][9]


def test_matches_run_side_by_side_and_an_error_forfeits_only_its_own(rig, gateway):
    bot, key = rig.register("ada")
    both_thinking = threading.Barrier(2, timeout=DEADLINE_SECONDS)

    def choose(turn):
        if turn.id == 1:
            both_thinking.wait()
        if turn.start.match == "doomed":
            raise KeyError("\ud800 no such card")
        return turn.moves[0]

    said = []
    client, running = run_client(rig, gateway, bot, key, choose, matches=2, say=said.append)
    doomed, sound = in_background(rig.play, bot, "doomed"), in_background(rig.play, bot, "sound")
    fault = doomed.result().faults[0]
    assert fault.cause == Cause.CRASHED
    assert "no such card" in fault.detail
    assert "in choose" in doomed.result().logs[0]

    client.drain()
    assert sound.result().faults == [None, None]
    assert running.result(DEADLINE_SECONDS) is None
    assert any(line.startswith("Match sound: place") for line in said)


def test_a_client_gives_up_when_replaced_or_when_its_key_is(rig, gateway):
    bot, key = rig.register("ada")
    _, first = run_client(rig, gateway, bot, key, None)
    _, second = run_client(rig, gateway, bot, key, None)
    with pytest.raises(GaveUp, match="newer connection"):
        first.result(DEADLINE_SECONDS)
    bots.rotate_key(SITE, bot)
    with pytest.raises(KeyRefused, match="replaced or revoked"):
        second.result(DEADLINE_SECONDS)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({}, "LADDER_BOT_KEY"),
        ({"key": "bot_\u2026"}, "Copy it again"),
        ({"key": "k", "matches": 0}, "1 to 64"),
        ({"key": "k", "address": "http://127.0.0.1:1"}, "HOST:PORT"),
        ({"key": "k", "address": "grpcs://127.0.0.1:1", "ca_file": "absent.pem"}, "absent.pem"),
    ],
)
def test_a_wrong_call_of_connect_exits_with_the_reason(arguments, complaint, monkeypatch):
    monkeypatch.delenv("LADDER_BOT_KEY", raising=False)
    with pytest.raises(SystemExit, match=complaint):
        connect(print, **arguments)
