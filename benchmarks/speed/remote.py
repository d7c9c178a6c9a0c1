"""Whole matches of remote bots through a gateway, beside a bare relay of the same messages.

Both have a caller, a grpc.aio server and a bot, in processes of their own. The baseline sends
messages that are already built, over streams that are already open, to a bot that does not read
them. Our side opens a stream for each seat, plays the game, and has two bots on the SDK.
"""

import random
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import cycle
from queue import SimpleQueue

import grpc
from django.conf import settings

from benchmarks.speed import remote_ends, site
from benchmarks.speed.figures import Figure, Scale
from benchmarks.speed.interleaving import beside_bare
from benchmarks.speed.modes import PAIR, Mode, default_modes
from benchmarks.speed.timing import OURSELVES
from engines.match import Match
from ladder.accounts.services import create_user
from ladder.bots import presence
from ladder.bots.models import Presence
from ladder.bots.services import register_bot
from protos.tabletop.v1.relay_pb2 import RelayRequest
from protos.tabletop.v1.relay_pb2_grpc import RelayServiceStub
from tests.support.site import free_port, wait_for
from workers.referee import Watch
from workers.seats.remote import RemoteSeat
from workers.seats.transcript import Transcript

SEEDS = ["a", "b", "c"]


def measure(scale: Scale) -> Iterator[Figure]:
    with ExitStack() as stack:

        def start(*arguments: str, port: int | None = None) -> int:
            return stack.enter_context(site.running(remote_ends.__name__, *arguments, port=port))

        address, gateway = stack.enter_context(site.gateway())
        # A gateway passes on any game's messages, so the same bots serve for all.
        keys = register_remote_bots(PAIR, default_modes()[0])
        port = free_port()
        relay = f"{site.LOOPBACK}:{port}"
        bare_helpers = {
            "gateway": [start("relay", relay, port=port)],
            "bots": [start("bot", relay)],
        }
        helpers = {
            "gateway": [gateway],
            "bots": [start("sdk", address, key) for key in keys.values()],
        }
        caller = BareCaller(stack.enter_context(grpc.insecure_channel(relay)))
        wait_for(lambda: Presence.objects.filter(capacity__gt=0).count() == PAIR, "the bots")

        for mode in scale.pick(default_modes(), quick=default_modes()[-1:]):
            play = partial(_play, mode, list(keys), cycle(SEEDS))
            exchange = partial(caller.exchange, cycle(_requests(mode)))
            # Each process imports the game on first meeting it.
            play(lambda state: None)
            exchange()
            seconds = scale.pick(8, quick=0)
            ours, bare = beside_bare(play, exchange, seconds, helpers, bare_helpers)
            rates = ours.per_cpu_second, "/s", bare.per_cpu_second
            yield Figure(f"Remote decisions, {mode}", *rates, at_least=0.7)
            yield Figure("  by the wall clock", ours.per_second, "/s", bare.per_second)
            for name, role in ("referee", OURSELVES), ("gateway", "gateway"), ("bots", "bots"):
                yield Figure(f"  CPU of the {name}", ours.cpu_ms(role), "ms", bare.cpu_ms(role))


def register_remote_bots(count: int, mode: Mode) -> dict[int, str]:
    """Their keys, by id."""
    owner = create_user("owner", "a benchmark's password", organiser=True)
    bots = [register_bot(owner, f"bot{n}", mode.game.id, "remote") for n in range(count)]
    return {bot.pk: str(key) for bot, key in bots}


class BareCaller:
    def __init__(self, channel: grpc.Channel) -> None:
        self._outbox: SimpleQueue[RelayRequest | None] = SimpleQueue()
        self._answers = RelayServiceStub(channel).Relay(iter(self._outbox.get, None))

    def exchange(self, requests: Iterator[RelayRequest]) -> None:
        self._outbox.put(next(requests))
        next(self._answers)


def _requests(mode: Mode) -> list[RelayRequest]:
    transcript = Transcript(Match(mode.plan("a"), lambda line: None).start_message(0))
    requests = []
    for question in mode.questions(SEEDS):
        transcript.record(question)
        requests.append(transcript.decide(question, 0))
    # Views grow in the course of a game, and a turn of the baseline is shorter than one.
    random.Random(0).shuffle(requests)
    return requests


def _play(mode: Mode, bots: list[int], seeds: Iterator[str], watch: Watch) -> int:
    seats = [RemoteSeat(bot, partial(presence.locate, bot), settings.WORKER_TOKEN) for bot in bots]
    return sum(mode.play(seats, next(seeds), watch).decisions)
