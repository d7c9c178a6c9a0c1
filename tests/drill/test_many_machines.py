"""What a deployment promises, on one cluster. Each test brings the workers that it needs."""

import threading
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from itertools import groupby

import psycopg
import pytest
import redis

from ladder.runtime.addresses import listening
from ladder.sdk.client import Client
from ladder.sdk.remote import ChoosePlayer
from tests.drill.cluster import Cluster
from tests.drill.contest import GAME, LADDER, Contest
from tests.support.site import DEADLINE_SECONDS, wait_for

RIVAL = f"{GAME}-random"


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster, Contest(cluster) as contest:
        for port in cluster.web_front.ports + cluster.gateway_front.ports:
            wait_for(partial(listening, "127.0.0.1", port), f"port {port}")
        yield contest


@pytest.fixture
def cluster(contest):
    yield contest.site
    stop_workers(contest.site)


def stop_workers(cluster):
    while cluster.workers:
        worker = cluster.workers.pop()
        worker.process.terminate()
        worker.process.wait(DEADLINE_SECONDS)


def query(cluster, *statement):
    with psycopg.connect(cluster.postgres.url) as database:
        return database.execute(*statement).fetchone()[0]


def slots_offered(cluster, worker):
    pools = f"%@{worker.name}"
    return query(cluster, "SELECT sum(slots) FROM bots_worker WHERE name LIKE %s", [pools])


class Thinker:
    """A remote bot that thinks about its first move until it is told to go on."""

    def __init__(self):
        self.asked, self.go_on = threading.Event(), threading.Event()
        self.attempts = set()

    def choose(self, turn):
        self.attempts.add(turn.start.match)
        self.asked.set()
        self.go_on.wait(DEADLINE_SECONDS)
        return turn.moves[0]


@contextmanager
def connected(contest, name, matches=1):
    bot, key = Thinker(), contest.add_remote_bot(name)
    dial = {"address": contest.site.gateway, "key": key, "matches": matches}
    client = Client(lambda: ChoosePlayer(bot.choose), **dial)
    threading.Thread(target=client.run, daemon=True).start()
    try:
        wait_for(lambda: contest.get(f"bots/{name}/")["online"], f"{name} to connect")
        yield bot
    finally:
        bot.go_on.set()
        client.stop()


def challenge(contest, *bots):
    fields = {"game": GAME, "bots": bots, "options": {"round_cap": 1}}
    return contest.send("POST", "matches/", json=fields)["id"]


def began(match):
    return datetime.fromisoformat(match["started_at"])


def played_cleanly(contest, match_id):
    route = f"matches/{match_id}/"
    wait_for(lambda: contest.get(route)["finished_at"], route)
    match = contest.get(route)
    assert (match["status"], {seat["fault"] for seat in match["seats"]}) == ("finished", {None})
    return match


def test_a_match_carries_on_through_another_gateway_and_another_web_process(contest, cluster):
    cluster.add_worker("--queue=remote")
    with connected(contest, "wanderer") as bot:
        match = challenge(contest, "wanderer", RIVAL)
        wait_for(bot.asked.is_set, "the first decision")
        front = cluster.gateway_front
        lost = [cluster.gateways[front.ports.index(front.latest)], cluster.webs[0]]
        for role in lost:
            role.kill()
        cluster.gateways.remove(lost[0])
        cluster.webs.remove(lost[1])
        bot.go_on.set()
        played_cleanly(contest, match)
    assert bot.attempts == {f"{match}-1"}


def test_on_sigterm_a_worker_finishes_its_matches_and_takes_no_more(contest, cluster):
    worker = cluster.add_worker("--cores=2", "--trust-bots")
    contest.add_hosted_bot("resident")
    contest.wait_until_validated("resident")
    with connected(contest, "ponderer", matches=2) as bot:
        one_on_each_queue = [challenge(contest, "ponderer", each) for each in (RIVAL, "resident")]
        wait_for(lambda: len(bot.attempts) == 2, "both matches to begin")
        worker.process.terminate()
        wait_for(lambda: slots_offered(cluster, worker) == 0, "the worker to offer no slots")
        later = challenge(contest, RIVAL, RIVAL)
        cluster.workers.remove(worker)
        bot.go_on.set()
        assert worker.process.wait(DEADLINE_SECONDS) == 0
        for match in one_on_each_queue:
            played_cleanly(contest, match)
    assert bot.attempts == {f"{match}-1" for match in one_on_each_queue}
    assert contest.get(f"matches/{later}/")["status"] == "queued"
    contest.send("POST", f"matches/{later}/cancel/")


def test_validations_then_tournaments_pass_the_ladder_at_the_broker(contest, cluster):
    flags = ["--queue=core", "--cores=1", "--trust-bots"]
    cluster.add_worker(*flags)
    for name in ("one", "other"):
        contest.add_hosted_bot(name)
        contest.wait_until_validated(name)
    stop_workers(cluster)
    # Matches are released for this worker, and stay where they are, as it listens elsewhere.
    cluster.add_worker(*flags, REDIS_URL=cluster.redis.url.replace("/0", "/1"))
    broker = redis.from_url(cluster.redis.url)
    broker.flushdb()

    def wait_for_priorities(count):
        wait_for(lambda: len(broker.keys("core*")) == count, f"tasks of {count} priorities")

    contest.open_ladder(["one", "other"])
    wait_for_priorities(1)
    contest.send("PATCH", f"ladders/{LADDER}/", json={"paused": True})
    contest.start_tournament()
    wait_for_priorities(2)
    contest.add_hosted_bot("newcomer")
    wait_for_priorities(3)
    released = query(
        cluster,
        "SELECT array_agg(id) FROM matches_match WHERE status = 'queued' AND released_at NOTNULL",
    )
    cluster.add_worker(*flags)
    played = sorted((played_cleanly(contest, each) for each in released), key=began)
    purposes = [purpose for purpose, _ in groupby(match["purpose"] for match in played)]
    assert purposes == ["validation", "tournament", "ladder"]
    wait_for(lambda: not contest.unfinished(), "the tournament")


def test_either_scheduler_runs_the_site_alone(contest, cluster):
    cluster.add_worker("--queue=core", "--cores=1")
    for scheduler in list(cluster.schedulers):
        scheduler.kill()
        cluster.schedulers.remove(scheduler)
        played_cleanly(contest, challenge(contest, RIVAL, RIVAL))
        scheduler.start()
        cluster.schedulers.append(scheduler)
