"""One worker process under a backlog of one-second matches, beside `ladder play`.

Both sides play the same seeds with the same bot, which the service runs in its sandbox. Each is
timed by the wall clock from the end of one match to the end of the next, so neither pays for its
own start. What is lost here is mostly waiting, which CPU time would not show.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import psutil
from django.conf import settings
from django.core.files import File
from django.db import connection, transaction

from benchmarks.speed import plain_bot, site
from benchmarks.speed.figures import Figure, Scale
from benchmarks.speed.timing import cpu_of
from ladder.access import SITE
from ladder.accounts.services import create_user
from ladder.bots.models import BotVersion, Worker
from ladder.bots.services import ensure_house_bots, register_bot
from ladder.bots.uploads import submit_version
from ladder.matches import services
from ladder.matches.models import Match, Seat
from tests.support.site import wait_for

GAME, SEATS = "manila", 2
NAP_SECONDS = 0.9 / SEATS / plain_bot.NAPS


def measure(scale: Scale) -> Iterator[Figure]:
    rounds, games = scale.pick((3, 7), quick=(1, 2))
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        bot = folder / "bot.py"
        source = Path(plain_bot.__file__).read_text()
        bot.write_text(source.replace("NAP_SECONDS = 0.0", f"NAP_SECONDS = {NAP_SECONDS}"))
        roles = _start_service(stack)
        version = _upload(bot)
        served = local = 0.0
        cpu: dict[str, float] = dict.fromkeys(roles, 0)
        for number in range(rounds):
            local += _play_locally(bot, str(number), games, folder / f"replays{number}")
            before = {role: cpu_of(site.family(pid)) for role, pid in roles.items()}
            served += _play_on_the_site(version, str(number), games)
            for role, pid in roles.items():
                cpu[role] += cpu_of(site.family(pid)) - before[role]
    timed = rounds * (games - 1)
    yield Figure("Matches by one worker process", timed / served, "/s", timed / local, at_least=0.8)
    yield Figure("Time that the service adds to a match", 1000 * (served - local) / timed, "ms")
    for role, seconds in cpu.items():
        yield Figure(f"CPU for a match, {role}", 1000 * seconds / (rounds * games), "ms")


def _start_service(stack: ExitStack) -> dict[str, int]:
    """The process ids of the roles that every worker shares."""
    serve, port = partial(site.running, "ladder", "serve"), urlsplit(settings.SITE_URL).port
    web = stack.enter_context(serve("web", f"--port={port}", port=port))
    stack.enter_context(serve("scheduler"))
    stack.enter_context(serve("worker", "--queue=core", "--cores=1"))
    wait_for(Worker.objects.exists, "the worker")
    backend = psutil.Process(connection.connection.info.backend_pid)
    return {"web": web, "PostgreSQL with the scheduler's queries": backend.ppid()}


def _upload(source: Path) -> BotVersion:
    # One of them is the rival in its validation.
    ensure_house_bots()
    owner = create_user("owner", "a benchmark's password")
    bot, _ = register_bot(owner, "sleeper", GAME, "hosted")
    with source.open("rb") as file:
        version = submit_version(SITE, bot, File(file))
    wait_for(bot.versions.exclude(status=BotVersion.Status.VALIDATING).exists, "validation")
    return version


def _play_locally(bot: Path, seed: str, games: int, replays: Path) -> float:
    flags = [f"--games={games}", f"--seed={seed}", f"--replays={replays}"]
    command = [sys.executable, "-m", "ladder", "play", GAME, *[str(bot)] * SEATS, *flags]
    subprocess.run(command, check=True, capture_output=True)
    ends = [replay.stat().st_mtime for replay in replays.iterdir()]
    return max(ends) - min(ends)


def _play_on_the_site(version: BotVersion, seed: str, games: int) -> float:
    terms, table = services.default_terms(GAME), [version] * SEATS
    # The seeds that `ladder play` deals.
    deals = [seed, *(f"{seed}/{number}" for number in range(1, games))]
    with transaction.atomic():
        ids = [services.create_match(terms, table, "challenge", seed=deal).pk for deal in deals]
    wait_for(lambda: not Match.objects.open().exists(), "the backlog")
    if Seat.objects.filter(match__in=ids, fault="", place__gt=0).count() != SEATS * games:
        raise RuntimeError("A match failed, or a bot forfeited.")
    ends = list(Match.objects.filter(pk__in=ids).values_list("finished_at", flat=True))
    return (max(filter(None, ends)) - min(filter(None, ends))).total_seconds()
