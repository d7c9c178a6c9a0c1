"""A script that takes its own measure, on one release or another."""

import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

# Sends it a line, and gives the line that it answers.
Ask = Callable[[str], str]


@contextmanager
def answering(script: Path, environment: Mapping[str, str]) -> Iterator[Ask]:
    command, pipe = [sys.executable, "-P", "-u", str(script)], subprocess.PIPE
    with subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, text=True) as process:

        def ask(line: str) -> str:
            assert process.stdin and process.stdout
            print(line, file=process.stdin, flush=True)
            if answer := process.stdout.readline():
                return answer
            raise RuntimeError(f"{script.name} failed at {line!r}.")

        yield ask
