"""A deployment on loopback: PostgreSQL, Redis, and two of every role behind balancers."""

import secrets
from contextlib import ExitStack
from itertools import count

from tests.drill import processes
from tests.drill.balancer import Balancer
from tests.drill.processes import Role
from tests.support.servers import Postgres, Redis
from tests.support.site import free_port

LEASE_SECONDS = 6


def files_in(folder):
    return folder / "service" / "files"


class Cluster(ExitStack):
    """It has no workers until they are added."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.files = files_in(folder)
        self.workers = []
        self._worker_numbers = count(1)

    def __enter__(self):
        try:
            self._start()
        except BaseException:
            self.close()
            raise
        return self

    def _start(self):
        self.postgres, self.redis = self.enter_context(Postgres()), self.enter_context(Redis())
        self.web_front = self.enter_context(Balancer([free_port(), free_port()]))
        self.gateway_front = self.enter_context(Balancer([free_port(), free_port()]))
        self.url, self.gateway = f"http://{self.web_front.address}", self.gateway_front.address
        self.worker_settings = processes.environment(
            LADDER_URL=self.url, REDIS_URL=self.redis.url, LADDER_WORKER_TOKEN=secrets.token_hex(32)
        )
        self.settings = self.worker_settings | {
            "DATABASE_URL": self.postgres.url,
            "LADDER_DATA": str(self.folder / "service"),
            "LADDER_LEASE_SECONDS": str(LEASE_SECONDS),
        }
        self.token = processes.ask("tests.drill.prepare", self.settings)
        self.webs = [
            self._serve(f"web-{number}", self.settings, "web", f"--port={port}", "--processes=1")
            for number, port in enumerate(self.web_front.ports, 1)
        ]
        self.gateways = [
            self._serve(f"gateway-{number}", self.settings, "gateway", f"--port={port}")
            for number, port in enumerate(self.gateway_front.ports, 1)
        ]
        self.schedulers = [
            self._serve(f"scheduler-{number}", self.settings, "scheduler") for number in (1, 2)
        ]

    def add_worker(self, *flags, **changes):
        """It is given two addresses, the token and an empty folder: nothing of the service's."""
        name = f"worker-{next(self._worker_numbers)}"
        settings = self.worker_settings | {"LADDER_DATA": str(self.folder / name)} | changes
        self.workers.append(self._serve(name, settings, "worker", f"--name={name}", *flags))
        return self.workers[-1]

    def roles(self):
        return [*self.webs, *self.gateways, *self.schedulers, *self.workers]

    def _serve(self, name, settings, *arguments):
        role = Role(name, self.folder, ["ladder", "serve", *arguments], settings)
        return self.enter_context(role)
