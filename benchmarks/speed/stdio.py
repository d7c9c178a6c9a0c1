"""Whole matches between programs on stdio, beside a bare exchange of the same messages.

The bot is the same on both sides. The baseline has one copy of it, already running, to which it
writes each message with `json.dumps` and from which it reads the answer. Our side also starts and
ends a process for each seat, as `ladder play` does, plays the game, keeps the clocks and packs the
replay.
"""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from subprocess import PIPE, Popen
from typing import Any

import msgspec

from benchmarks.speed import plain_bot
from benchmarks.speed.figures import Figure, Scale
from benchmarks.speed.interleaving import beside_bare
from benchmarks.speed.modes import PAIR, Mode, default_modes
from benchmarks.speed.timing import CHILDREN, OURSELVES
from ladder.cli.local_play import load_contender
from workers.referee import Watch
from workers.seats.base import Seat
from workers.seats.templates import FORKS_PER_TEMPLATE, end_templates

SEEDS = ["a", "b", "c"]


def measure(scale: Scale) -> Iterator[Figure]:
    bot = load_contender(plain_bot.__file__)
    for mode in scale.pick(default_modes(), quick=default_modes()[-1:]):
        questions = mode.questions(scale.pick(SEEDS, quick=SEEDS[:1]))
        # An even sample, as views grow in the course of a game.
        lines = [msgspec.json.encode(question) for question in questions]
        messages = [json.loads(line) for line in lines[:: 1 + len(lines) // 300]]
        # Only a bot whose game is known starts as a fork.
        seat = partial(bot.seat, game=mode.game.id)
        forked = partial(_play, mode, seat, scale.pick(FORKS_PER_TEMPLATE, quick=1))
        unforked = partial(_play, mode, bot.seat, scale.pick(len(SEEDS), quick=1))
        with Popen([sys.executable, plain_bot.__file__], stdin=PIPE, stdout=PIPE) as echo:
            exchange, helpers = partial(_exchange, echo, cycle(messages)), {"echo": [echo.pid]}
            # Its start is no part of the baseline.
            exchange()
            ours, bare = beside_bare(forked, exchange, scale.pick(5, quick=0), {}, helpers)
            anew, bare_too = beside_bare(unforked, exchange, scale.pick(2, quick=0), {}, helpers)
        rates = ours.per_cpu_second, "/s", bare.per_cpu_second
        yield Figure(f"Decisions on stdio, {mode}", *rates, at_least=0.6)
        yield Figure("  by the wall clock", ours.per_second, "/s", bare.per_second)
        yield Figure("  CPU of the referee", ours.cpu_ms(OURSELVES), "ms", bare.cpu_ms(OURSELVES))
        yield Figure("  CPU of the bots", ours.cpu_ms(CHILDREN), "ms", bare.cpu_ms("echo"))
        rates = anew.per_cpu_second, "/s", bare_too.per_cpu_second
        yield Figure("  with a new Python for each seat", *rates)


def _play(mode: Mode, seat: Callable[[str], Seat], matches: int, watch: Watch) -> int:
    decisions = 0
    for seed in islice(cycle(SEEDS), matches):
        decisions += sum(mode.play([seat(seed) for _ in range(PAIR)], seed, watch).decisions)
    # Until a template has ended, neither its CPU time nor that of its forks is counted.
    end_templates()
    return decisions


def _exchange(echo: Popen[bytes], messages: Iterator[Any]) -> None:
    assert echo.stdin and echo.stdout
    echo.stdin.write(json.dumps(next(messages), separators=(",", ":")).encode() + b"\n")
    echo.stdin.flush()
    json.loads(echo.stdout.readline())
