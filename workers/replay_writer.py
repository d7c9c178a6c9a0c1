"""A replay, compressed as it is written, and kept only while a reader would accept it."""

import zlib

import msgspec

from engines import replay
from engines.replay import MEGABYTE, AnyLine

# Compressing each line by itself would slow every decision.
_BATCH_BYTES = 64 * 1024


class ReplayWriter:
    def __init__(self) -> None:
        # The reader's limit that the replay has passed. From then on nothing is kept.
        self.excess: str | None = None
        self._encoder = msgspec.json.Encoder()
        self._deflater = zlib.compressobj(wbits=31)
        self._batch, self._packed = bytearray(), bytearray()
        self._lines = self._bytes = 0

    def write(self, line: AnyLine) -> None:
        if self.excess:
            return
        before = len(self._batch)
        self._encoder.encode_into(line, self._batch, -1)
        self._batch += b"\n"
        size = len(self._batch) - before
        self._lines += 1
        self._bytes += size
        if len(self._batch) >= _BATCH_BYTES:
            self._compress()
        self._check(size)

    def finish(self) -> bytes:
        """The gzipped replay, or nothing if it passed a limit."""
        if not self.excess:
            self._compress()
            self._packed += self._deflater.flush()
            self._check(0)
        return b"" if self.excess else bytes(self._packed)

    def _compress(self) -> None:
        self._packed += self._deflater.compress(self._batch)
        self._batch.clear()

    def _check(self, line_bytes: int) -> None:
        if self._lines > replay.MAX_LINES:
            self.excess = f"{replay.MAX_LINES:,} lines"
        elif self._bytes > replay.MAX_UNPACKED_BYTES:
            self.excess = f"{replay.MAX_UNPACKED_BYTES // MEGABYTE} MB unpacked"
        elif len(self._packed) > replay.MAX_PACKED_BYTES:
            self.excess = f"{replay.MAX_PACKED_BYTES // MEGABYTE} MB gzipped"
        elif line_bytes > replay.MAX_LINE_BYTES:
            self.excess = f"{replay.MAX_LINE_BYTES // MEGABYTE} MB in a line"
