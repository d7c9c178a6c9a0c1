"""Runs one Celery worker on one queue, known to the service for as long as it lives."""

import logging
import threading
import time
import warnings
from functools import cache

from celery import signals
from celery.exceptions import SecurityWarning

from engines import game_ids, get_game
from workers import environment, logs
from workers.attempt import attempt_match
from workers.broker import PLAY_TASK, celery_app
from workers.hosting.host import Host
from workers.hosting.languages import installed_languages
from workers.hosting.sandbox import sandbox_problem
from workers.hosting.staging import package_versions
from workers.service import Refused, Service, Unreachable
from workers.tickets import Hello, Queue, Welcome

logger = logging.getLogger(__name__)

RETRY_SECONDS = 1.0


def serve(name: str, queue: Queue, slots: int, trust_bots: bool) -> None:
    """Play matches until SIGTERM, and then finish those under way."""
    logs.configure({"loggers": {"celery": {"level": "WARNING"}}})
    app = celery_app()
    packages = environment.names("LADDER_BOT_PACKAGES")
    hello = _describe(name, queue, slots, trust_bots, packages)
    _join(hello)

    # Made at the first task, so that no connection is carried across Celery's fork.
    @cache
    def tools() -> tuple[Service, Host]:
        cache_folder = environment.data_folder() / "cache"
        return _service(), Host(cache_folder, sandboxed=not trust_bots, packages=packages)

    @app.task(name=PLAY_TASK)
    def play(match_id: int) -> None:
        attempt_match(match_id, name, *tools())

    # Root may run a worker: tasks are plain JSON, and the sandbox drops to another user.
    warnings.simplefilter("ignore", SecurityWarning)
    # With a receiver here, Celery leaves logging as we set it up.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    app.Worker(
        hostname=name,
        queues=[queue.value],
        pool_cls="prefork" if queue == Queue.CORE else "threads",
        concurrency=slots,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
        quiet=True,
    ).start()


def _service() -> Service:
    return Service(environment.service_url(), environment.worker_token())


def _describe(name: str, queue: Queue, slots: int, trust_bots: bool, packages: list[str]) -> Hello:
    rules_versions = {game_id: get_game(game_id).rules_version for game_id in game_ids()}
    hello = Hello(name, queue, slots, rules_versions, {}, {}, hosting_problem="")
    if queue == Queue.CORE:
        hello.hosting_problem = "" if trust_bots else sandbox_problem() or ""
        if hello.hosting_problem:
            logger.warning("This worker cannot run uploaded bots. %s", hello.hosting_problem)
        else:
            hello.languages = {found.id: found.version for found in installed_languages()}
            hello.packages = package_versions(packages)
    return hello


def _join(hello: Hello) -> None:
    service = _service()
    welcome = _wait_for_welcome(service, hello)
    if welcome.lacking:
        logger.warning("The site offers what this worker lacks: %s.", ", ".join(welcome.lacking))
    threading.Thread(target=_keep_calling, args=(service, hello, welcome), daemon=True).start()


def _wait_for_welcome(service: Service, hello: Hello) -> Welcome:
    while True:
        try:
            return service.hello(hello)
        except Unreachable as error:
            logger.info("Waiting for the service. %s", error)
            time.sleep(RETRY_SECONDS)
        except Refused as refusal:
            raise environment.CannotServe(f"The service turned us away. {refusal}") from None


def _keep_calling(service: Service, hello: Hello, welcome: Welcome) -> None:
    while True:
        time.sleep(welcome.call_every_seconds)
        try:
            welcome = service.hello(hello)
        except (Unreachable, Refused) as error:
            logger.warning("%s", error)
