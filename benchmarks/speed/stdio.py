"""Whole matches between programs on stdio, beside a bare exchange of the same messages.

The bot is the same on both sides. The baseline has one copy of it, already running, to which it
writes each message with `json.dumps` and from which it reads the answer. Our side also starts and
ends a process for each seat, plays the game, keeps the clocks and packs the replay.
"""

import json
import sys
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any

import msgspec

from benchmarks.speed import plain_bot
from benchmarks.speed.figures import Figure, Scale
from benchmarks.speed.modes import PAIR, Mode, default_modes
from benchmarks.speed.timing import CHILDREN, OURSELVES, in_turns
from workers.hosting.local import local_program, local_seat
from workers.hosting.program import Program

SEEDS = ["a", "b", "c"]


def measure(scale: Scale) -> Iterator[Figure]:
    program = local_program(Path(plain_bot.__file__))
    for mode in scale.pick(default_modes(), quick=default_modes()[-1:]):
        questions = mode.questions(scale.pick(SEEDS, quick=SEEDS[:1]))
        # An even sample, as views grow in the course of a game.
        lines = [msgspec.json.encode(question) for question in questions]
        messages = [json.loads(line) for line in lines[:: 1 + len(lines) // 300]]
        with Popen([sys.executable, plain_bot.__file__], stdin=PIPE, stdout=PIPE) as echo:
            jobs = partial(_play, mode, program, cycle(SEEDS)), partial(_exchange, echo, messages)
            turns = scale.pick((6, 0.3), quick=(1, 0.0))
            ours, bare = in_turns(jobs, *turns, {"echo": [echo.pid]})
        rates = ours.per_cpu_second, "/s", bare.per_cpu_second
        yield Figure(f"Decisions on stdio, {mode}", *rates, at_least=0.5)
        yield Figure("  by the wall clock", ours.per_second, "/s", bare.per_second)
        yield Figure("  CPU of the referee", ours.cpu_ms(OURSELVES), "ms", bare.cpu_ms(OURSELVES))
        yield Figure("  CPU of the bots", ours.cpu_ms(CHILDREN), "ms", bare.cpu_ms("echo"))


def _play(mode: Mode, program: Program, seeds: Iterator[str]) -> int:
    return sum(mode.play([local_seat(program) for _ in range(PAIR)], next(seeds)).decisions)


def _exchange(echo: Popen[bytes], messages: list[Any]) -> int:
    assert echo.stdin and echo.stdout
    for message in messages:
        echo.stdin.write(json.dumps(message, separators=(",", ":")).encode() + b"\n")
        echo.stdin.flush()
        json.loads(echo.stdout.readline())
    return len(messages)
