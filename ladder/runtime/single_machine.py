"""Every role on one machine, with a broker of its own unless REDIS_URL names one."""

import fcntl
import gc
import hashlib
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ladder.runtime import addresses, boot
from ladder.runtime.supervisor import Supervisor
from workers import environment
from workers.tickets import Queue

FIRST_ORGANISER = "organiser"
WORKER_NAME = "local"
WORKERS = [f"{queue}@{WORKER_NAME}" for queue in Queue]


def run(
    host: str, port: int, grpc_port: int, *, demo: bool, trust_bots: bool, cores: int | None
) -> None:
    addresses.require_free(host, port, "--port")
    addresses.require_free(host, grpc_port, "--grpc-port")
    local = addresses.reachable(host)
    local_url, gateway = f"http://{addresses.join(local, port)}", addresses.join(local, grpc_port)
    os.environ.setdefault("LADDER_URL", local_url)
    os.environ.setdefault("LADDER_GATEWAY_ADDRESS", gateway)
    os.environ.setdefault("LADDER_LOG_LEVEL", "WARNING")
    with _sole_use_of_data(), _private_folder() as private, Supervisor() as roles:
        # Roles are killed outright, so they cannot clear up their own temporary files.
        os.environ["TMPDIR"] = private
        broker = None if os.environ.get("REDIS_URL") else Path(private, "broker")
        if broker:
            os.environ["REDIS_URL"] = f"redis+socket://{broker}"
            roles.start("broker", "ladder.runtime.embedded_broker", str(broker))
        _prepare()
        serve = ("ladder", "serve")
        roles.fork("web server", *serve, "web", f"--host={host}", f"--port={port}")
        roles.fork("gateway", *serve, "gateway", f"--host={host}", f"--port={grpc_port}")
        if broker and not roles.wait_for("the broker", broker.exists):
            return
        roles.fork("scheduler", *serve, "scheduler")
        # A worker that started sooner would warn that it cannot reach the site.
        if not roles.wait_for("the web server", lambda: addresses.listening(local, port)):
            return
        for queue in Queue:
            flags = [f"--queue={queue}", f"--name={WORKER_NAME}", *["--trust-bots"] * trust_bots]
            flags += [f"--cores={cores}"] if cores else []
            roles.start(f"{queue} worker", *serve, "worker", *flags, LADDER_URL=local_url)
        if not roles.wait_for("the gateway", lambda: addresses.listening(local, grpc_port)):
            return
        if roles.wait_for("the workers to join", _workers_joined):
            if demo:
                _start_demo(roles, gateway)
            _announce()
            roles.keep_running()


@contextmanager
def _sole_use_of_data() -> Iterator[None]:
    folder = environment.data_folder()
    with (folder / "up.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise environment.CannotServe(
                f"Another `ladder up` is using {folder}. Stop it, or set LADDER_DATA."
            ) from None
        # Or a role would hold the lock for a moment after we were killed.
        os.register_at_fork(after_in_child=lock.close)
        yield


def _private_folder() -> tempfile.TemporaryDirectory[str]:
    """Not in the data folder, whose path may be too long for a socket's."""
    site = hashlib.sha256(bytes(environment.data_folder())).hexdigest()[:10]
    prefix = f"ladder-{site}-"
    for left_by_a_killed_run in Path(tempfile.gettempdir()).glob(f"{prefix}*"):
        shutil.rmtree(left_by_a_killed_run, ignore_errors=True)
    return tempfile.TemporaryDirectory(prefix=prefix, ignore_cleanup_errors=True)


def _prepare() -> None:
    boot.load_django()
    from django.db import connections

    from ladder.matches.recovery import forget_workers

    # A connection must not be carried across a fork.
    os.register_at_fork(before=connections.close_all)
    boot.prepare_site()
    forget_workers(WORKERS)
    gc.collect()
    gc.freeze()


def _workers_joined() -> bool:
    from ladder.bots.models import Worker

    return Worker.objects.filter(name__in=WORKERS).values("name").distinct().count() == len(WORKERS)


def _start_demo(roles: Supervisor, gateway: str) -> None:
    from ladder.runtime.demo import prepare_demo

    for name, key in prepare_demo().items():
        dial = {"LADDER_GATEWAY_ADDRESS": gateway, "LADDER_BOT_KEY": key}
        # An empty proxy is none. With --host, the gateway is here without being on loopback.
        roles.start(f"bot {name}", "ladder.runtime.demo_bot", **dial, grpc_proxy="")


def _announce() -> None:
    from django.conf import settings

    from ladder.accounts.models import User
    from ladder.accounts.services import create_user

    lines = [
        f"Tabletop Ladder is up at {settings.SITE_URL}",
        f"  Remote bots dial  {settings.GATEWAY_ADDRESS}",
        f"  Data is kept in   {settings.DATA_FOLDER}",
    ]
    if not User.objects.filter(is_organiser=True).exists():
        password = secrets.token_hex(8)
        create_user(FIRST_ORGANISER, password, organiser=True)
        lines.append(f"  First login       {FIRST_ORGANISER} / {password}  (shown only this once)")
    print(*lines, "Press Ctrl-C to stop.", sep="\n", flush=True)
