"""Folders that are made once, shared among processes, and dropped when room is short."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

MAX_CACHE_BYTES = 4 * 1024**3
# Longer than any match, so that no bot loses its files while it plays.
IN_USE_SECONDS = 2 * 60 * 60
_BLOCK_BYTES = 4096


class Cache:
    def __init__(self, root: Path, max_bytes: int = MAX_CACHE_BYTES) -> None:
        self.root = root.absolute()
        self.max_bytes = max_bytes

    def find(self, key: str) -> Path | None:
        """The entry's folder, if it is there, now marked as in use."""
        try:
            os.utime(self.root / key)
        except FileNotFoundError:
            return None
        return self.root / key / "content"

    def add(self, key: str, fill: Callable[[Path], None]) -> Path:
        """Have `fill` write the entry's folder. Nobody sees it until it is whole."""
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self.root, prefix="draft-") as scratch:
            draft = Path(scratch, "entry")
            (draft / "content").mkdir(parents=True)
            fill(draft / "content")
            open_to_all(draft / "content")
            size = sum(path.lstat().st_size + _BLOCK_BYTES for path in _walk(draft))
            (draft / "size").write_text(str(size))
            try:
                draft.rename(self.root / key)
            except OSError:
                # Unless another process has just made the same entry.
                if not self.find(key):
                    raise
        self._trim()
        return self.root / key / "content"

    def drop(self, key: str) -> None:
        # Moved first, so that nobody finds half an entry.
        with TemporaryDirectory(dir=self.root, prefix="draft-") as scratch, suppress(OSError):
            (self.root / key).rename(Path(scratch, "entry"))

    def _trim(self) -> None:
        idle_since = time.time() - IN_USE_SECONDS
        entries = []
        for path in self.root.iterdir():
            with suppress(OSError):
                used = path.stat().st_mtime
                if not path.name.startswith("draft-"):
                    entries.append((used, int((path / "size").read_text()), path.name))
                elif used < idle_since:
                    shutil.rmtree(path, ignore_errors=True)
        total = sum(size for _, size, _ in entries)
        for used, size, key in sorted(entries):
            if total > self.max_bytes and used < idle_since:
                self.drop(key)
                total -= size


def open_to_all(folder: Path) -> None:
    """Let the sandbox's user read and run everything, whatever our umask."""
    folder.chmod(0o755)
    for path in _walk(folder):
        if not path.is_symlink():
            path.chmod(0o755)


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        yield from (Path(parent, name) for name in folders + files)
