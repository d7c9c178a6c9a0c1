"""Gives a replay's seats other names. It needs no engine, so it works after the rules change."""

import io
from collections.abc import Mapping

import msgspec
from msgspec.structs import replace

from engines.match import Plan, checksum
from engines.replay import Decision, Ending, Forfeit, Header, pack, read_lines, unpack


def rename_seats(replay: bytes, names: Mapping[int, str]) -> bytes:
    """`names` is by seat. The result verifies if, and only if, the replay did.

    Returns the same bytes if it has those names already. Raises ReplayError if it is unreadable.
    """
    lines = read_lines(io.BytesIO(replay))
    first, header = next(lines)
    assert isinstance(header, Header)
    seats = [replace(seat, bot=names.get(n, seat.bot)) for n, seat in enumerate(header.seats)]
    if seats == header.seats:
        return replay
    renamed = replace(header, seats=seats)
    texts = unpack(io.BytesIO(replay)).split(b"\n")
    texts[first - 1] = msgspec.json.encode(renamed)
    times: list[int | None] = []
    for number, line in lines:
        if isinstance(line, Decision):
            times += line.time_ms, line.time_left_ms
        elif isinstance(line, Forfeit):
            times.append(line.time_left_ms)
        # A checksum that was wrong stays as it is, or this would vouch for an altered replay.
        elif isinstance(line, Ending) and line.checksum == _checksum(header, times):
            ending = replace(line, checksum=_checksum(renamed, times))
            texts[number - 1] = msgspec.json.encode(ending)
    return pack(b"\n".join(texts))


def _checksum(header: Header, times: list[int | None]) -> str:
    return checksum(msgspec.convert(header, Plan, from_attributes=True), times)
