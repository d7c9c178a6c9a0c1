"""One file of a bot, wherever it is kept."""

import lzma
import tarfile
import zipfile
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from workers.hosting.errors import BadBot
from workers.hosting.manifest import MANIFEST, MAX_MANIFEST_BYTES, Manifest, parse_manifest
from workers.seats.tail import printable

MB = 1024 * 1024
# How much of a file is read to learn what it is.
MAX_HEAD_BYTES = MB

# What the standard library raises on a damaged archive.
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    OverflowError,
    RuntimeError,
)


class Member(NamedTuple):
    name: str
    size: int
    # None for a link or a device.
    open: Callable[[], Any] | None

    def blocks(self) -> Iterator[bytes]:
        """Its bytes, a megabyte at a time."""
        assert self.open
        with reading(), self.open() as stream:
            for start in range(0, self.size, MB):
                yield stream.read(min(MB, self.size - start))

    def head(self, most: int = MAX_HEAD_BYTES) -> bytes:
        return b"".join(self._replace(size=min(self.size, most)).blocks()) if self.open else b""

    def text(self) -> str:
        head = self.head()
        # PowerShell's `>` writes UTF-16.
        wide = head.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
        return head.decode("utf-16" if wide else "utf-8-sig", errors="replace")


@contextmanager
def reading() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = printable(str(error)[:200]) or type(error).__name__
        raise BadBot(f"The bot's files are damaged or unreadable: {cause}.") from None


def manifest_of(files: Mapping[str, Member]) -> Manifest:
    # Notepad adds the .txt, and Explorer hides it.
    for name, member in files.items():
        if name.lower() in (MANIFEST, f"{MANIFEST}.txt"):
            return parse_manifest(member.head(MAX_MANIFEST_BYTES + 1))
    return Manifest()
