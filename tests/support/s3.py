"""An S3 server of the tests' own: SeaweedFS, with all of its addresses on loopback."""

import json
import shutil
import signal
import socket
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.support.servers import Server
from tests.support.site import wait_for

LOOPBACK = "127.0.0.1"
KEY, SECRET, REGION = "dummy-key", "dummy-secret", "us-east-1"
# Where .ci/run installs it.
INSTALLED = Path(__file__).parents[2] / ".tools/bin"


def find_weed():
    found = shutil.which("weed") or shutil.which("weed", path=INSTALLED)
    return found or pytest.skip("SeaweedFS (weed) is not installed")


def client_settings(endpoint):
    """Nothing is left for boto3 to look up, in the user's files or from a cloud's metadata."""
    return {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ENDPOINT_URL_S3": endpoint,
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_DEFAULT_REGION": REGION,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": "/dev/null",
        "AWS_SHARED_CREDENTIALS_FILE": "/dev/null",
        "AWS_MAX_ATTEMPTS": "1",
        "no_proxy": LOOPBACK,
    }


def _free_ports(count):
    with ExitStack() as held:
        listeners = [held.enter_context(socket.create_server((LOOPBACK, 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in listeners]


class S3(Server):
    """Use it with `settings` in the environment."""

    stop_signal = signal.SIGKILL

    def __init__(self):
        self.program = find_weed()

    def __exit__(self, *exception):
        super().__exit__(*exception)
        # No flag moves these.
        for flag, port in self.ports.items():
            Path(f"/tmp/seaweedfs-{flag.partition('.')[0]}-grpc-{port}.sock").unlink(
                missing_ok=True
            )

    @property
    def settings(self):
        return client_settings(f"http://{LOOPBACK}:{self.port}")

    def prepare(self):
        credentials = [{"accessKey": KEY, "secretKey": SECRET}]
        user = {"name": "ladder", "credentials": credentials, "actions": ["Admin"]}
        (self.folder / "users.json").write_text(json.dumps({"identities": [user]}))
        parts = ("master", "volume", "filer", "s3")
        flags = [f"{part}.{port}" for part in parts for port in ("port", "port.grpc")]
        self.ports = dict(zip(flags, _free_ports(len(flags)), strict=True))
        self.port = self.ports["s3.port"]

    def command(self):
        return [
            self.program,
            f"-logdir={self.folder}",
            "server",
            f"-dir={self.folder}",
            f"-ip={LOOPBACK}",
            f"-ip.bind={LOOPBACK}",
            *(f"-{flag}={port}" for flag, port in self.ports.items()),
            "-master.peers=none",
            "-master.telemetry=false",
            f"-master.telemetry.url=http://{LOOPBACK}:1",
            "-master.volumeSizeLimitMB=1024",
            "-volume.max=100",
            "-volume.minFreeSpace=0",
            f"-filer.localSocket={self.folder}/filer.sock",
            "-s3",
            f"-s3.ip.bind={LOOPBACK}",
            "-s3.port.iceberg=0",
            f"-s3.localSocket={self.folder}/s3.sock",
            f"-s3.config={self.folder}/users.json",
        ]

    def start(self):
        # With no proxy to dial, and no configuration of the user's.
        own = {"HOME": str(self.folder), "TMPDIR": str(self.folder)}
        self.process = subprocess.Popen(self.command(), env=own, **self.quietly())
        self.client = boto3.Session(KEY, SECRET, region_name=REGION).client(
            "s3",
            endpoint_url=self.settings["AWS_ENDPOINT_URL"],
            config=Config(proxies={}, retries={"total_max_attempts": 1}, defaults_mode="legacy"),
        )
        self.bucket = "ladder"
        try:
            wait_for(self._takes_a_file, "SeaweedFS")
        except BaseException:
            self.process.kill()
            raise

    def _takes_a_file(self):
        assert self.process.poll() is None, "SeaweedFS has stopped."
        with suppress(BotoCoreError, ClientError):
            self.client.create_bucket(Bucket=self.bucket)
        with suppress(BotoCoreError, ClientError):
            return self.client.put_object(Bucket=self.bucket, Key="ready", Body=b"ready")

    def names(self, prefix):
        """Of the files under that prefix, without it."""
        listed = self.client.list_objects_v2(Bucket=self.bucket, Prefix=f"{prefix}/")
        return sorted(each["Key"].removeprefix(f"{prefix}/") for each in listed.get("Contents", []))
