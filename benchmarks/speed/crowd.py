"""One gateway with a thousand bots, each on a connection of its own, and fifty matches at once."""

import asyncio
import random
import resource
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import grpc
import psutil
from django.conf import settings
from django.utils import timezone

from benchmarks.speed import site
from benchmarks.speed.figures import Figure, Scale
from benchmarks.speed.modes import PLAYERS, Mode
from benchmarks.speed.remote import register_remote_bots
from benchmarks.speed.timing import cpu_of
from engines import get_game
from ladder.bots.models import Presence
from protos.channels import CHANNEL_OPTIONS, bearer
from protos.tabletop.v1 import bot_pb2 as pb
from protos.tabletop.v1.bot_pb2_grpc import BotServiceStub
from workers.referee import Result, play_match
from workers.seats.remote import RemoteSeat

CONNECT_WITHIN_SECONDS = 120
# It has the largest messages.
MODE = Mode(get_game("manila"), {})


def measure(scale: Scale) -> Iterator[Figure]:
    # Long enough for keep-alive pings to go both ways, and for every presence row to be renewed.
    bots, matches, seconds = scale.pick((1000, 50, 25), quick=(8, 2, 0))
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(4 * 1024, most_files), most_files))
    keys = register_remote_bots(bots, MODE)
    with site.gateway() as (address, pid):
        crowd = Crowd(address, pid)
        asyncio.run(crowd.run(keys, matches, seconds))
    held = f"{bots:,} bots, {matches} matches at once"
    yield Figure(f"Gateway's peak memory, {held}", crowd.peak_bytes / 1e6, "MB", at_most=500)
    yield Figure("Dropped bots, restarted seats and forfeits", crowd.drops, "drops", at_most=0)
    decisions = sum(sum(result.decisions) for result in crowd.results)
    yield Figure("Matches played meanwhile", len(crowd.results), "matches")
    yield Figure("Gateway's CPU for a decision", 1000 * crowd.gateway_cpu / decisions, "ms")


class Crowd:
    def __init__(self, address: str, gateway_pid: int) -> None:
        self._address, self._gateway = address, psutil.Process(gateway_pid)
        self._starts = 0
        self.results: list[Result] = []
        self.peak_bytes = self.drops = 0
        self.gateway_cpu = 0.0

    async def run(self, keys: dict[int, str], matches: int, seconds: float) -> None:
        bots = [asyncio.create_task(self._be_a_bot(key)) for key in keys.values()]
        async with asyncio.timeout(CONNECT_WITHIN_SECONDS):
            while await _online() < len(keys) - sum(bot.done() for bot in bots):
                await asyncio.sleep(0.2)
        ids, until = list(keys), time.monotonic() + seconds
        cpu_before, fewest_online = cpu_of([self._gateway.pid]), len(keys)
        with ThreadPoolExecutor(matches) as threads:
            tables = [
                threads.submit(self._keep_playing, ids[n::matches][:PLAYERS], until)
                for n in range(matches)
            ]
            while not all(table.done() for table in tables):
                self.peak_bytes = max(self.peak_bytes, self._gateway.memory_info().rss)
                fewest_online = min(fewest_online, await _online())
                await asyncio.sleep(0.5)
        self.gateway_cpu = cpu_of([self._gateway.pid]) - cpu_before
        self.results = [result for table in tables for result in table.result()]
        lost = max(sum(bot.done() for bot in bots), len(keys) - fewest_online)
        restarted = abs(self._starts - PLAYERS * len(self.results))
        forfeits = sum(bool(fault) for result in self.results for fault in result.faults)
        self.drops = lost + restarted + forfeits

    def _keep_playing(self, bots: list[int], until: float) -> list[Result]:
        results: list[Result] = []
        while not results or time.monotonic() < until:
            seats = [RemoteSeat(bot, lambda: self._address, settings.WORKER_TOKEN) for bot in bots]
            results.append(play_match(MODE.plan(f"{bots} {len(results)}"), seats))
        return results

    async def _be_a_bot(self, key: str) -> None:
        """It never dials again, so it ends only if it is dropped."""
        async with grpc.aio.insecure_channel(self._address, CHANNEL_OPTIONS) as channel:
            stream = BotServiceStub(channel).Play(metadata=bearer(key))
            await stream.write(pb.PlayRequest(offer=pb.Offer(matches=1)))
            async for response in stream:
                if response.HasField("start"):
                    self._starts += 1
                    await stream.write(pb.PlayRequest(ready=pb.Ready(match=response.start.match)))
                elif response.HasField("decide"):
                    asked = response.decide
                    index = random.randrange(asked.move_count)
                    move = pb.Move(match=asked.match, id=asked.id, index=index)
                    await stream.write(pb.PlayRequest(move=move))


async def _online() -> int:
    return await Presence.objects.filter(capacity__gt=0, expires_at__gt=timezone.now()).acount()
