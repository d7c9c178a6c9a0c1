"""The replay format, gzipped JSON Lines, and its reader. `docs/replays.md` describes it.

Reading needs no engine, so a replay can be shown whatever has happened to the rules since.
"""

import codecs
import io
import os
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any, Literal

import msgspec
from msgspec import Struct

from engines.faults import Cause
from engines.messages import Clock, Limits

FORMAT = 1

MEGABYTE = 2**20
MAX_PACKED_BYTES = 16 * MEGABYTE
MAX_UNPACKED_BYTES = 64 * MEGABYTE
MAX_LINE_BYTES = MEGABYTE
MAX_LINES = 200_000
MAX_NESTING = 32

GZIP_MAGIC = b"\x1f\x8b"
_AS_SQUARE = bytes.maketrans(b"{}", b"[]")
_NEITHER_BRACKETS_NOR_QUOTES = bytes(set(range(256)) - set(b'[]{}"'))

Source = str | os.PathLike[str] | IO[bytes]


class ReplayError(ValueError):
    """A replay cannot be read, or is not what the rules would have produced."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        # The cause may quote the file, and will be printed on a terminal.
        self.cause = "".join(char if char.isprintable() else "?" for char in cause[:400])
        self.line = line
        super().__init__(self.cause if line is None else f"line {line}: {self.cause}")


class SeatInfo(Struct, frozen=True):
    bot: str
    version: int | None
    kind: Literal["house", "hosted", "remote", "local", "human"]


class Line(Struct, tag_field="type", forbid_unknown_fields=True, omit_defaults=True):
    """Game data is typed while a line is being written, and plain JSON once it is read."""


class Header(Line, tag="header"):
    format: int
    match: str
    game: str
    rules_version: int
    options: dict[str, Any]
    seed: str
    seats: list[SeatInfo]
    clock: Clock
    limits: Limits
    components: Any
    events: list[Any]
    text: list[str]


class Snapshot(Line, tag="snapshot"):
    turn: int
    state: Any
    scores: list[int]


class Decision(Line, tag="decision"):
    seat: int
    move: Any
    time_ms: int
    # What the seat had when it was asked.
    time_left_ms: int
    events: list[Any]
    text: list[str]
    # Played by the referee for a seat that has forfeited.
    default: bool = False


class Forfeit(Line, tag="forfeit"):
    seat: int
    cause: Cause
    # What the seat had for the decision that it failed; absent if it failed to start.
    time_left_ms: int | None = None


class Ending(Line, tag="outcome"):
    places: list[int]
    scores: list[int]
    reason: str
    faults: list[Cause | None]
    # Covers what the rules cannot confirm, such as names and times.
    checksum: str


AnyLine = Header | Snapshot | Decision | Forfeit | Ending


def pack(lines: bytes | bytearray) -> bytes:
    return zlib.compress(lines, wbits=31)


def unpack(source: Source) -> bytes:
    """A replay's JSON Lines, whether it is still gzipped or a browser has unzipped it."""
    data = _read(source)
    if data.startswith(GZIP_MAGIC):
        data = _gunzip(data)
    if len(data) > MAX_UNPACKED_BYTES:
        raise ReplayError(f"a replay may unpack to {MAX_UNPACKED_BYTES // MEGABYTE} MB at most")
    return data.removeprefix(codecs.BOM_UTF8)


def read_lines(source: Source, due: Sequence[AnyLine] = ()) -> Iterator[tuple[int, AnyLine]]:
    """Each line with its number: a header first, an outcome last, and neither in between.

    The caller may keep in `due` the lines that it expects next. Where the file has the first of
    them to the byte, that is given and nothing is parsed.
    """
    stream = io.BytesIO(unpack(source))
    previous, previous_number = None, 0
    for number, text in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES + 1), b""), 1):
        if number > MAX_LINES:
            raise ReplayError(f"a replay may have {MAX_LINES:,} lines at most", number)
        if len(text) > MAX_LINE_BYTES:
            raise ReplayError(f"a line may be {MAX_LINE_BYTES // MEGABYTE} MB at most", number)
        if text.isspace():
            continue
        if isinstance(previous, Ending):
            raise ReplayError("the replay goes on after its outcome", number)
        if due and text == msgspec.json.encode(due[0]) + b"\n" and not _nests_too_deep(text):
            line = due[0]
        else:
            line = _parse(text, number, first=previous is None)
        if previous is not None and isinstance(line, Header):
            raise ReplayError("a second header; a replay holds one match", number)
        yield number, line
        previous, previous_number = line, number
    if previous is None:
        raise ReplayError("the file is empty")
    if not isinstance(previous, Ending):
        raise ReplayError("the replay is truncated: it stops with no outcome", previous_number)


def _read(source: Source) -> bytes:
    if not isinstance(source, str | os.PathLike):
        return source.read(MAX_UNPACKED_BYTES + 1)
    try:
        with Path(source).open("rb") as file:
            return _read(file)
    except OSError as error:
        raise ReplayError(f"the file cannot be read: {error.strerror}") from None


def _gunzip(packed: bytes) -> bytes:
    if len(packed) > MAX_PACKED_BYTES:
        raise ReplayError(f"a gzipped replay may be {MAX_PACKED_BYTES // MEGABYTE} MB at most")
    inflater = zlib.decompressobj(wbits=31)
    try:
        data = inflater.decompress(packed, MAX_UNPACKED_BYTES + 1)
    except zlib.error as error:
        raise ReplayError(f"the gzip data is damaged ({error})") from None
    if not inflater.eof and len(data) <= MAX_UNPACKED_BYTES:
        reached = data.count(b"\n") + 1
        raise ReplayError("the replay is truncated: its gzip data stops short", reached)
    if inflater.unused_data:
        raise ReplayError("the file goes on after its gzip data; a replay holds one match")
    return data


def _parse(text: bytes, number: int, first: bool) -> AnyLine:
    too_deep = f"a line may nest {MAX_NESTING} levels deep at most"
    try:
        data = msgspec.json.decode(text)
    except RecursionError:
        raise ReplayError(too_deep, number) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        lead = "not a replay, which is JSON Lines in UTF-8" if first else "damaged or truncated"
        raise ReplayError(f"{lead} ({error})", number) from None
    if _nests_too_deep(text):
        raise ReplayError(too_deep, number)
    if first:
        _check_format(data, number)
    try:
        return msgspec.convert(data, AnyLine)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise ReplayError(f"not a valid line of a replay: {error}", number) from None


def _nests_too_deep(json: bytes) -> bool:
    """Of valid JSON. Its brackets tell in a fraction of the time of a walk through its values."""
    if b"\\" in json:
        json = json.replace(b"\\\\", b"").replace(b'\\"', b"")
    # Few strings hold a bracket, so nearly all go at once.
    marks = json.translate(_AS_SQUARE, _NEITHER_BRACKETS_NOR_QUOTES).replace(b'""', b"")
    brackets = b"".join(marks.split(b'"')[::2])
    for _ in range(MAX_NESTING):
        # Each pass takes off the innermost level.
        brackets = brackets.replace(b"[]", b"")
        if not brackets:
            return False
    return True


def _check_format(data: Any, number: int) -> None:
    if not isinstance(data, dict) or data.get("type") != "header":
        raise ReplayError("not a replay: it does not begin with a header", number)
    if data.get("format") != FORMAT:
        raise ReplayError(
            f"the replay has format {data.get('format')!r}, and this release reads format {FORMAT}",
            number,
        )
