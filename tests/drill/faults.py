"""Each fault strikes a cluster, lasts a while, and starts again whatever it stopped."""

import os
import signal
import subprocess
import time
from contextlib import ExitStack, suppress

import psutil
from celery import Celery

from tests.drill.cluster import LEASE_SECONDS
from tests.drill.liar import Liar
from tests.drill.processes import is_ours, send
from tests.drill.small_disk import keep_full
from tests.support.playing import LIES
from tests.support.site import DEADLINE_SECONDS, wait_for
from workers.broker import send_match
from workers.tickets import Queue

LOOPS_PER_CORE = 3


def _kill(victims, seconds):
    for victim in victims:
        victim.kill()
    time.sleep(seconds)
    for victim in victims:
        victim.start()


def _any_while(chance):
    """From a blink, which only breaks connections, to longer than a lease."""
    return chance.choice([0, 0.25, 0.5, 1.25]) * LEASE_SECONDS


def _caught_playing(workers):
    """A worker's process that is in the middle of a hosted bot's match, stopped there."""

    def hosts_a_bot(process):
        with suppress(psutil.NoSuchProcess):
            return is_ours(process) and any(each.name() == "bwrap" for each in process.children())
        return False

    def catch():
        for worker in workers:
            for process in filter(hosts_a_bot, worker.family()):
                send([process], signal.SIGSTOP)
                return worker, process
        return None

    return wait_for(catch, "a worker that is playing", pause=0.05)


def _in_any_order(roles, chance):
    return chance.sample(roles, len(roles))


def kill_worker(contest, chance):
    worker, _ = _caught_playing(_in_any_order(contest.site.workers, chance))
    _kill([worker], _any_while(chance))


def kill_match_process(contest, chance):
    """As the kernel does when memory runs out. The worker itself lives on."""
    _, process = _caught_playing(_in_any_order(contest.site.workers, chance))
    send([process], signal.SIGKILL)


def freeze_worker(contest, chance):
    worker, _ = _caught_playing(_in_any_order(contest.site.workers, chance))
    family = worker.family()
    send(family, signal.SIGSTOP)
    time.sleep(LEASE_SECONDS * chance.uniform(1.25, 1.75))
    send(family, signal.SIGCONT)


def kill_gateway(contest, chance):
    _kill([chance.choice(contest.site.gateways)], _any_while(chance))


def kill_every_gateway(contest, chance):
    _kill(contest.site.gateways, LEASE_SECONDS * chance.uniform(1, 1.5))


def kill_web(contest, chance):
    _kill([chance.choice(contest.site.webs)], _any_while(chance))


def kill_every_web(contest, chance):
    _kill(contest.site.webs, LEASE_SECONDS * chance.uniform(1, 1.5))


def kill_scheduler(contest, chance):
    _kill([chance.choice(contest.site.schedulers)], _any_while(chance))


def restart_redis_empty(contest, chance):
    _kill([contest.site.redis], _any_while(chance))


def restart_postgres(contest, chance):
    _kill([contest.site.postgres], _any_while(chance))


def deliver_tasks_twice(contest, chance):
    """For the latest matches, be they queued, running or over."""
    with Celery(broker=contest.site.redis.url) as app:
        for match in contest.matches() * 2:
            all_remote = all(seat["bot"] in contest.remote for seat in match["seats"])
            send_match(app, match["id"], Queue.REMOTE if all_remote else Queue.CORE, priority=0)


def lying_worker(contest, chance):
    """Its first lie is caught. Its second cannot be, until its matches are played again."""
    liar = Liar(contest)
    assert not liar.is_believed(chance.choice(LIES))
    liar.frame_a_bot()
    contest.send("POST", f"workers/{liar.name}/play-again/", json={"reason": "It lied."})
    wait_for(lambda: not contest.get(f"workers/{liar.name}/")["attempts"]["due"], "the recall")


def revoked_worker(contest, chance):
    """In the middle of a match. It must leave by itself, and comes back with a new key."""
    worker, process = _caught_playing([contest.keyed_worker])
    contest.send("POST", f"workers/{contest.key_name}/revoke/")
    send([process], signal.SIGCONT)
    assert worker.process.wait(DEADLINE_SECONDS) == 1
    contest.key_name, worker.settings["LADDER_WORKER_TOKEN"] = contest.add_key()
    worker.start()


def busy_machine(contest, chance):
    """A bot that needs most of its clock plays beside three busy loops for each core."""
    with ExitStack() as loops:
        for _ in range(LOOPS_PER_CORE * len(os.sched_getaffinity(0))):
            loop = ["timeout", str(DEADLINE_SECONDS), "sh", "-c", "while :; do :; done"]
            loops.callback(loops.enter_context(subprocess.Popen(loop)).terminate)
        contest.play_the_thinker()


def full_disk(contest, chance):
    """The disk of the service's files. Its database has another."""
    keep_full(contest.site.files, LEASE_SECONDS * chance.uniform(0.5, 1.5))


FAULTS = [
    kill_worker,
    kill_match_process,
    freeze_worker,
    kill_gateway,
    kill_every_gateway,
    kill_web,
    kill_every_web,
    kill_scheduler,
    restart_redis_empty,
    restart_postgres,
    deliver_tasks_twice,
    lying_worker,
    revoked_worker,
    busy_machine,
    full_disk,
]


def schedule(count, chance):
    """Every kind comes once before any comes again."""
    rounds = range(count // len(FAULTS) + 1)
    return [fault for _ in rounds for fault in _in_any_order(FAULTS, chance)][:count]
