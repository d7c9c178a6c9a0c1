"""How soon the commands answer, and what `ladder up` uses while it has nothing to do."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median
from subprocess import DEVNULL, STDOUT, Popen, check_call
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx
import psutil

from benchmarks.speed.figures import Figure, Scale
from benchmarks.speed.releases import Tree, now_and_first
from benchmarks.speed.timing import cpu_of, in_turns
from engines import game_ids
from engines.house import HOUSE_BOTS
from tests.support.site import Site, wait_for

# What the installed `ladder` runs.
MAIN = "from ladder.cli.main import main; main()"
PACKAGES = ("engines", "ladder", "protos", "workers")
EMBEDDED = {"DATABASE_URL": "", "REDIS_URL": ""}
# By then the scheduler rests for as long as it ever does.
SETTLE_SECONDS = 26
MB = 1024 * 1024


class Start(NamedTuple):
    seconds: float
    cpu_seconds: float


def measure(scale: Scale) -> Iterator[Figure]:
    with now_and_first() as trees, TemporaryDirectory() as scratch, ExitStack() as running:
        for tree in trees:
            _python(tree, "-m", "compileall", "-q", *(str(tree.root / part) for part in PACKAGES))
        yield from _help(trees[0], scale)
        sites = [_site(tree, Path(scratch, str(number))) for number, tree in enumerate(trees)]
        for site in sites:
            running.callback(site.stop)
        starts, organisers = zip(*map(_first_start, sites), strict=True)
        yield from _first_pages("first start", [list(starts)])
        rounds = range(scale.pick(3, quick=1))
        yield from _first_pages("later start", [list(map(_later_start, sites)) for _ in rounds])
        yield from _idle(sites, *scale.pick((SETTLE_SECONDS, 20), quick=(0, 2)))
        ours, first = map(_seconds_until_played, organisers)
        yield Figure("A challenge then waits", ours, "s", first)


def _python(tree: Tree, *arguments: str) -> int:
    check_call([sys.executable, "-P", *arguments], env=tree.environment, stdout=DEVNULL)
    return 1


def _help(tree: Tree, scale: Scale) -> Iterator[Figure]:
    calls = ("-c", MAIN, "--help"), ("-c", "pass")
    jobs = [partial(_python, tree, *call) for call in calls]
    ours, bare = in_turns(jobs, scale.pick(5, quick=1), 0.1)
    yield Figure(
        "ladder --help, beside a bare Python", ours.cpu_ms(), "ms", bare.cpu_ms(), at_most=6
    )


def _site(tree: Tree, folder: Path) -> Site:
    folder.mkdir()
    return Site(folder, **tree.environment | EMBEDDED | {"LADDER_DATA": str(folder / "data")})


def _first_start(site: Site) -> tuple[Start, httpx.Client]:
    """With the organiser's client."""
    start = _start(site)
    _wait_until_whole(site)
    site.quieten()
    # The ladders stay open, with nobody to pair.
    api = site.first_login()
    for game, bot in product(game_ids(), HOUSE_BOTS):
        api.delete(f"ladders/{game}/entries/{game}-{bot}/")
    site.stop()
    return start, api


def _later_start(site: Site) -> Start:
    start = _start(site)
    site.stop()
    return start


def _start(site: Site) -> Start:
    """Returns once the front page has come."""
    command = [sys.executable, "-P", "-c", MAIN, "up"]
    command += [f"--port={site.port}", f"--grpc-port={site.grpc_port}"]
    with httpx.Client(timeout=60) as client, (site.folder / "up.log").open("w") as log:

        def has_page() -> bool:
            assert site.process and site.process.poll() is None, site.output()
            try:
                return client.get(site.url).is_success
            except httpx.ConnectError:
                return False

        began = time.perf_counter()
        site.process = Popen(command, env=site.environment, stdout=log, stderr=STDOUT)
        wait_for(has_page, "the front page", pause=0.05)
    return Start(time.perf_counter() - began, _cpu_seconds(site))


def _wait_until_whole(site: Site) -> None:
    wait_for(lambda: "Ctrl-C" in site.output(), "every role")


def _first_pages(which: str, rounds: list[list[Start]]) -> Iterator[Figure]:
    ours, first = (
        Start(*map(median, zip(*starts, strict=True))) for starts in zip(*rounds, strict=True)
    )
    yield Figure(f"ladder up to its page, {which}", ours.seconds, "s", first.seconds, at_most=0.5)
    yield Figure("  CPU until then", ours.cpu_seconds, "s", first.cpu_seconds)


def _idle(sites: list[Site], settle_seconds: float, seconds: float) -> Iterator[Figure]:
    for site in sites:
        _start(site)
        _wait_until_whole(site)
        wait_for(partial(_has_no_match, site), "the last match to end")
    time.sleep(settle_seconds)
    before = list(map(_cpu_seconds, sites))
    time.sleep(seconds)
    ours, first = (
        100 * (_cpu_seconds(site) - used) / seconds
        for site, used in zip(sites, before, strict=True)
    )
    yield Figure("CPU with nothing to do", ours, "% of a core", at_most=2)
    yield Figure("  beside the first release", ours, "% of a core", first)
    ours, first = map(_megabytes, sites)
    yield Figure("Memory with nothing to do", ours, "MB", first, at_most=0.5)


def _seconds_until_played(api: httpx.Client) -> float:
    challenge = {"game": "manila", "bots": ["manila-random"] * 2}
    match = api.post("matches/", json=challenge).raise_for_status().json()["id"]
    began = time.perf_counter()
    wait_for(lambda: api.get(f"matches/{match}/").json()["started_at"], "its start", pause=0.05)
    return time.perf_counter() - began


def _has_no_match(site: Site) -> bool:
    matches = site.api().get("matches/").json()["results"]
    return all(match["status"] not in ("queued", "running") for match in matches)


def _family(site: Site) -> list[psutil.Process]:
    assert site.process
    supervisor = psutil.Process(site.process.pid)
    return [supervisor, *supervisor.children(recursive=True)]


def _cpu_seconds(site: Site) -> float:
    used = 0.0
    for process in _family(site):
        with suppress(psutil.NoSuchProcess):
            used += cpu_of([process.pid])
    return used


def _megabytes(site: Site) -> float:
    """A page that several processes share is counted once, where the system tells."""
    figures = [process.memory_full_info() for process in _family(site)]
    return sum(getattr(each, "pss", each.rss) for each in figures) / MB
