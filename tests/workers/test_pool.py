"""What `ladder serve worker` says, and how it ends, when it cannot serve."""

import json
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import redis

from tests.drill import processes
from tests.support.servers import Redis
from tests.support.site import DEADLINE_SECONDS, wait_for


class Service(BaseHTTPRequestHandler):
    """Welcomes a worker until its server has a `refusal`, but for its first `outages` calls."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        if self.server.outages:
            self.server.outages -= 1
            self.send_error(503)
            return
        refusal = self.server.refusal
        answer = {"detail": refusal} if refusal else {"call_every_seconds": 0.1, "lacking": []}
        self.send_response(409 if refusal else 200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def service():
    with HTTPServer(("127.0.0.1", 0), Service) as server:
        server.refusal, server.outages = None, 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def broker():
    with Redis() as server:
        yield server


@pytest.fixture
def start_worker(service, broker, tmp_path):
    started = []

    def start(queue, **settings):
        addresses = {
            "LADDER_URL": f"http://127.0.0.1:{service.server_port}",
            "REDIS_URL": broker.url,
        }
        settings = processes.environment(LADDER_DATA=str(tmp_path), **addresses | settings)
        command = [sys.executable, "-m", "ladder", "serve", "worker", "--trust-bots", "--queue"]
        started.append(
            subprocess.Popen([*command, queue], env=settings, stderr=subprocess.PIPE, text=True)
        )
        return started[-1]

    yield start
    for worker in started:
        worker.kill()
        worker.communicate()


def ending(worker):
    output = worker.communicate(timeout=DEADLINE_SECONDS)[1]
    return worker.returncode, output.splitlines()


def wait_until_consuming(broker):
    client = redis.from_url(broker.url)
    wait_for(lambda: "brpop" in [each["cmd"] for each in client.client_list()], "a consumer")


@pytest.mark.parametrize("packages", ["no-such-package", "numpy=="])
def test_a_wrong_list_of_packages_gets_one_clear_line(start_worker, packages):
    code, lines = ending(start_worker("core", LADDER_BOT_PACKAGES=packages))
    assert (code, len(lines)) == (1, 1)
    assert "LADDER_BOT_PACKAGES" in lines[0]


def test_a_worker_that_is_turned_away_later_stops_taking_tasks(start_worker, service, broker):
    worker = start_worker("remote")
    wait_until_consuming(broker)
    service.refusal = "Install the same release on both."
    code, lines = ending(worker)
    assert (code, lines[-1]) == (1, f"ladder: The service turned us away. {service.refusal}")


def test_a_worker_that_breaks_down_does_not_exit_as_if_it_had_drained(start_worker, broker):
    worker = start_worker("remote")
    wait_until_consuming(broker)
    # Celery does not recover from a queue that is not a list.
    redis.from_url(broker.url).set("remote", "text")
    code, lines = ending(worker)
    assert code == 1
    assert "broke down" in lines[-1]


def test_a_site_or_a_broker_that_is_away_is_reported_but_not_at_each_try(start_worker, service):
    service.outages = 2
    with socket.create_server(("127.0.0.1", 0)) as broken:
        broken.settimeout(DEADLINE_SECONDS)
        address = f"127.0.0.1:{broken.getsockname()[1]}"
        url = f"redis://:hunter2@{address}/0"
        worker = start_worker("remote", REDIS_URL=url, LADDER_LOG_LEVEL="WARNING")
        for _ in range(3):
            broken.accept()[0].close()
            service.outages = 5
    worker.terminate()
    code, lines = ending(worker)
    at_the_start, later = [line for line in lines if "answered 503" in line]
    assert "Waiting for the service" in at_the_start
    assert f"127.0.0.1:{service.server_port}" in later
    (complaint,) = [line for line in lines if "Cannot connect" in line]
    assert address in complaint
    assert "hunter2" not in complaint
    assert code == 0
