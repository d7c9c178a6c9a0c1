"""A worker's attempts against a real web server, when disks fill and gateways fail."""

from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from engines import get_game
from ladder.access import SITE
from ladder.bots import presence
from ladder.bots.models import Bot, Gateway
from ladder.matches import challenges, recovery, services
from ladder.operations import worker_keys
from tests.support.gateways import Rig, start_message
from tests.support.rows import GAME, hello, hosted_bot, house_bot, remote_bot
from tests.support.site import wait_for
from workers import attempt, service, watchdog
from workers.hosting.host import Host
from workers.seats.base import GameFault, Overloaded, PlatformFault
from workers.seats.remote import RemoteSeat
from workers.tickets import Claim

pytestmark = pytest.mark.django_db(transaction=True)


def write_to_a_full_disk(*_):
    Path("/dev/full").write_bytes(b"x")


@pytest.fixture
def web(live_server, settings):
    return service.Service(live_server.url, settings.WORKER_TOKEN)


@pytest.fixture
def play(web, ada, tmp_path, monkeypatch):
    monkeypatch.setattr(attempt, "REST_AFTER_FAULT_SECONDS", 0)
    recovery.greet(hello())

    def play(bot):
        match = challenges.challenge(ada, GAME, [bot, house_bot("random")], {"round_cap": 1})
        attempt.attempt_match(Claim(match.pk, hello().name), web, Host(tmp_path, sandboxed=False))
        match.refresh_from_db()
        return match

    return play


def test_a_workers_full_disk_spends_no_attempt(play, web, ada, settings, monkeypatch):
    settings.MAX_ATTEMPTS = 1
    monkeypatch.setattr(web, "fetch_archive", write_to_a_full_disk)
    match = play(hosted_bot(ada, "mine"))
    assert (match.status, match.attempts.get().status) == ("queued", "aborted")
    assert Bot.objects.get(name="mine").demerits == 0


@pytest.mark.parametrize(
    ("fault", "demerits"), [(Overloaded, 0), (GameFault, 0), (PlatformFault, 4)]
)
def test_a_fault_that_no_bot_can_cause_costs_no_demerits(
    play, web, ada, monkeypatch, fault, demerits
):
    def fail(*_):
        raise fault("It went wrong.")

    monkeypatch.setattr(web, "fetch_archive", fail)
    assert play(hosted_bot(ada, "mine")).status == "queued"
    assert Bot.objects.get(name="mine").demerits == demerits


def test_a_build_that_is_lost_costs_only_its_own_bot(web, ada, bob, tmp_path, monkeypatch):
    def fail(*_):
        raise PlatformFault("A build was killed.")

    monkeypatch.setattr(web, "fetch_archive", fail)
    monkeypatch.setattr(attempt, "REST_AFTER_FAULT_SECONDS", 0)
    recovery.greet(hello())
    table = [hosted_bot(ada, "first").active_version, hosted_bot(bob, "second").active_version]
    match = services.create_match(services.default_terms(GAME), table, "ladder")
    attempt.attempt_match(Claim(match.pk, hello().name), web, Host(tmp_path, sandboxed=False))
    assert dict(Bot.objects.values_list("name", "demerits")) == {"first": 4, "second": 0}


@pytest.mark.parametrize("broken", ["greedy", "_set_up", "the worker"])
def test_a_slot_rests_after_a_fault_of_its_own_and_not_after_a_games(play, monkeypatch, broken):
    def fail(*_):
        raise ValueError("It went wrong.")

    rests = []
    monkeypatch.setattr(attempt, "time", SimpleNamespace(sleep=rests.append))
    where = (attempt, "_seat") if broken == "the worker" else (type(get_game(GAME)), broken)
    monkeypatch.setattr(*where, fail)
    match = play(house_bot("greedy"))
    assert match.status == "queued" and "It went wrong." in match.attempts.get().detail
    assert len(rests) == (broken == "the worker")


@pytest.mark.parametrize("endless", ["greedy", "_set_up"])
def test_a_game_that_never_returns_gives_its_slot_back(play, monkeypatch, endless):
    def loop(*_):
        while True:
            pass

    monkeypatch.setattr(watchdog, "LOOK_SECONDS", 0.05)
    # The default bank alone allows a minute.
    monkeypatch.setattr(watchdog, "SPARE_SECONDS", -59.5)
    monkeypatch.setattr(type(get_game(GAME)), endless, loop)
    match = play(house_bot("greedy"))
    assert match.status == "queued" and "endless loop" in match.attempts.get().detail


def test_a_result_waits_however_long_the_services_disk_is_full(play, monkeypatch):
    saves = iter([write_to_a_full_disk, write_to_a_full_disk, default_storage.save])
    monkeypatch.setattr(default_storage, "save", lambda *file: next(saves)(*file))
    monkeypatch.setattr(service, "REPORT_PATIENCE_SECONDS", 0)
    match = play(house_bot("random"))
    assert (match.status, match.attempts.count()) == ("finished", 1)


def test_a_seat_does_not_wait_for_a_bot_that_its_key_may_no_longer_reach(live_server, ada):
    _, secret = worker_keys.add(SITE, "lab")
    own, bot = service.Service(live_server.url, secret), remote_bot(ada, "far")
    seat = RemoteSeat(
        bot.pk, lambda: attempt.locate_bot(own, bot.pk, None), secret, grace_seconds=1
    )
    with pytest.raises(service.RefusedByService, match="No attempt of yours"):
        seat.start(start_message(), 1)


def test_a_bot_is_absent_only_while_a_gateway_would_let_it_in(web, monkeypatch):
    with Rig() as rig:
        bot, _ = rig.register("ada")
        gateway = rig.gateway()
        wait_for(Gateway.objects.exists, "the gateway to call in")
        monkeypatch.setattr(presence, "REDIAL_WITHIN", timedelta(hours=1))
        with pytest.raises(PlatformFault, match="no gateway"):
            attempt.locate_bot(web, bot.pk, None)

        monkeypatch.setattr(presence, "REDIAL_WITHIN", timedelta(0))
        assert attempt.locate_bot(web, bot.pk, None) is None

        gateway.kill()
        # Its row is still fresh, so only calling it shows that it is down.
        assert presence.open_gateway(timezone.now()) is not None
        with pytest.raises(PlatformFault, match="no gateway"):
            attempt.locate_bot(web, bot.pk, None)
