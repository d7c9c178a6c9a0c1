"""Small bots written on the spot, and the messages to try them with."""

import shutil
import textwrap
import time

import psutil
import pytest

from engines.messages import Clock, Decide, End, Limits, Start
from engines.records import Outcome
from workers.hosting.archive import repack
from workers.hosting.languages import LANGUAGES

PATIENCE = 60
END = End([], Outcome([1, 2], [1, 0], "done"))

_SKELETON = """\
import json, os, sys, time
def answer(index=0):
    print(json.dumps({{"type": "move", "id": message["id"], "index": index}}), flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print('{{"type":"ready"}}', flush=True)
    elif message["type"] == "decide":
{body}
    else:
        print("farewell", file=sys.stderr)
"""


def bot_that(body):
    """The source of a bot that runs `body` for each decision, where it may call `answer`."""
    return _SKELETON.format(body=textwrap.indent(textwrap.dedent(body), " " * 8))


def start_message(memory_mb=512):
    return Start(
        match="m",
        game="g",
        seat=0,
        players=2,
        options={},
        rules_version=1,
        components={},
        clock=Clock(),
        limits=Limits(memory_mb),
        seed_hash="",
    )


def decision(number=1, view=None):
    return Decide(number, view or {}, [], ["a", "b", "c"], 1000)


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def build(host, folder):
    upload = folder.with_suffix(".zip")
    return host.build(repack(folder, upload).sha256, lambda path: shutil.copy(upload, path))


def require_language(language):
    if not LANGUAGES[language].version:
        pytest.skip(f"{LANGUAGES[language].tools[0]} is not installed")


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
