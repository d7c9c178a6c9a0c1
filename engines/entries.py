"""Which games are installed, as their packages declare it. Nothing here imports a game."""

import os
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

GROUP = "tabletop_ladder.games"
OURS = "tabletop-ladder"
# Reading the packages' metadata would slow each start of a bot, and a sandbox has little of it.
# So a process that starts another hands its entries down in this variable.
HANDED_DOWN = "LADDER_GAME_ENTRIES"
_OUR_PROJECT = Path(__file__).parents[1] / "pyproject.toml"


class Entry(NamedTuple):
    id: str
    # `package:NAME`, or a bare `package` that has `GAME`.
    target: str
    # Empty for a game that a program has registered by hand.
    distribution: str = ""

    @property
    def module(self) -> str:
        return self._parts[0]

    @property
    def attribute(self) -> str:
        return self._parts[2] or "GAME"

    @property
    def _parts(self) -> tuple[str, str, str]:
        # An entry point may end in a list of extras.
        return self.target.partition("[")[0].replace(" ", "").partition(":")

    @property
    def source(self) -> str:
        return self.distribution or self.module


@cache
def declared() -> list[Entry]:
    """Ours first. Several may have one id."""
    if handed_down := os.environ.get(HANDED_DOWN):
        return msgspec.json.decode(handed_down, type=list[Entry])
    found = list(_installed())
    ours = _of_checkout() or [entry for entry in found if entry.distribution == OURS]
    return sorted(ours) + sorted(entry for entry in found if entry.distribution != OURS)


def hand_down(entries: Iterable[Entry]) -> dict[str, str]:
    """The environment in which a process knows these games, and looks for no others."""
    return {HANDED_DOWN: msgspec.json.encode(list(entries)).decode()}


def _installed() -> Iterator[Entry]:
    from importlib import metadata

    seen = set()
    # Not `metadata.entry_points()`, which one package's damaged metadata would bring down.
    for distribution in metadata.distributions():
        try:
            points = distribution.entry_points.select(group=GROUP)
            # Of two copies, Python imports the first.
            if points and (name := distribution.name) not in seen:
                seen.add(name)
                yield from (Entry(point.name, point.value, name or "") for point in points)
        except (ValueError, TypeError, KeyError, OSError):
            continue


def checkout() -> dict[str, Any]:
    """Our `[project]` table; empty outside a checkout, whose metadata may be older than it."""
    try:
        project = tomllib.loads(_OUR_PROJECT.read_text(encoding="utf-8"))["project"]
        return project if project["name"] == OURS else {}
    except (OSError, ValueError, KeyError):
        return {}


def _of_checkout() -> list[Entry]:
    points = checkout().get("entry-points", {}).get(GROUP, {})
    return [Entry(game_id, target, OURS) for game_id, target in points.items()]
