"""The whole service under workers that answer at once, on a four-seat ladder of 2,000 bots.

First a batch of matches goes through one step at a time, so that each step's CPU time can be told
from the others'. Then all the roles run freely, with the scheduler in its own process.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import timedelta
from functools import partial
from io import BytesIO
from urllib.parse import urlsplit
from uuid import uuid4

import redis
from django.conf import settings
from django.db import connection
from django.utils import timezone

from benchmarks.speed import ladder_age, site
from benchmarks.speed.figures import Figure, Scale
from benchmarks.speed.modes import PLAYERS, default_modes
from benchmarks.speed.timing import OURSELVES, Cost, Helpers
from engines import State
from engines.verify import verify
from ladder.access import SITE
from ladder.bots.models import Worker
from ladder.ladders import services as ladders
from ladder.ladders.models import Ladder, Season
from ladder.matches import dispatch
from ladder.operations import worker_keys
from tests.support.rows import hello
from tests.support.site import wait_for
from workers.broker import celery_app, send_match
from workers.referee import play_match
from workers.seats.house import HouseSeat
from workers.service import Service
from workers.tickets import Claim, Live, Report, SeatReport

GAME = "manila"
THREADS = 8
WEB, DATABASE, BROKER, SCHEDULER = "web", "PostgreSQL", "Redis", "scheduler"


class _Attempt:
    """A worker's part in a match. Its moves are random, but real, or they would not verify."""

    def __init__(self, service: Service, match_id: int) -> None:
        self._service, self._match_id, self._id = service, match_id, uuid4()

    def claim(self) -> None:
        self._ticket = self._service.claim(self._id, Claim(self._match_id, hello().name))

    def play(self) -> None:
        text: list[str] = []

        def watch(state: State) -> None:
            self._state = state
            text.extend(event.text() for event in state.events(None))

        seats = [HouseSeat("random") for _ in self._ticket.seats]
        result = self._result = play_match(self._ticket.plan, seats, watch)
        view, decisions = self._state.view(None), sum(result.decisions)
        # As much of the story as a heartbeat carries on average.
        self._live = Live(view, result.outcome.scores, decisions, text[: len(text) // 2], len(text))

    def heartbeat(self) -> None:
        self._service.heartbeat(self._id, self._live)

    def report(self) -> None:
        result = self._result
        seats = zip(result.faults, result.decisions, result.time_ms, result.logs, strict=True)
        report = Report(result.outcome, [SeatReport(*facts) for facts in seats])
        self._service.report(self._id, report, result.replay)

    def verify(self) -> None:
        verify(BytesIO(self._result.replay))

    def run(self) -> None:
        for step in self.claim, self.play, self.heartbeat, self.report:
            step()


class _Workers:
    """They take tasks from the broker, and call the site with a key and the workers' own client."""

    def __init__(self, stack: ExitStack, slots: int) -> None:
        self._service = Service(settings.SITE_URL, worker_keys.add(SITE, "bench", None)[1])
        welcome = self._service.hello(hello(slots=slots, takes_any_broker_queue=True))
        Worker.objects.update(seen_at=timezone.now() + timedelta(days=1))
        broker = stack.enter_context(celery_app().connection_for_read())
        self._tasks = stack.enter_context(broker.SimpleQueue(welcome.broker_queue, no_ack=True))
        self._threads = stack.enter_context(ThreadPoolExecutor(THREADS))

    def take(self, count: int) -> Iterator[_Attempt]:
        for _ in range(count):
            (match_id,), *_ = self._tasks.get(timeout=60).payload
            yield _Attempt(self._service, match_id)

    def do(self, step: Callable[[_Attempt], None], attempts: Iterable[_Attempt]) -> int:
        return len(list(self._threads.map(step, attempts)))


def measure(scale: Scale) -> Iterator[Figure]:
    batch, rounds = scale.pick((40, 3), quick=(4, 1))
    ladder_age.new_ladder(GAME, PLAYERS)
    Ladder.objects.update(max_waiting=batch)
    serve, port = partial(site.running, "ladder", "serve"), urlsplit(settings.SITE_URL).port
    with ExitStack() as stack:
        web = stack.enter_context(serve("web", f"--port={port}", port=port))
        workers = _Workers(stack, slots=batch)
        roles: dict[str, Iterable[int]] = {
            DATABASE: site.PostgresProcesses(),
            BROKER: [_broker_pid()],
        }
        # The first round loads the game, opens the connections and gives the planner some rows.
        _step_by_step(workers, batch, roles, rounds=1)
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
        roles[WEB] = site.family(web)
        yield from _figures_of_steps(_step_by_step(workers, batch, roles, rounds))

        Ladder.objects.update(paused=False)
        roles[SCHEDULER] = [stack.enter_context(serve("scheduler"))]
        yield from _running_freely(workers, batch, roles, rounds)
    yield from _verifying_each_game(scale.pick(3, quick=1))


def _step_by_step(workers: _Workers, batch: int, roles: Helpers, rounds: int) -> dict[str, Cost]:
    costs: dict[str, Cost] = defaultdict(Cost)
    send = partial(send_match, celery_app())

    def time(name: str, step: Callable[..., object], *arguments: object) -> None:
        def job() -> int:
            step(*arguments)
            return batch

        costs[name].add(job, helpers=roles)

    for _ in range(rounds):
        rated = _rated()
        Ladder.objects.update(paused=False, paced_at=timezone.now() - timedelta(seconds=1))
        time("Pair", ladders.tick, timezone.now())
        Ladder.objects.update(paused=True)
        time("Release", dispatch.release, timezone.now(), send)
        attempts = list(workers.take(batch))
        time("Claim", workers.do, _Attempt.claim, attempts)
        workers.do(_Attempt.play, attempts)
        time("Heartbeat", workers.do, _Attempt.heartbeat, attempts)
        time("Report", workers.do, _Attempt.report, attempts)
        time("Verify", list, map(_Attempt.verify, attempts))
        time("Rate", ladders.tick, timezone.now())
        if _rated() != rated + batch:
            raise RuntimeError("A match was not rated.")
    return costs


def _figures_of_steps(costs: dict[str, Cost]) -> Iterator[Figure]:
    for step, cost in costs.items():
        if step == "Verify":
            yield Figure("… the same replays, only verified", cost.cpu_ms(OURSELVES), "ms")
            continue
        name, role = (SCHEDULER, OURSELVES) if step in ("Pair", "Release", "Rate") else (WEB, WEB)
        yield Figure(f"{step}: CPU of the {name}", cost.cpu_ms(role), "ms")
        yield Figure(f"{step}: CPU of {DATABASE}", cost.cpu_ms(DATABASE), "ms")


def _running_freely(workers: _Workers, batch: int, roles: Helpers, rounds: int) -> Iterator[Figure]:
    def play(count: int) -> int:
        rated = _rated()
        workers.do(_Attempt.run, workers.take(count))
        wait_for(lambda: _rated() == rated + count, "the ratings")
        return count

    play(THREADS)
    cost = Cost()
    cost.add(partial(play, batch * rounds), helpers=roles)
    yield Figure("Running freely: matches, by the wall clock", cost.per_second, "/s")
    yield Figure("… for each core of the service", 1000 / cost.cpu_ms(*roles), "/s")
    for role in roles:
        yield Figure(f"… CPU for a match, {role}", cost.cpu_ms(role), "ms")
    yield Figure("… CPU for a match, the workers", cost.cpu_ms(OURSELVES), "ms")


def _verifying_each_game(games: int) -> Iterator[Figure]:
    for mode in default_modes():
        cost = Cost()
        for seed in map(str, range(games)):
            replay = mode.play([HouseSeat("greedy", seed) for _ in range(PLAYERS)], seed).replay
            cost.add(partial(_verify, replay))
        yield Figure(f"Verifying a game of greedy, {mode}", cost.cpu_ms(), "ms")


def _verify(replay: bytes) -> int:
    verify(BytesIO(replay))
    return 1


def _broker_pid() -> int:
    with redis.Redis.from_url(os.environ["REDIS_URL"]) as broker:
        return broker.info()["process_id"]


def _rated() -> int:
    return Season.objects.get().rated_matches
