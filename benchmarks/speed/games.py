"""Random play and `clone()`, beside catanatron, a Catan engine that is also pure Python."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count

import catanatron

from benchmarks.speed.figures import Figure, Scale
from benchmarks.speed.modes import PLAYERS, Mode, every_mode
from benchmarks.speed.timing import in_turns
from engines import State

MID_GAME_POSITIONS = 10


def measure(scale: Scale) -> Iterator[Figure]:
    modes, turns = list(every_mode()), scale.pick((8, 0.15), quick=(1, 0.0))
    positions = range(scale.pick(MID_GAME_POSITIONS, quick=1))

    jobs = [partial(_play, mode, count(), random.Random(0)) for mode in modes]
    theirs, *ours = in_turns([partial(_play_catan, count(1)), *jobs], *turns)
    for mode, cost in zip(modes, ours, strict=True):
        rates = cost.per_cpu_second, "/s", theirs.per_cpu_second
        yield Figure(f"Random decisions, {mode}", *rates, at_least=5)

    copiers = [[_half_played_catan(1 + n).copy for n in positions]]
    copiers += [[_half_played(mode, str(n)).clone for n in positions] for mode in modes]
    theirs, *ours = in_turns([partial(_copy, each) for each in copiers], turns[0], turns[1] / 3)
    for mode, cost in zip(modes, ours, strict=True):
        times = 1000 * cost.cpu_ms(), "µs", 1000 * theirs.cpu_ms()
        yield Figure(f"clone(), {mode}", *times, at_most=0.5)


def _play(mode: Mode, seeds: Iterator[object], chance: random.Random) -> int:
    state, decisions = mode.game.start(PLAYERS, str(next(seeds)), mode.options), 0
    while state.to_act is not None:
        state.apply(chance.choice(state.legal_moves()))
        decisions += 1
    return decisions


def _half_played(mode: Mode, seed: str) -> State:
    length = _play(mode, iter([seed]), random.Random(seed))
    state, chance = mode.game.start(PLAYERS, seed, mode.options), random.Random(seed)
    for _ in range(length // 2):
        state.apply(chance.choice(state.legal_moves()))
    return state


def _new_catan(seed: int) -> catanatron.Game:
    return catanatron.Game([catanatron.RandomPlayer(color) for color in catanatron.Color], seed)


def _play_catan(seeds: Iterator[int]) -> int:
    """It counts forced moves as decisions, and we do not: that favours the baseline."""
    game = _new_catan(next(seeds))
    game.play()
    return len(game.state.actions)


def _half_played_catan(seed: int) -> catanatron.Game:
    length, game = _play_catan(iter([seed])), _new_catan(seed)
    while len(game.state.actions) < length // 2 and game.winning_color() is None:
        game.play_tick()
    return game


def _copy(copiers: Sequence[Callable[[], object]], times: int = 20) -> int:
    for copy in copiers:
        for _ in range(times):
            copy()
    return times * len(copiers)
