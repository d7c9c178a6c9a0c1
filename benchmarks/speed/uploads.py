"""What large uploads and downloads add to a web process's memory."""

import os
import tarfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import httpx
import psutil
from django.test import Client

from benchmarks.speed.figures import Figure, Scale
from benchmarks.speed.site import LOOPBACK, running
from ladder.accounts.services import issue_token
from ladder.bots.services import register_bot
from tests.support.rows import GAME, add_workers, make_user
from tests.support.s3 import S3
from tests.support.site import free_port

MB = 1024 * 1024
AT_ONCE = 4
MOST_MB = 100
PAGE, API = "/bots/mine/versions/", "/api/v1/bots/mine/versions/"
CSRF = "a" * 32


def measure(scale: Scale) -> Iterator[Figure]:
    size = scale.pick(120, quick=4)
    author = _Author()
    with TemporaryDirectory() as folder:
        single, zipped, tarred, zeros = _bots(
            Path(folder), size * MB, scale.pick(255, quick=8) * MB
        )
        yield author.cost(f"Four zips of {size} MB at once", zipped)
        yield author.cost("… by the page", zipped, PAGE)
        yield author.cost("… as tar.gz", tarred)
        yield author.cost("… as single files", single)
        yield author.cost(f"One {zeros.stat().st_size // 1000} KB zip of zeros", zeros, count=1)
        with S3() as s3:
            os.environ.update(s3.settings, LADDER_STORAGE=f"s3://{s3.bucket}")
            yield author.cost(f"Four zips of {size} MB at once, on S3", zipped)


def _bots(folder: Path, size: int, zeros: int) -> list[Path]:
    paths = [folder / name for name in ("bot.py", "bot.zip", "bot.tar.gz", "zeros.zip")]
    paths[0].write_bytes(os.urandom(size))
    with ZipFile(paths[1], "w", ZIP_STORED) as archive:
        archive.write(paths[0], "bot.py")
    with tarfile.open(paths[2], "w:gz", compresslevel=0) as tar:
        tar.add(paths[0], "bot.py")
    with ZipFile(paths[3], "w", ZIP_DEFLATED) as archive:
        archive.writestr("bot.py", bytes(zeros))
    return paths


class _Author:
    def __init__(self) -> None:
        user, browser = make_user("ada", organiser=True), Client()
        register_bot(user, "mine", GAME, "hosted")
        browser.force_login(user)
        self._cookies = {"sessionid": browser.cookies["sessionid"].value, "csrftoken": CSRF}
        self._headers = {"Authorization": f"Bearer {issue_token(user)}"}

    def cost(self, what: str, bot: Path, route: str = API, count: int = AT_ONCE) -> Figure:
        """Of sending it, and then fetching it back, on a process of its own."""
        with self._web() as (web, process), ThreadPoolExecutor(count) as threads:
            small = {"file": ("bot.py", b"print()")}
            first = web.post(API, files=small).raise_for_status().json()["number"] + 1
            before = process.memory_info().rss
            list(threads.map(lambda _: _send(web, route, bot), range(count)))
            list(threads.map(lambda number: _fetch(web, number), range(first, first + count)))
            return Figure(what, (_peak(process) - before) / MB, "MB", at_most=MOST_MB)

    @contextmanager
    def _web(self) -> Iterator[tuple[httpx.Client, psutil.Process]]:
        port = free_port()
        flags = [f"--host={LOOPBACK}", f"--port={port}", "--processes=1"]
        with (
            running("ladder", "serve", "web", *flags, port=port) as pid,
            httpx.Client(
                base_url=f"http://{LOOPBACK}:{port}",
                headers=self._headers,
                cookies=self._cookies,
                timeout=300,
                trust_env=False,
            ) as web,
        ):
            web.get("/healthz")
            add_workers()
            yield web, psutil.Process(pid).children()[0]


def _send(web: httpx.Client, route: str, bot: Path) -> None:
    # Each form differs, or the page would take it for a repeat.
    form = {"csrfmiddlewaretoken": CSRF, "mark": os.urandom(8).hex()} if route == PAGE else {}
    with bot.open("rb") as file:
        answer = web.post(route, data=form, files={"file": file})
    if answer.is_error:
        answer.raise_for_status()


def _fetch(web: httpx.Client, number: int) -> None:
    with web.stream("GET", f"{API}{number}/source/") as answer:
        for _ in answer.raise_for_status().iter_bytes():
            pass


def _peak(process: psutil.Process) -> int:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])
