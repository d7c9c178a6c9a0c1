"""Replays as examples to learn from."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from engines import Game, Outcome
from engines.faults import Cause
from engines.replay import Header, ReplayError, Source
from engines.verify import Rerun

__all__ = ["Example", "ReplayError", "read_replay"]


class Example(NamedTuple):
    view: Any
    moves: Sequence[Any]
    chosen: Any


class Record(NamedTuple):
    """A whole match. `game` is under its version of the rules."""

    header: Header
    game: Game
    examples: list[Example]
    outcome: Outcome
    faults: list[Cause | None]


def reward(outcome: Outcome, seat: int) -> float:
    """The share of its rivals that a seat beat, less the share that beat it: from -1 to 1."""
    own = outcome.places[seat]
    margin = sum((own < place) - (place < own) for place in outcome.places)
    return margin / (len(outcome.places) - 1)


def read_replay(source: Source, bot: str | None = None) -> Iterator[Example]:
    """Each decision as (view, moves, chosen): everyone's, or those of the bot of that name.

    A view is the one that its seat was sent. The default moves of a forfeited seat are left
    out. The replay is verified as it is read, so this may raise ReplayError part of the way.
    """
    yield from _examples(Rerun(source), bot)


def read_record(source: Source, bot: str | None = None) -> Record:
    """The same decisions, with how the match ended."""
    rerun = Rerun(source)
    examples, match = list(_examples(rerun, bot)), rerun.match
    return Record(rerun.header, match.game, examples, match.outcome(), match.faults)


def _examples(rerun: Rerun, bot: str | None) -> Iterator[Example]:
    for _, seat, message, chosen in rerun.questions():
        if chosen is not None and bot in (None, rerun.header.seats[seat].bot):
            yield Example(message.view, list(message.moves), chosen)
