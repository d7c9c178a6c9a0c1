"""The values that `ladder tune` may try, and which of them Optuna would try next."""

import math
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from engines.chance import seed_hash
from engines.messages import Params, ParamValue
from ladder.cli.errors import Refusal
from workers.hosting.errors import BadBot
from workers.hosting.params import default_of, parse_value

MAX_CHOICES = 100
# Optuna's arithmetic overflows on a range much wider.
MAX_WIDTH = 1e18
# Chosen together, to keep the cores busy. It is fixed, so that their number changes no result.
TRIALS_AT_ONCE = 4


class Interval(NamedTuple):
    low: float
    high: float

    def rounded(self, value: float) -> float:
        """To a thousandth of the width or so: no affordable number of games tells more."""
        digits = 3 - math.floor(math.log10(self.high - self.low))
        return min(max(round(value, digits), self.low), self.high)


Axis = Interval | range | list[ParamValue]
Space = dict[str, Axis]


def parse_space(defaults: Params, arguments: Sequence[str]) -> Space:
    """Raises BadBot."""
    space: Space = {}
    for argument in arguments:
        name, equals, text = map(str.strip, argument.partition("="))
        if not equals:
            raise BadBot(f"Give NAME=LOW..HIGH or NAME=A,B,C to search, not {argument!r}.")
        if name in space:
            raise BadBot(f"`{name}` is given twice.")
        numeric = type(default_of(defaults, name)) in (int, float)
        parse = _parse_range if numeric and ".." in text else _parse_choices
        space[name] = parse(defaults, name, text)
    return space


def _parse_range(defaults: Params, name: str, text: str) -> Axis:
    ends: list[Any] = [parse_value(defaults, name, end) for end in text.split("..", 1)]
    low, high = ends
    if "..." in text or not 0 < high - low <= MAX_WIDTH:
        raise BadBot(
            f"`{name}` takes LOW..HIGH, with two dots, and HIGH above LOW by at most {MAX_WIDTH:g}."
        )
    return range(low, high + 1) if isinstance(low, int) else Interval(low, high)


def _parse_choices(defaults: Params, name: str, text: str) -> Axis:
    choices = list(dict.fromkeys(parse_value(defaults, name, each) for each in text.split(",")))
    if not 2 <= len(choices) <= MAX_CHOICES:
        raise BadBot(
            f"`{name}` takes 2 to {MAX_CHOICES} choices, as in A,B,C, or LOW..HIGH for a number. "
            f'To fix its value, put it after the bot: "BOT {name}={choices[0]}".'
        )
    return choices


def require_optuna() -> None:
    try:
        import optuna
    except ImportError:
        install = shlex.join([sys.executable, "-m", "pip", "install", "optuna"])
        raise Refusal(f"Tuning needs Optuna. Install it with: {install}") from None
    optuna.logging.set_verbosity(optuna.logging.ERROR)


def batches(
    space: Space, trials: int, seed: str, score: Callable[[Params], float]
) -> Iterator[list[Params]]:
    """The values to try. `score` must know those of one batch before the next is taken."""
    listed = [axis for axis in space.values() if not isinstance(axis, Interval)]
    if len(listed) == len(space) and math.prod(map(len, listed)) <= trials:
        every = [dict(zip(space, values, strict=True)) for values in product(*listed)]
        yield from (every[n : n + TRIALS_AT_ONCE] for n in range(0, len(every), TRIALS_AT_ONCE))
        return
    import optuna

    sampler = optuna.samplers.TPESampler(seed=int(seed_hash(seed)[:8], 16))
    study = optuna.create_study(direction="maximize", sampler=sampler)
    for first in range(0, trials, TRIALS_AT_ONCE):
        asked = [study.ask() for _ in range(min(TRIALS_AT_ONCE, trials - first))]
        batch = [{name: _ask(trial, name, axis) for name, axis in space.items()} for trial in asked]
        yield batch
        for trial, params in zip(asked, batch, strict=True):
            study.tell(trial, score(params))


def _ask(trial: Any, name: str, axis: Axis) -> ParamValue:
    if isinstance(axis, Interval):
        return axis.rounded(trial.suggest_float(name, axis.low, axis.high))
    if isinstance(axis, range):
        return trial.suggest_int(name, axis[0], axis[-1])
    return trial.suggest_categorical(name, axis)
