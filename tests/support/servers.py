"""A PostgreSQL and a Redis of the tests' own, on loopback.

To run a command with DATABASE_URL and REDIS_URL set: python -m tests.support.servers COMMAND...
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from tests.support.site import free_port, wait_for


def find_program(name):
    """Debian keeps PostgreSQL's server programs off the PATH."""
    folders = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    path = os.pathsep.join([*folders, os.environ["PATH"], "/usr/sbin"])
    return shutil.which(name, path=path) or pytest.skip(f"{name} is not installed")


class Server:
    """Can be killed and started again, with the same port and folder."""

    stop_signal = signal.SIGTERM

    def __enter__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="ladder-server-"))
        self.prepare()
        self.start()
        return self

    def __exit__(self, *exception):
        self.process.send_signal(self.stop_signal)
        self.process.wait(60)
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        self.process = subprocess.Popen(self.command(), **self.quietly())
        wait_for(
            lambda: subprocess.run(self.ping(), **self.quietly()).returncode == 0,
            type(self).__name__,
        )

    def kill(self):
        # Stopped first, so that it starts no child that we would miss.
        self.process.send_signal(signal.SIGSTOP)
        processes = psutil.Process(self.process.pid).children(recursive=True)
        for process in processes:
            process.kill()
        self.process.kill()
        self.process.wait()
        psutil.wait_procs(processes, timeout=30)

    def quietly(self):
        return {"cwd": self.folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Postgres(Server):
    stop_signal = signal.SIGINT

    @property
    def url(self):
        return f"postgres://ladder@127.0.0.1:{self.port}/postgres"

    def quietly(self):
        # PostgreSQL refuses to run as root.
        return super().quietly() | ({"user": "nobody"} if os.geteuid() == 0 else {})

    def prepare(self):
        if os.geteuid() == 0:
            shutil.chown(self.folder, "nobody")
        settings = ["--auth=trust", "--username=ladder", "--encoding=UTF8", "--no-locale"]
        initdb = [find_program("initdb"), *settings, "--no-sync", "data"]
        subprocess.run(initdb, check=True, **self.quietly())

    def command(self):
        settings = ["-c", "fsync=off", "-c", "max_connections=300", "-k", ""]
        return [
            find_program("postgres"),
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            f"-p{self.port}",
            *settings,
        ]

    def ping(self):
        return [find_program("pg_isready"), "-h", "127.0.0.1", f"-p{self.port}"]


class Redis(Server):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        address = ["--bind", "127.0.0.1", "--port", str(self.port)]
        return [find_program("redis-server"), *address, "--save", ""]

    def ping(self):
        return [find_program("redis-cli"), "-p", str(self.port), "ping"]


if __name__ == "__main__":
    with Postgres() as postgres, Redis() as redis:
        servers = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        code = subprocess.call(sys.argv[1:], env=os.environ | servers)
    sys.exit(code)
