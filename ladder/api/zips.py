"""Zips: one that is made as it is sent, and a small one that is made whole."""

import io
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

CHUNK = 64 * 1024

Member = tuple[ZipInfo, IO[bytes]]


class _Outbox:
    """What `ZipFile` has written and the client has yet to get."""

    def __init__(self) -> None:
        self._held = bytearray()

    def write(self, data: bytes) -> int:
        self._held += data
        return len(data)

    def flush(self) -> None:
        pass

    def take(self) -> bytes:
        held, self._held = bytes(self._held), bytearray()
        return held


def streamed(members: Iterable[Member]) -> Iterator[bytes]:
    """Each member is read to its end before the next is asked for."""
    outbox: Any = _Outbox()
    with ZipFile(outbox, "w") as whole:
        for info, content in members:
            with whole.open(info, "w") as target:
                while chunk := content.read(CHUNK):
                    target.write(chunk)
                    yield outbox.take()
    yield outbox.take()


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Undated, so that the same files give the same zip."""
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, data in files.items():
            member = ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, data, ZIP_DEFLATED)
    return content.getvalue()
