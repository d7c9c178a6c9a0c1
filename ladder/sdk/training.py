"""Replays as examples to learn from."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from engines.replay import ReplayError, Source
from engines.verify import Rerun

__all__ = ["Example", "ReplayError", "read_replay"]


class Example(NamedTuple):
    view: Any
    moves: Sequence[Any]
    chosen: Any


def read_replay(source: Source, bot: str | None = None) -> Iterator[Example]:
    """Each decision as (view, moves, chosen): everyone's, or those of the bot of that name.

    A view is the one that its seat was sent. The default moves of a forfeited seat are left
    out. The replay is verified as it is read, so this may raise ReplayError part of the way.
    """
    rerun = Rerun(source)
    for _, seat, message, chosen in rerun.questions():
        if chosen is not None and bot in (None, rerun.header.seats[seat].bot):
            yield Example(message.view, list(message.moves), chosen)
