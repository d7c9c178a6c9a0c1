"""Measure speed and size, each beside a baseline from the same run. See docs/performance.md."""

import os
import platform
import signal
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated, Any

import msgspec
import psutil
import typer
from rich.console import Console
from rich.table import Column, Table

from benchmarks.speed.figures import Figure, Scale

# Each is a module of `benchmarks.speed` with a function `measure`.
LOCAL = (
    *("games", "greedy", "house", "replays", "stdio", "local_games", "simulator", "learning"),
    *("contests", "draw", "fair_clock", "starting"),
)
ON_A_SITE = (
    *("remote", "crowd", "backlog", "scheduler", "service"),
    *("ladder_age", "class_size", "uploads", "friendly"),
)
NAMES = LOCAL + ON_A_SITE


def measure(name: str, scale: Scale) -> list[Figure]:
    """Run one benchmark. Django can be set up only once, so each needs a process of its own."""
    # Leave by an exception, so that the servers and bots are ended too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    surroundings: Any = nullcontext()
    if name in ON_A_SITE:
        from benchmarks.speed.site import scratch_site

        surroundings = scratch_site()
    with surroundings:
        return list(import_module(f"benchmarks.speed.{name}").measure(scale))


def table_of(results: list[dict[str, Any]]) -> Table:
    numbers = (Column(name, justify="right") for name in ("Ours", "Beside", "Ratio", "Target"))
    table = Table("What", *numbers, "Met")
    for result in results:
        table.add_row(f"[bold]{result['name']}[/] (load {result['load']:.1f})")
        for figure in result["figures"]:
            table.add_row(*figure.cells())
        table.add_section()
    return table


def main(
    names: Annotated[
        list[str] | None, typer.Argument(help=f"All, unless given: {', '.join(NAMES)}.")
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Tiny sizes, to see that it runs. Not for figures.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Exits with 1 if a figure misses its target."""
    chosen = list(dict.fromkeys(names or NAMES))
    if unknown := [name for name in chosen if name not in NAMES]:
        raise typer.BadParameter(f"There is no {unknown[0]!r}. Choose from {', '.join(NAMES)}.")
    if "games" in chosen and not find_spec("catanatron"):
        raise typer.BadParameter("`games` needs catanatron, which `make bench` installs.")
    if "learning" in chosen and not find_spec("pygame"):
        raise typer.BadParameter("`learning` needs pygame-ce, which `make bench` installs.")
    results: list[dict[str, Any]] = []
    for name in chosen:
        typer.echo(f"Measuring {name}...", err=True)
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as process:
            figures = process.submit(measure, name, Scale(quick)).result()
        results.append({"name": name, "load": round(psutil.getloadavg()[0], 1), "figures": figures})
    machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
    if as_json:
        typer.echo(msgspec.json.encode({"machine": machine, "benchmarks": results}))
    else:
        Console().print(table_of(results), machine)
    missed = any(figure.met is False for result in results for figure in result["figures"])
    raise typer.Exit(int(missed and not quick))


if __name__ == "__main__":
    # By its real name, under which the processes that we start can find `measure`.
    typer.run(import_module("benchmarks.__main__").main)
