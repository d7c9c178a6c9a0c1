"""Runs the commands and settings of deploy/compose.yaml as plain processes.

Only addresses and folders change: each host becomes loopback, and each port a free one.
"""

import os
import re
import secrets
import ssl
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import pytest
import yaml

from tests.support.servers import Postgres, find_program
from tests.support.site import free_port, wait_for

DEPLOY = Path(__file__).parents[2] / "deploy"
GAME = "manhattan-project"
SECRETS = ["LADDER_SECRET_KEY", "LADDER_WORKER_TOKEN", "POSTGRES_PASSWORD", "REDIS_PASSWORD"]
BOT = "from ladder.sdk import connect; connect(lambda turn: turn.moves[0])"


class Deployment:
    def __init__(self, folder, postgres_port):
        self.folder = folder
        self.variables = {name: secrets.token_hex(32) for name in SECRETS} | {"DOMAIN": "localhost"}
        self.ports = {str(port): str(free_port()) for port in (80, 443, 6379, 8000, 50051)}
        self.ports["5432"] = str(postgres_port)
        self.url = f"https://localhost:{self.ports['443']}"
        compose = yaml.safe_load(self.localised((DEPLOY / "compose.yaml").read_text()))
        self.services = compose["services"]
        self.certificate = folder / "fullchain.pem"

    def localised(self, text):
        text = re.sub(r"https://\$\{DOMAIN:\?\}", r"\g<0>:443", text)
        text = re.sub(rf"\b({'|'.join(self.ports)})\b", lambda port: self.ports[port[0]], text)
        text = re.sub(r"\$\{(\w+):[?-]([^}]*)\}", lambda v: self.variables.get(v[1], v[2]), text)
        text = re.sub(r"\b(web|gateway|postgres|redis)(?=:\d{5})|0\.0\.0\.0", "127.0.0.1", text)
        return text.replace("/etc/nginx/tls", str(self.folder)).replace("/tmp/nginx", "nginx")

    def environment(self, service):
        data = self.folder / ("worker" if service == "worker" else "data")
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        return {"PATH": path, "LADDER_DATA": str(data)} | self.services[service]["environment"]

    def run(self, service, *command, **changes):
        return subprocess.run(
            command or self.services[service]["command"],
            env=self.environment(service) | changes,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def launch(self, stack, name, command, environment=None):
        log = stack.enter_context((self.folder / f"{name}.log").open("w"))
        process = subprocess.Popen(
            command, env=environment, cwd=self.folder, stdout=log, stderr=log
        )
        stack.callback(process.wait, 120)
        stack.callback(process.terminate)

    def start_proxy(self, stack):
        subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
        files = ["-keyout", self.folder / "privkey.pem", "-out", self.certificate]
        command = [find_program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes"]
        subprocess.run([*command, *subject, *files], check=True, capture_output=True)
        kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        own_folders = "http {" + "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        config = self.localised((DEPLOY / "nginx.conf").read_text()).replace("http {", own_folders)
        (self.folder / "nginx.conf").write_text(config)
        flags = ["-p", self.folder, "-c", "nginx.conf", "-g", "daemon off; master_process off;"]
        self.launch(stack, "proxy", [find_program("nginx"), *flags])

    def https(self):
        trusted = ssl.create_default_context(cafile=self.certificate)
        return httpx.Client(base_url=self.url, verify=trusted, timeout=60)

    def is_ready(self):
        with suppress(httpx.TransportError):
            return self.https().get("/readyz").is_success


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    find_program("redis-server")
    with Postgres() as postgres, ExitStack() as stack:
        site = Deployment(tmp_path_factory.mktemp("deployment"), postgres.port)
        migrated = site.run("migrate")
        assert migrated.returncode == 0, migrated.stderr
        site.launch(stack, "redis", site.services["redis"]["command"])
        site.start_proxy(stack)
        for role in ("web", "gateway", "scheduler", "worker"):
            site.launch(stack, role, site.services[role]["command"], site.environment(role))
        wait_for(site.is_ready, "the site behind its proxy")
        yield site


def test_a_bot_connects_over_tls_and_its_match_is_played_and_logged(deployment):
    added = deployment.run("web", "ladder", "user", "add", "olive", "--organiser", "--json")
    web = deployment.https()
    web.headers["Authorization"] = f"Bearer {yaml.safe_load(added.stdout)['token']}"
    for ladder in web.get("/api/v1/ladders/").json()["results"]:
        web.patch(f"/api/v1/ladders/{ladder['slug']}/", json={"paused": True}).raise_for_status()
    bot = web.post("/api/v1/bots/", json={"name": "far", "game": GAME, "kind": "remote"}).json()
    dial = {
        "LADDER_GATEWAY_ADDRESS": web.get("/api/v1/site/").json()["gateway"],
        "LADDER_BOT_KEY": bot["key"],
        "LADDER_CA_FILE": str(deployment.certificate),
    }
    assert dial["LADDER_GATEWAY_ADDRESS"].startswith("grpcs://")
    with ExitStack() as stack:
        deployment.launch(stack, "bot", [sys.executable, "-c", BOT], os.environ | dial)
        wait_for(lambda: web.get("/api/v1/bots/far/").json()["online"], "the bot")
        challenge = {"game": GAME, "bots": ["far", f"{GAME}-random"], "options": {"round_cap": 5}}
        match_id = web.post("/api/v1/matches/", json=challenge).json()["id"]
        address = f"/api/v1/matches/{match_id}/"
        replay = wait_for(lambda: web.get(address).json()["replay"], "the match")
    assert [seat["fault"] for seat in web.get(address).json()["seats"]] == [None, None]
    assert replay.startswith(deployment.url)
    assert web.get(replay).is_success
    logged = map(yaml.safe_load, (deployment.folder / "web.log").read_text().splitlines())
    assert match_id in [line.get("match") for line in logged]


def test_plain_http_is_sent_to_https_and_the_site_is_styled(deployment):
    plain = httpx.get(f"http://127.0.0.1:{deployment.ports['80']}/")
    assert plain.headers["Location"].startswith("https://")
    assert "max-age" in deployment.https().get("/").headers["Strict-Transport-Security"]
    assert deployment.https().get("/static/ladder/theme.css").is_success


def test_djangos_deployment_check_is_clean(deployment):
    checked = deployment.run("web", "ladder", "manage", "check", "--deploy", "--fail-level=DEBUG")
    assert checked.stdout == "System check identified no issues (0 silenced).\n", checked.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("LADDER_SECRET_KEY", ""),
        ("DATABASE_URL", ""),
        ("LADDER_WORKER_TOKEN", "changeme"),
    ],
)
def test_production_refuses_to_start_without_a_secret(deployment, name, value):
    refused = deployment.run("migrate", **{name: value})
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert name in refused.stderr


def test_a_worker_gets_only_addresses_and_a_token_under_compose_and_systemd(deployment):
    unit = (DEPLOY / "systemd/ladder-worker.service").read_text()
    example = (DEPLOY / "systemd/worker.env.example").read_text()
    worker = deployment.services["worker"]
    assert re.search(r"ExecStart=\S*/(.*)", unit)[1].split() == worker["command"][:3]
    given = {"LADDER_URL", "LADDER_WORKER_TOKEN", "REDIS_URL"}
    assert set(re.findall(r"^(\w+)=", example, re.MULTILINE)) == given
    assert set(worker["environment"]) == {*given, "LADDER_PRODUCTION"}
    assert not worker.keys() & {"env_file", "volumes"}
