"""`ladder sim`: the simulator, for bots on gRPC and for self-play."""

import sys
from collections.abc import Iterator
from typing import BinaryIO

import typer

from engines.simulator import MAX_LINE_BYTES, Simulator

app = typer.Typer(add_completion=False)


@app.command()
def sim() -> None:
    simulator, out = Simulator(), sys.stdout.buffer
    for line in _lines(sys.stdin.buffer):
        out.write(simulator.answer(line))
        out.flush()


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Those that are not blank. Of one that is too long, only enough to tell."""
    while line := (rest := stream.readline(MAX_LINE_BYTES + 1)):
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_LINE_BYTES)
        if line.strip():
            yield line.removesuffix(b"\n")
