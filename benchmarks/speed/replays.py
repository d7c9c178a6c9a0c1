"""The size of a replay of `greedy` against itself."""

from collections.abc import Iterator
from statistics import median

from benchmarks.speed.figures import Figure, Scale
from benchmarks.speed.modes import PLAYERS, Mode, default_modes, every_mode
from workers.seats.house import HouseSeat


def measure(scale: Scale) -> Iterator[Figure]:
    seeds = [str(number) for number in range(scale.pick(9, quick=1))]
    for mode in scale.pick(list(every_mode()), quick=default_modes()[-1:]):
        size = median(_size(mode, seed) for seed in seeds)
        yield Figure(f"Median replay, {mode}", size / 1000, "KB", at_most=100)


def _size(mode: Mode, seed: str) -> int:
    return len(mode.play([HouseSeat("greedy", seed) for _ in range(PLAYERS)], seed).replay)
