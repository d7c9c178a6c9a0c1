"""This checkout and the first release, side by side, for figures that compare the two."""

import io
import os
import subprocess
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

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
