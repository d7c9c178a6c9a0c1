"""Games a second between two random SDK bots in `play`, `compare` and `tune`, on one core.

Each command plays version 1 of the rules, as the first release does. Its own start is left out, by
taking a short run from a long one, except for `tune`, which has no short run.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from subprocess import run
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.speed.figures import Figure, Scale
from benchmarks.speed.releases import Tree, now_and_first
from benchmarks.speed.timing import Cost, in_turns

GAMES = ("manhattan-project", "manifest", "manila")
BOT = """
import random

from ladder.sdk import run

dice = random.Random()


def choose(turn):
    if turn.id == 1:
        dice.seed(f"{turn.start.seed_hash} {turn.seat}")
    return dice.choice(turn.moves)


run(choose)
"""
FEW = 2
TARGET = 3


class Rate(NamedTuple):
    per_cpu_second: float
    per_second: float


def measure(scale: Scale) -> Iterator[Figure]:
    many = FEW + scale.pick(24, quick=4)
    with now_and_first() as trees, TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in ("new", "old"):
            (folder / name).mkdir()
            (folder / name / "bot.py").write_text(BOT)
        (folder / "new" / "bot.toml").write_text("[params]\nunused = 0\n")
        bots = ["new/bot.py", "old/bot.py"]
        sides = [Side(trees[0], folder, ["--rules=1"]), Side(trees[1], folder, [])]
        for game in scale.pick(GAMES, quick=GAMES[-1:]):
            rates = _rates(sides, ["play", game, *bots], "--games", many)
            yield from _figures(f"Games in play, {game}", *rates)
        ours, first = _rates(sides, ["compare", game, *bots, "--jobs=1"], "--max-games", many)
        yield from _figures(f"Games in compare, {game}", ours, first)
        if not scale.quick:
            # Its winner is never the default, so it is always confirmed.
            tune = ["tune", game, "new", "unused=1..9", "--trials=2", "--games=20", "--confirm=100"]
            cost = Cost()
            cost.add(partial(sides[0].games, *tune, "--jobs=1"))
            rate = Rate(cost.per_cpu_second, cost.per_second)
            yield from _figures(f"Games in tune, {game}, beside compare", rate, first)


class Side(NamedTuple):
    tree: Tree
    folder: Path
    flags: Sequence[str]

    def games(self, *arguments: str) -> int:
        """How many the command played."""
        done = run(
            [sys.executable, "-m", "ladder", *arguments, *self.flags, "--seed=a", "--json"],
            cwd=self.folder,
            env=self.tree.environment | {"XDG_STATE_HOME": str(self.folder)},
            capture_output=True,
            text=True,
        )
        if done.returncode or "forfeit" in done.stderr:
            raise RuntimeError(done.stderr)
        games = json.loads(done.stdout)["games"]
        return games if isinstance(games, int) else len(games)


def _rates(sides: list[Side], command: list[str], flag: str, many: int) -> list[Rate]:
    def costs(games: int) -> list[Cost]:
        return in_turns([partial(side.games, *command, f"{flag}={games}") for side in sides], 1, 0)

    # The first run caches the bytecode.
    _, short, long = map(costs, (FEW, FEW, many))
    return list(map(_beyond, short, long))


def _beyond(short: Cost, long: Cost) -> Rate:
    games = long.count - short.count
    cpu_seconds = sum(long.cpu_seconds.values()) - sum(short.cpu_seconds.values())
    return Rate(games / cpu_seconds, games / (long.seconds - short.seconds))


def _figures(what: str, ours: Rate, first: Rate) -> Iterator[Figure]:
    yield Figure(what, ours.per_cpu_second, "/s", first.per_cpu_second, at_least=TARGET)
    yield Figure("  by the wall clock", ours.per_second, "/s", first.per_second)
