"""Who may connect, and what the presence rows say about them."""

import asyncio

import grpc
import pytest
from django.db import connection
from grpc import StatusCode
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from ladder.access import SITE
from ladder.accounts.services import issue_token
from ladder.bots import services as bots
from ladder.bots.models import Bot, Presence
from ladder.gateway import server
from ladder.matches import challenges
from ladder.matches import services as matches
from ladder.operations import worker_keys
from protos.channels import bearer, open_channel
from protos.tabletop.v1.relay_pb2 import RelayRequest
from protos.tabletop.v1.relay_pb2_grpc import RelayServiceStub
from tests.support.gateways import ask, in_background
from tests.support.rows import GAME, house_bot
from tests.support.site import DEADLINE_SECONDS, wait_for
from tests.support.workers import Caller
from workers.seats.relay import GatewayLost, RelayStream


def row_of(bot, **wanted):
    return Presence.objects.filter(bot=bot, **wanted).first()


def wait_for_renewals(bot, count=1):
    for _ in range(count):
        before = row_of(bot).expires_at
        wait_for(lambda before=before: row_of(bot, expires_at__gt=before), "a renewal")


def test_presence_follows_the_connection_and_its_offers(rig, gateway):
    bot, key = rig.register("ada")
    stream = rig.connect(gateway, bot, key, offer=None)
    assert row_of(bot).capacity is None
    stream.send(offer={"matches": 3})
    wait_for(lambda: row_of(bot, capacity=3), "the offer")
    stream.send(offer={"matches": 4_000_000_000})
    wait_for(lambda: row_of(bot, capacity=64), "the capped offer")
    wait_for_renewals(bot)
    Presence.objects.all().delete()
    wait_for(lambda: row_of(bot, capacity=64), "a lost row to be written again")
    stream.hang_up()
    wait_for(lambda: not row_of(bot), "the row to go")


def test_only_a_current_bot_key_connects(rig, gateway):
    bot, key = rig.register("ada")
    for wrong in ("", "nonsense", key[:-1], bot.key_hash, issue_token(rig.owner)):
        assert rig.dial(gateway, wrong).ending() == StatusCode.UNAUTHENTICATED

    stream = rig.connect(gateway, bot, key)
    new_key = bots.rotate_key(SITE, bot)
    assert stream.ending() == StatusCode.UNAUTHENTICATED
    assert rig.dial(gateway, key).ending() == StatusCode.UNAUTHENTICATED

    stream = rig.connect(gateway, bot, new_key)
    rig.owner.is_active = False
    rig.owner.save()
    assert stream.ending() == StatusCode.UNAUTHENTICATED


def test_the_newest_connection_replaces_the_old_on_any_gateway(rig, gateway):
    other = rig.gateway()
    bot, key = rig.register("ada")
    first = rig.connect(gateway, bot, key)
    second = rig.connect(gateway, bot, key)
    assert first.ending() == StatusCode.ABORTED
    third = rig.connect(other, bot, key)
    assert second.ending() == StatusCode.ABORTED
    wait_for_renewals(bot, 2)
    assert row_of(bot).gateway == other.address
    assert not third.call.done()


def test_a_draining_bot_is_released_only_once_its_paired_matches_are_over(rig, gateway):
    bot, key = rig.register("ada")
    stream = rig.connect(gateway, bot, key)
    paired = challenges.challenge(
        rig.owner, GAME, [Bot.objects.get(pk=bot.pk), house_bot("random")]
    )
    stream.send(offer={"matches": 0})
    wait_for(lambda: row_of(bot, capacity=0), "the offer")
    wait_for_renewals(bot, 4)
    assert not stream.call.done()
    matches.cancel(SITE, paired)
    assert stream.ending() == StatusCode.OK


def test_the_relay_needs_the_worker_token(rig, gateway):
    bot, key = rig.register("ada")
    stream = rig.connect(gateway, bot, key)
    intrusion = [
        RelayRequest(attach={"bot_id": bot.pk, "match": "m"}),
        RelayRequest(to_bot={"start": {"match": "m"}}),
    ]
    with open_channel(gateway.address) as channel:
        for metadata in (None, bearer(""), bearer(key)):
            with pytest.raises(grpc.RpcError) as refusal:
                list(RelayServiceStub(channel).Relay(iter(intrusion), metadata=metadata))
            assert refusal.value.code() == StatusCode.UNAUTHENTICATED
    assert not stream.has_mail()


def test_a_workers_key_reaches_a_bot_only_about_the_match_that_it_holds(rig, gateway):
    (bot, key), (bystander, _) = rig.register("ada"), rig.register("bob")
    stream, lab = rig.connect(gateway, bot, key), Caller("lab")
    held = lab.claim(challenges.challenge(rig.owner, GAME, [bot, house_bot("random")])).name

    def attach(secret, bot, match):
        relay = RelayStream(gateway.address, secret, None)
        rig.callback(relay.close)
        relay.send(RelayRequest(attach={"bot_id": bot.pk, "match": match}))
        assert relay.receive(DEADLINE_SECONDS).HasField("attached")
        return relay

    other = Caller("other").secret
    for wrong in [(lab.secret, bystander, held), (lab.secret, bot, "0-1"), (other, bot, held)]:
        with pytest.raises(GatewayLost, match="PERMISSION_DENIED"):
            attach(*wrong)
    relay = attach(lab.secret, bot, held)
    for message in [
        {"abort": {"match": "0-1"}},
        {"start": {"match": "0-1"}},
        {"start": {"match": held}},
    ]:
        relay.send(RelayRequest(to_bot=message))
    assert stream.expect("start").match == held
    for again in [
        {"start": {"match": held}},
        *({"decide": {"match": held, "id": n}} for n in (1, 2)),
    ]:
        relay.send(RelayRequest(to_bot=again))
    assert stream.expect("decide").id == 1
    worker_keys.revoke(SITE, lab.key)
    assert relay.receive(DEADLINE_SECONDS).HasField("detached")
    assert stream.expect("abort").match == held


def test_reflection_describes_the_service_and_the_port_is_not_shared(gateway):
    with open_channel(gateway.address) as channel:
        described = ProtoReflectionDescriptorDatabase(channel)
        assert "tabletop.v1.BotService" in described.get_services()
        proto = described.FindFileContainingSymbol("tabletop.v1.BotService")
    assert list(proto.dependency) == []

    second = in_background(asyncio.run, server._serve(gateway.address, gateway.address, None))
    assert "Is the port in use?" in str(second.exception(60))


def test_matches_go_on_while_the_database_is_away(rig, gateway):
    (ada, ada_key), (bob, bob_key) = rig.register("ada"), rig.register("bob")
    stream = rig.connect(gateway, ada, ada_key)
    seat = rig.seated(ada, stream)
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE bots_bot RENAME TO away")
        try:
            if connection.vendor == "postgresql":
                cursor.execute(
                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                    "WHERE datname = current_database() AND pid <> pg_backend_pid()"
                )
            wait_for(lambda: not gateway.admits_bots(), "the gateway to notice")
            assert rig.dial(gateway, bob_key).ending() == StatusCode.UNAVAILABLE
            answer = ask(seat, 1)
            stream.answer(stream.expect("decide"), 2)
            assert answer.result().move_index == 2
        finally:
            cursor.execute("ALTER TABLE away RENAME TO bots_bot")
    wait_for(gateway.admits_bots, "the gateway to recover")
    rig.connect(gateway, bob, bob_key)
    wait_for_renewals(ada)
    assert not stream.call.done()
