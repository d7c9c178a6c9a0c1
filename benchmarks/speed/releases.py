"""This checkout and the first release, side by side, for figures that compare the two."""

import io
import os
import subprocess
import sys
import tarfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.speed.timing import Cost, in_turns

FIRST_RELEASE = "574a978"
CHECKOUT = Path(__file__).parents[2]


class Tree(NamedTuple):
    """The product's source. Both run on the dependencies that are installed now."""

    root: Path

    @property
    def environment(self) -> dict[str, str]:
        """For a Python that imports this source before the installed one, and caches bytecode."""
        return os.environ | {"PYTHONPATH": str(self.root), "PYTHONDONTWRITEBYTECODE": ""}


@contextmanager
def now_and_first() -> Iterator[tuple[Tree, Tree]]:
    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=CHECKOUT, capture_output=True)
    if archive.returncode:
        raise RuntimeError(f"This benchmark needs a clone that has the commit {FIRST_RELEASE}.")
    with TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        tar.extractall(folder, filter="data")
        yield Tree(CHECKOUT), Tree(Path(folder))


def script_in_turns(
    trees: Sequence[Tree], script: Path, arguments: Sequence[str], rounds: int, seconds: float
) -> list[Cost]:
    """Its cost on each tree. For each line that it reads, it works and prints how much it did."""
    with ExitStack() as stack:
        processes = [
            stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-P", "-u", script, *arguments],
                    env=tree.environment,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    bufsize=0,
                )
            )
            for tree in trees
        ]
        jobs = [partial(_ask, process) for process in processes]
        # The first answer waits for the imports.
        for job in jobs:
            job()
        return in_turns(jobs, rounds, seconds, {"script": [process.pid for process in processes]})


def _ask(process: "subprocess.Popen[bytes]") -> int:
    assert process.stdin and process.stdout
    process.stdin.write(b"\n")
    return int(process.stdout.readline())
