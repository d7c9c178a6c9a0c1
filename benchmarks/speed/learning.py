"""A step of our PettingZoo environments with its observation, beside `connect_four_v3`."""

import random
from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Any

from benchmarks.speed.figures import Figure, Scale
from benchmarks.speed.modes import default_modes
from benchmarks.speed.timing import in_turns
from engines.playing import option_sets
from ladder import learning


def measure(scale: Scale) -> Iterator[Figure]:
    # It imports pygame, which only `make bench` installs.
    from pettingzoo.classic import connect_four_v3

    tables = {}
    for game, caps in default_modes():
        if game.has_encoding:
            # The smallest table with the first options, and the largest with the last.
            for end in (0, -1):
                players, options = game.player_counts[end], option_sets(game)[end]
                name = " ".join([game.id, *map(str, options.values())])
                tables[f"{name}, {players} seats"] = learning.env(game.id, players, options | caps)
    environments = [connect_four_v3.env(), *tables.values()]
    jobs = [partial(_play, each, count(), random.Random(0)) for each in environments]
    theirs, *ours = in_turns(jobs, *scale.pick((8, 0.15), quick=(1, 0.0)))
    for name, cost in zip(tables, ours, strict=True):
        yield Figure(f"Steps, {name}", cost.per_cpu_second, "/s", theirs.per_cpu_second, at_least=1)


def _play(environment: Any, seeds: Iterator[int], chance: random.Random) -> int:
    """One random game, its reset included, as PettingZoo's own loop plays it."""
    environment.reset(seed=next(seeds))
    steps = 0
    for _ in environment.agent_iter():
        observation, _, terminated, truncated, _ = environment.last()
        if terminated or truncated:
            environment.step(None)
        else:
            legal = observation["action_mask"].view(bool).nonzero()[0]
            environment.step(chance.choice(legal.tolist()))
            steps += 1
    return steps
