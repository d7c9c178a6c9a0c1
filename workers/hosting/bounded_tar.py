"""tarfile, with bounds on the extended headers that it would otherwise parse at any cost."""

import re
import tarfile
from typing import Any

MAX_HEADER_BYTES = 64 * 1024
MAX_ALL_HEADERS_BYTES = 8 * 1024 * 1024
# A global header is copied to every later member. `git archive` writes one of 52 bytes.
_GLOBAL_HEADER_WEIGHT = 8 * 1024
# A sparse map is read whole, and some Pythons take quadratic time over a long number.
_COSTLY = re.compile(rb"GNU\.sparse|(?<!\d)\d{256}")


class _Info(tarfile.TarInfo):
    def _proc_member(self, archive: Any) -> Any:
        """The hook that tarfile offers to subclasses, called before a header's data is read."""
        extra = 0 if self.isreg() else self.size
        weight = _GLOBAL_HEADER_WEIGHT if self.type == tarfile.XGLTYPE else 1
        archive.header_bytes += extra * weight
        too_large = extra > MAX_HEADER_BYTES or archive.header_bytes > MAX_ALL_HEADERS_BYTES
        if self.size < 0 or too_large:
            raise ValueError("a header has an impossible size")
        position = archive.fileobj.tell()
        if self.type == tarfile.GNUTYPE_SPARSE or _COSTLY.search(archive.fileobj.read(extra)):
            raise ValueError("it holds a sparse file or an impossible header")
        archive.fileobj.seek(position)
        return super()._proc_member(archive)  # type: ignore[misc]


class BoundedTar(tarfile.TarFile):
    """Raises ValueError past a bound."""

    tarinfo = _Info
    header_bytes = 0
