"""Runs one Celery worker on one queue, known to the service for as long as it lives."""

import gc
import logging
import os
import signal
import threading
import time
import warnings
from uuid import uuid4

import billiard
from celery import Celery, signals
from celery.exceptions import SecurityWarning

from engines import game_ids, get_game
from workers import environment, logs
from workers.attempt import attempt_match
from workers.broker import PLAY_TASK, VISIT_TASK, celery_app
from workers.environment import CannotServe
from workers.hosting.host import Host
from workers.hosting.languages import installed_builders, installed_languages
from workers.hosting.sandbox import sandbox_problem
from workers.hosting.staging import installed_extras, package_versions
from workers.seats.base import PlatformFault
from workers.service import Refused, RefusedByService, Service, Unreachable
from workers.tickets import Claim, Hello, Queue, Welcome
from workers.visits import Visitor

logger = logging.getLogger(__name__)
logger.addFilter(logs.Seldom())

RETRY_SECONDS = 1.0


def serve(name: str, queue: Queue, slots: int, trust_bots: bool) -> None:
    """Play matches until SIGTERM, and then finish those under way."""
    logs.configure({"loggers": {"celery": {"level": "WARNING"}}})
    logs.name_broken_games()
    app = celery_app()
    packages = [*environment.names("LADDER_BOT_PACKAGES"), *installed_extras()]
    hello = _describe(name, queue, slots, trust_bots, packages)
    membership = _Membership(hello)
    welcome = membership.join()
    broker_queues = [welcome.broker_queue or queue.value, *filter(None, [welcome.friendly_queue])]
    # This process never uses these while it forks, so no connection is carried across.
    service = _service()
    host = Host(environment.data_folder() / "cache", sandboxed=not trust_bots, packages=packages)

    @app.task(name=PLAY_TASK)
    def play(match_id: int) -> None:
        attempt_match(Claim(match_id, name, hello.instance), service, host)

    visitor = Visitor(service, host)

    @app.task(name=VISIT_TASK)
    def visit(friendly_id: int) -> None:
        visitor.visit(friendly_id)

    signals.worker_shutting_down.connect(membership.offer_no_slots)
    exit_code = _consume(app, name, queue, broker_queues, slots)
    if membership.refusal:
        raise _turned_away(membership.refusal)
    if not membership.draining:
        raise CannotServe(f"Worker {name} broke down, with exit code {exit_code}. See its log.")


def _consume(
    app: Celery, name: str, queue: Queue, broker_queues: list[str], slots: int
) -> int | None:
    # Root may run a worker: tasks are plain JSON, and the sandbox drops to another user.
    warnings.simplefilter("ignore", SecurityWarning)
    # With a receiver here, Celery leaves logging as we set it up.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    # It reports each try at a broker that is away.
    logging.getLogger("celery.worker.consumer.consumer").addFilter(logs.Seldom())
    # On macOS the default is a fresh interpreter, which would not know our task.
    billiard.set_start_method("fork", force=True)
    worker = app.Worker(
        hostname=name,
        queues=broker_queues,
        pool_cls="prefork" if queue == Queue.CORE else "threads",
        concurrency=slots,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
        quiet=True,
    )
    # Or each collection in a child would copy the pages that it shares with us.
    gc.freeze()
    worker.start()
    return worker.exitcode


def _service() -> Service:
    return Service(environment.service_url(), environment.worker_token())


def _describe(name: str, queue: Queue, slots: int, trust_bots: bool, packages: list[str]) -> Hello:
    rules: dict[str, list[int] | int] = {
        game_id: get_game(game_id).rules_versions for game_id in game_ids()
    }
    hello = Hello(name, queue, slots, rules, {}, {}, "", instance=uuid4().hex)
    hello.takes_any_broker_queue = True
    if queue == Queue.CORE:
        hello.hosting_problem = "" if trust_bots else sandbox_problem() or ""
        if hello.hosting_problem:
            logger.warning("This worker cannot run uploaded bots. %s", hello.hosting_problem)
        else:
            hello.languages = {found.id: found.version for found in installed_languages()}
            hello.builders = installed_builders()
            hello.packages = _offered(packages)
    return hello


def _offered(packages: list[str]) -> dict[str, str]:
    try:
        return package_versions(packages)
    except PlatformFault as fault:
        raise CannotServe(f"{fault} Install it, or take it out of LADDER_BOT_PACKAGES.") from None
    except ValueError as error:
        problem = str(error).splitlines()[0]
        raise CannotServe(f"LADDER_BOT_PACKAGES is not a list of packages: {problem}.") from None


def _turned_away(refusal: Refused) -> CannotServe:
    return CannotServe(f"The service turned us away. {refusal}")


class _Membership:
    """Tells the service that this worker is there, until the service no longer wants it."""

    def __init__(self, hello: Hello) -> None:
        self._hello = hello
        self._service = _service()
        self._calling = threading.Lock()
        self.draining = False
        self.refusal: Refused | None = None

    def join(self) -> Welcome:
        welcome = self._wait_for_welcome()
        if lacking := ", ".join(welcome.lacking):
            logger.warning("The site offers what this worker lacks: %s.", lacking)
        # A child forked in the middle of a call would inherit the resolver's and OpenSSL's locks.
        os.register_at_fork(
            before=self._calling.acquire,
            after_in_parent=self._calling.release,
            after_in_child=self._calling.release,
        )
        threading.Thread(target=self._keep_calling, args=(welcome,), daemon=True).start()
        return welcome

    def offer_no_slots(self, **_: object) -> None:
        self.draining, self._hello.slots = True, 0

    def _wait_for_welcome(self) -> Welcome:
        while True:
            try:
                return self._service.hello(self._hello)
            except Unreachable as error:
                logger.warning("Waiting for the service. %s", error)
                time.sleep(RETRY_SECONDS)
            except Refused as refusal:
                raise _turned_away(refusal) from None

    def _keep_calling(self, welcome: Welcome) -> None:
        while self.refusal is None:
            time.sleep(welcome.call_every_seconds)
            try:
                with self._calling:
                    welcome = self._service.hello(self._hello)
            except RefusedByService as refusal:
                # If it stayed, it would swallow the tasks that it may no longer claim.
                self.refusal = refusal
                os.kill(os.getpid(), signal.SIGTERM)
            except Exception as error:
                logger.warning("%s", error)
