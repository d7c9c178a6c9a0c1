"""`greedy` with its view, which bounds every playout and search, beside the first release's."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.figures import Figure, Scale
from benchmarks.speed.modes import PLAYERS, Mode, every_mode
from benchmarks.speed.releases import Tree, now_and_first

SCRIPT = Path(__file__).with_name("greedy_games.py")
TARGETS = {"manhattan-project": 3, "manifest": 3, "manila": 6}


class Rates(NamedTuple):
    """Decisions for each second of CPU."""

    choosing: float
    playing: float


def measure(scale: Scale) -> Iterator[Figure]:
    # The games that fill each side's tables, as a search soon does, and those that are timed.
    games = scale.pick((20, 40), quick=(0, 1))
    with now_and_first() as (now, first):
        for mode in every_mode():
            # A short game has the same decisions as a long one.
            if mode.options.get("length") == "short":
                continue
            newest = mode.game.rules_version
            theirs, ours, latest = _in_turns([(first, 1), (now, 1), (now, newest)], mode, *games)
            target = TARGETS.get(mode.game.id)
            yield Figure(f"Views and choices, {mode}", ours.choosing, "/s", theirs.choosing, target)
            yield Figure(f"… under version {newest}", latest.choosing, "/s", theirs.choosing)
            yield Figure("… with the moves applied", ours.playing, "/s", theirs.playing)


def _in_turns(
    sides: Sequence[tuple[Tree, int]], mode: Mode, untimed: int, timed: int
) -> list[Rates]:
    """Each side is a tree and a version of the rules. They take turns, with the same seeds."""
    with ExitStack() as stack:
        processes = [stack.enter_context(_start(tree, rules, mode)) for tree, rules in sides]
        rounds = [list(map(_next_game, processes)) for _ in range(untimed + timed)]
    rates = []
    for games in zip(*rounds[untimed:], strict=True):
        decisions, choosing, playing = map(sum, zip(*games, strict=True))
        rates.append(Rates(decisions / choosing, decisions / playing))
    return rates


def _start(tree: Tree, rules_version: int, mode: Mode) -> "subprocess.Popen[bytes]":
    table = json.dumps([mode.game.id, rules_version, PLAYERS, mode.options])
    return subprocess.Popen(
        [sys.executable, "-P", SCRIPT, table],
        env=tree.environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
    )


def _next_game(process: "subprocess.Popen[bytes]") -> list[float]:
    assert process.stdin and process.stdout
    process.stdin.write(b"\n")
    return json.loads(process.stdout.readline())
