"""`greedy` with its view, which bounds every playout and search, beside the first release's."""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.figures import Figure, Scale
from benchmarks.speed.modes import PLAYERS, Mode, every_mode
from benchmarks.speed.releases import Tree, now_and_first
from benchmarks.speed.scripts import answering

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
            theirs, ours, old = _in_turns([(first, 1), (now, newest), (now, 1)], mode, *games)
            target = TARGETS.get(mode.game.id)
            yield Figure(f"Views and choices, {mode}", ours.choosing, "/s", theirs.choosing, target)
            yield Figure("… under version 1", old.choosing, "/s", theirs.choosing)
            yield Figure("… with the moves applied", ours.playing, "/s", theirs.playing)


def _in_turns(
    sides: Sequence[tuple[Tree, int]], mode: Mode, untimed: int, timed: int
) -> list[Rates]:
    """Each side is a tree and a version of the rules. They take turns, with the same seeds."""
    tables = [json.dumps([mode.game.id, rules, PLAYERS, mode.options]) for _, rules in sides]
    with ExitStack() as stack:
        scripts = [stack.enter_context(answering(SCRIPT, tree.environment)) for tree, _ in sides]
        rounds = [
            [json.loads(ask(table)) for ask, table in zip(scripts, tables, strict=True)]
            for _ in range(untimed + timed)
        ]
    rates = []
    for games in zip(*rounds[untimed:], strict=True):
        decisions, choosing, playing = map(sum, zip(*games, strict=True))
        rates.append(Rates(decisions / choosing, decisions / playing))
    return rates
