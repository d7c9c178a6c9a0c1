"""A real `ladder up` in processes of its own, on PostgreSQL and Redis if the run has them."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

DEADLINE_SECONDS = 180
MOST_HELD_PORTS = 64
QUICK_LOGINS = {"DJANGO_SETTINGS_MODULE": "tests.support.site_settings"}
# For a site outside the checkout, and for one whose passwords are kept.
AS_RELEASED = {"DJANGO_SETTINGS_MODULE": "ladder.settings"}


_held_ports = []


def free_port():
    """On Linux it stays bound, so no other test is given it. A server can still listen there."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    port = holder.getsockname()[1]
    _held_ports.append(holder)
    if len(_held_ports) > (MOST_HELD_PORTS if sys.platform == "linux" else 0):
        _held_ports.pop(0).close()
    return port


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_for(condition, what, seconds=DEADLINE_SECONDS, pause=0.2):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"Gave up waiting for {what}.")
        time.sleep(pause)
    return value


@contextmanager
def own_servers():
    """An empty database and Redis keyspace, on the servers that this test run was given."""
    settings = {}
    with ExitStack() as stack:
        if url := os.environ.get("DATABASE_URL"):
            import psycopg

            name = f"site_{uuid.uuid4().hex}"
            server = stack.enter_context(psycopg.connect(url, autocommit=True))
            server.execute(f"CREATE DATABASE {name}")
            stack.callback(server.execute, f"DROP DATABASE {name} WITH (FORCE)")
            settings["DATABASE_URL"] = urlsplit(url)._replace(path=f"/{name}").geturl()
        if url := os.environ.get("REDIS_URL"):
            import redis

            number = 1 + redis.from_url(url).incr("test sites") % 15
            settings["REDIS_URL"] = urlsplit(url)._replace(path=f"/{number}").geturl()
            redis.from_url(settings["REDIS_URL"]).flushdb()
        yield settings


class Site:
    def __init__(self, folder, **settings):
        self.folder = folder
        self.port, self.grpc_port = free_port(), free_port()
        self.url, self.gateway = f"http://127.0.0.1:{self.port}", f"127.0.0.1:{self.grpc_port}"
        self.environment = (
            os.environ | AS_RELEASED | {"LADDER_DATA": str(folder / "data")} | settings
        )
        self.command = [sys.executable, "-m", "ladder"]
        self.process = None

    def start(self, *flags):
        ports = [f"--port={self.port}", f"--grpc-port={self.grpc_port}"]
        with (self.folder / "up.log").open("w") as log:
            self.process = subprocess.Popen(
                [*self.command, "up", *ports, *flags],
                env=self.environment,
                stdout=log,
                stderr=log,
            )
        wait_for(lambda: "Ctrl-C" in self.output() or self.process.poll() is not None, "ladder up")
        assert self.process.poll() is None, self.output()

    def start_quietly(self, empty_database):
        """It trusts bots, so needs no sandbox."""
        (data := self.folder / "data").mkdir(mode=0o700)
        shutil.copy(empty_database, data)
        self.start("--trust-bots")
        self.quieten()

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
            self.process.wait(DEADLINE_SECONDS)

    def output(self):
        return (self.folder / "up.log").read_text()

    def ladder(self, *arguments, cwd=None, **settings):
        """Run a `ladder` command beside this site."""
        return subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.environment | settings,
            cwd=cwd,
            capture_output=True,
            text=True,
            timeout=DEADLINE_SECONDS,
        )

    def first_login(self):
        """An API client of the organiser that the first start printed."""
        name, password = re.search(r"First login +(\S+) / (\S+)", self.output()).groups()
        login = self.api().post("tokens/", json={"name": name, "password": password})
        return self.api(login.json()["token"])

    def quieten(self):
        """Leave the cores to the test: house bots do not play alone, nor `search` at all."""
        api = self.first_login()
        for ladder in api.get("ladders/").json()["results"]:
            route = f"ladders/{ladder['slug']}/"
            api.patch(route, json={"idle_matches_per_hour": 0, "paused": False}).raise_for_status()
            api.delete(f"{route}entries/{ladder['game']}-search/").raise_for_status()
        for match in api.get("matches/?purpose=ladder").json()["results"]:
            api.post(f"matches/{match['id']}/cancel/")

    def add_user(self, name, organiser=False):
        """The new user's `name`, `password` and `token`."""
        added = self.ladder("user", "add", name, "--json", *["--organiser"] * organiser)
        assert added.returncode == 0, added.stderr
        return json.loads(added.stdout)

    def api(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # It is plain HTTP, and loading the certificates takes longer than most requests.
        address = f"{self.url}/api/v1/"
        return httpx.Client(base_url=address, headers=headers, timeout=60, verify=False)


@contextmanager
def new_site(folder, **settings):
    """A site that has not started yet, and that is stopped on leaving."""
    with own_servers() as servers:
        site = Site(folder, **servers | QUICK_LOGINS | settings)
        try:
            yield site
        finally:
            site.stop()
