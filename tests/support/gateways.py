"""Real gateway processes on the test database, and bots and seats that tests drive by hand."""

import multiprocessing
import os
import queue
import threading
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import partial

import grpc
from django.conf import settings
from django.db import connection
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from engines.messages import Clock, Decide, Limits, Start
from engines.replay import SeatInfo
from ladder.bots import presence
from ladder.bots import services as bots
from protos.channels import bearer, open_channel
from protos.tabletop.v1 import bot_pb2 as pb
from tests.support import gateway_process
from tests.support.rows import GAME, make_user
from tests.support.site import DEADLINE_SECONDS, free_port, wait_for
from workers.referee import Plan, play_match
from workers.seats.house import HouseSeat
from workers.seats.remote import RemoteSeat

PATIENT = Clock(start_ms=120_000, bank_ms=120_000)
_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload([gateway_process.__name__])


def in_background(function, *arguments):
    future = Future()

    def work():
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)
        finally:
            connection.close()

    threading.Thread(target=work, daemon=True).start()
    return future


class Gateway:
    def __init__(self, certificate=None, key=None, options=None):
        self._options = options or {}
        self.port = free_port()
        self.ca_file = certificate
        self.address = f"{'grpcs://localhost' if certificate else '127.0.0.1'}:{self.port}"
        self._tls = certificate, key

    def start(self):
        shared = connection.settings_dict["NAME"], settings.WORKER_TOKEN, self._options
        arguments = *shared, f"127.0.0.1:{self.port}", self.address, *self._tls
        self.process = _processes.Process(target=gateway_process.serve, args=arguments)
        self.process.start()
        wait_for(lambda: self.admits_bots() or not self.process.is_alive(), "the gateway")
        assert self.process.is_alive()

    def signal(self, number):
        os.kill(self.process.pid, number)

    def admits_bots(self):
        with open_channel(self.address, self.ca_file) as channel, suppress(grpc.RpcError):
            request = HealthCheckRequest(service="tabletop.v1.BotService")
            status = HealthStub(channel).Check(request, timeout=10).status
            return status == HealthCheckResponse.SERVING

    def kill(self):
        self.process.kill()
        self.process.join()


class RawBot:
    """One stream, with nothing of the SDK in between."""

    def __init__(self, address, key, offer=1):
        self._channel = open_channel(address)
        self._outbox, self._inbox = queue.SimpleQueue(), queue.SimpleQueue()
        self.notices = []
        play = self._channel.stream_stream(
            "/tabletop.v1.BotService/Play", response_deserializer=pb.PlayResponse.FromString
        )
        self.call = play(iter(self._outbox.get, None), metadata=bearer(key))
        threading.Thread(target=self._read, daemon=True).start()
        if offer is not None:
            self.send(offer={"matches": offer})

    def _read(self):
        with suppress(grpc.RpcError):
            for response in self.call:
                if response.HasField("notice"):
                    self.notices.append(response.notice)
                else:
                    self._inbox.put(response)
        self._inbox.put(None)

    def send(self, raw=None, **message):
        self._outbox.put(pb.PlayRequest(**message).SerializeToString() if raw is None else raw)

    def expect(self, kind):
        response = self._inbox.get(timeout=DEADLINE_SECONDS)
        assert response is not None, self.call.details()
        assert response.WhichOneof("message") == kind
        return getattr(response, kind)

    def get_ready(self):
        start = self.expect("start")
        self.send(ready={"match": start.match})
        return start

    def answer(self, decide, index=0):
        self.send(move={"match": decide.match, "id": decide.id, "index": index})

    def has_mail(self):
        return not self._inbox.empty()

    def ending(self):
        wait_for(self.call.done, "the stream to end")
        return self.call.code()

    def hang_up(self):
        self._channel.close()
        self._outbox.put(None)


class Rig(ExitStack):
    """Starts gateways, bots and seats, and ends them all on leaving."""

    def __init__(self):
        super().__init__()
        self.owner = make_user("owner", organiser=True)

    def gateway(self, **settings):
        gateway = Gateway(**settings)
        self.callback(gateway.kill)
        gateway.start()
        return gateway

    def register(self, name):
        return bots.register_bot(self.owner, name, GAME, "remote")

    def dial(self, gateway, key, **options):
        stream = RawBot(gateway.address, key, **options)
        self.callback(stream.hang_up)
        return stream

    def connect(self, gateway, bot, key, **options):
        stream = self.dial(gateway, key, **options)
        assert stream.expect("welcome").bot == bot.name
        wait_until_held(bot, gateway)
        return stream

    def seat(self, bot, **options):
        locate = partial(presence.locate, bot.pk)
        seat = RemoteSeat(bot.pk, locate, settings.WORKER_TOKEN, **options)
        self.callback(seat.close)
        return seat

    def seated(self, bot, stream, match="m1", **options):
        """A seat whose bot has said that it is ready."""
        seat = self.seat(bot, **options)
        started = in_background(seat.start, start_message(match), DEADLINE_SECONDS)
        assert stream.get_ready().match == match
        started.result(DEADLINE_SECONDS)
        return seat

    def play(self, bot, match="m1", watch=None, **options):
        """A whole match of the bot, in seat 0, against the greedy house bot."""
        infos = [SeatInfo(bot.name, 1, "remote"), SeatInfo("greedy", None, "house")]
        plan = Plan(match, GAME, {}, "seed", PATIENT, Limits(), infos)
        return play_match(plan, [self.seat(bot, **options), HouseSeat("greedy", "luck")], watch)


def wait_until_held(bot, gateway):
    wait_for(lambda: presence.locate(bot.pk) == gateway.address, f"{bot} to be online")


def start_message(match="m1"):
    return Start(
        match=match,
        game=GAME,
        seat=0,
        players=2,
        options={},
        rules_version=1,
        components={"cards": [1, 2]},
        clock=Clock(),
        limits=Limits(),
        seed_hash="abc",
    )


def ask(seat, id, seconds=DEADLINE_SECONDS):
    """The future answer to a decision of three moves, whose one event is its own id."""
    message = Decide(id, {"turn": id}, [id], ["a", "b", "c"], round(seconds * 1000))
    return in_background(seat.decide, message, seconds)
