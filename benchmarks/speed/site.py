"""A site of the benchmark's own: PostgreSQL, Redis, and whichever roles it starts."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory

import psutil

from ladder.runtime import addresses
from ladder.runtime.boot import load_django
from tests.support.servers import Postgres, Redis
from tests.support.site import free_port, wait_for

LOOPBACK = "127.0.0.1"


@contextmanager
def scratch_site() -> Iterator[None]:
    """Points this process, and those that it starts, at an empty site, and loads Django."""
    with Postgres() as postgres, Redis() as redis, TemporaryDirectory() as data:
        for name in [name for name in os.environ if name.startswith(("LADDER_", "DJANGO_"))]:
            del os.environ[name]
        os.environ.update(
            DATABASE_URL=postgres.url,
            REDIS_URL=redis.url,
            LADDER_DATA=data,
            LADDER_URL=f"http://{LOOPBACK}:{free_port()}",
            LADDER_LOG_LEVEL="WARNING",
        )
        load_django()
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        call_command("createcachetable", verbosity=0)
        yield


@contextmanager
def running(module: str, *arguments: str, port: int | None = None) -> Iterator[int]:
    """The process id of `python -m module`, once it listens on its port, if it has one."""
    process = subprocess.Popen([sys.executable, "-m", module, *arguments], stdout=sys.stderr)
    try:
        if port:
            wait_for(lambda: addresses.listening(LOOPBACK, port), f"port {port}")
        yield process.pid
    finally:
        for pid in family(process.pid):
            with suppress(psutil.Error):
                psutil.Process(pid).kill()
        process.wait()


@contextmanager
def gateway() -> Iterator[tuple[str, int]]:
    """Its address, and its process id."""
    port = free_port()
    with running("ladder", "serve", "gateway", f"--port={port}", port=port) as pid:
        yield f"{LOOPBACK}:{port}", pid


def family(pid: int) -> list[int]:
    return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]


class PostgresProcesses:
    """Their ids, looked up at each use. Those that vacuum come and go, and are left out."""

    def __iter__(self) -> Iterator[int]:
        from django.db import connection

        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pid FROM pg_stat_activity WHERE backend_type NOT LIKE '% worker'"
            )
            return iter([pid for (pid,) in cursor.fetchall()])
