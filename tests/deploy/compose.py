"""Stands in for Docker Compose: runs the services of deploy/compose.yaml as plain processes.

Only addresses and folders change: each host becomes loopback, and each port a free one. As in
Compose, a service starts after those that it depends on, and stops before them.
"""

import argparse
import os
import re
import secrets
import shlex
import ssl
import subprocess
import sys
from contextlib import ExitStack, suppress
from graphlib import TopologicalSorter
from pathlib import Path

import httpx
import yaml

from tests.support.network import private_certificate
from tests.support.servers import find_program
from tests.support.site import free_port, wait_for

DEPLOY = Path(__file__).parents[2] / "deploy"


def documented(heading, page="operations"):
    """The arguments of each `docker compose` in the code blocks of a section of the manual."""
    manual = (DEPLOY.parent / f"docs/{page}.md").read_text()
    section = manual.split(f"\n## {heading}")[1].split("\n## ")[0]
    lines = re.findall(r"^docker compose (.*)", section, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


class Deployment(ExitStack):
    """PostgreSQL is the caller's. Every service is given `inherited`, as Docker gives proxies."""

    def __init__(self, folder, postgres_port, inherited, **variables):
        super().__init__()
        self.folder, self.inherited = folder, inherited
        example = re.findall(r"^(\w+)=(.*)", (DEPLOY / "env.example").read_text(), re.MULTILINE)
        self.variables = {name: value or secrets.token_hex(32) for name, value in example}
        self.variables |= {"DOMAIN": "localhost"} | variables
        self.ports = {str(port): str(free_port()) for port in (80, 443, 6379, 8000, 50051)}
        self.ports["5432"] = str(postgres_port)
        self.url = f"https://localhost:{self.ports['443']}"
        compose = yaml.safe_load(self.localised((DEPLOY / "compose.yaml").read_text()))
        self.services = compose["services"]
        self.certificate = folder / "fullchain.pem"
        self._started, self._processes = {"postgres"}, {}

    def localised(self, text):
        text = re.sub(r"https://\$\{DOMAIN:\?\}", r"\g<0>:443", text)
        text = re.sub(rf"\b({'|'.join(self.ports)})\b", lambda port: self.ports[port[0]], text)
        text = re.sub(r"\$\{(\w+):[?-]([^}]*)\}", lambda v: self.variables.get(v[1], v[2]), text)
        text = re.sub(r"\b(web|gateway|postgres|redis)(?=:\d{5})|0\.0\.0\.0", "127.0.0.1", text)
        return text.replace("/etc/nginx/tls", str(self.folder)).replace("/tmp/nginx", "nginx")

    def environment(self, service):
        data = self.folder / ("worker" if service == "worker" else "data")
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        own = self.services[service].get("environment", {})
        image = {"PATH": path, "PYTHONPATH": str(DEPLOY.parent), "LADDER_DATA": str(data)}
        return self.inherited | image | own

    def execute(self, service, *command, **changes):
        return subprocess.run(
            command or self.services[service]["command"],
            env=self.environment(service) | changes,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def run(self, arguments, here):
        """`docker compose run`, called in the folder `here`."""
        parser = argparse.ArgumentParser()
        parser.add_argument("--rm", action="store_true")
        parser.add_argument("--volume")
        parser.add_argument("service")
        parser.add_argument("command", nargs="+")
        call = parser.parse_args(arguments)
        outside, inside, _ = call.volume.replace("$PWD", str(here)).split(":")
        self._start_dependencies(call.service)
        command = [outside if word == inside else word for word in call.command]
        return self.execute(call.service, *command)

    def up(self):
        for service in self.services:
            self._start(service)

    def down(self, meanwhile):
        """Calls `meanwhile` once the first signals are out. Gives the order in which they went."""
        order = TopologicalSorter()
        for service, settings in self.services.items():
            for needed in settings.get("depends_on", {}):
                order.add(needed, service)
        order.prepare()
        signalled, stopping = [], set()

        def all_stopped():
            for service in order.get_ready():
                signalled.append(service)
                stopping.add(service)
                for process in self._processes.get(service, []):
                    process.terminate()
            meanwhile()
            for service in list(stopping):
                if all(each.poll() is not None for each in self._processes.get(service, [])):
                    stopping.remove(service)
                    order.done(service)
            return not order.is_active()

        wait_for(all_stopped, "every service to stop", pause=0.05)
        return signalled

    def launch(self, name, command, environment):
        log = self.enter_context((self.folder / f"{name}.log").open("a"))
        process = subprocess.Popen(
            command, env=environment, cwd=self.folder, stdout=log, stderr=log
        )
        self.callback(process.wait, 120)
        self.callback(process.terminate)
        return process

    def _start_dependencies(self, service):
        for needed, how in self.services[service].get("depends_on", {}).items():
            self._start(needed)
            if how["condition"] == "service_healthy" and needed != "postgres":
                self._wait_until_healthy(needed)

    def _wait_until_healthy(self, service):
        _, *check = self.services[service]["healthcheck"]["test"]
        wait_for(lambda: self.execute(service, *check).returncode == 0, service, pause=1)

    def _start(self, service):
        if service in self._started:
            return
        self._started.add(service)
        self._start_dependencies(service)
        settings = self.services[service]
        if settings["restart"] == "no":
            done = self.execute(service)
            assert done.returncode == 0, done.stderr
            return
        command = self._nginx() if service == "proxy" else settings["command"]
        self._processes[service] = [
            self.launch(service, command, self.environment(service))
            for _ in range(settings.get("scale", 1))
        ]

    def _nginx(self):
        private_certificate(self.folder)
        kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        own_folders = "http {" + "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        config = self.localised((DEPLOY / "nginx.conf").read_text()).replace("http {", own_folders)
        (self.folder / "nginx.conf").write_text(config)
        flags = ["-p", self.folder, "-c", "nginx.conf", "-g", "daemon off; master_process off;"]
        return [find_program("nginx"), *flags]

    def https(self):
        trusted = ssl.create_default_context(cafile=self.certificate)
        return httpx.Client(base_url=self.url, verify=trusted, timeout=60)

    def is_ready(self):
        with suppress(httpx.TransportError):
            return self.https().get("/readyz").is_success
