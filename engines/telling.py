"""A game in words, for a person who watches it or plays it. "Seat 2" stands for a name."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from engines.contract import Game, State
from engines.faults import Cause
from engines.match import FORFEIT
from engines.records import ROUND_CAP, Event, Move, Outcome, Played, counted, winning_place
from engines.replay import SeatInfo

_IRREGULAR = {"does": "do", "goes": "go", "has": "have", "is": "be"}
_FAULTS = {
    Cause.COULD_NOT_START: "it could not start",
    Cause.NO_SHOW: "it did not show up",
    Cause.CRASHED: "it crashed",
    Cause.DISCONNECTED: "it lost its connection",
    Cause.TIMED_OUT: "it ran out of time",
    Cause.ILLEGAL_MOVE: "it made an illegal move",
    Cause.OVER_LIMIT: "it passed a limit",
}


class Line(Struct, omit_defaults=True):
    """A sentence, with the move or event behind it, by which a board finds what it is about."""

    text: str
    record: Any = None
    # Who made the move, if it is one.
    seat: int | None = None
    forfeit: bool = False


class Offer(Struct):
    text: str
    move: Any


class Asked(Struct):
    question: str
    moves: list[Offer]


def lines(events: Iterable[Event]) -> list[Line]:
    return [
        Line(event.text(), event.move, event.seat)
        if isinstance(event, Played)
        else Line(event.text(), event)
        for event in events
    ]


def asked(game: Game, state: State) -> Asked:
    """Of the seat to act, and for its eyes only."""
    seat, moves = state.to_act, state.legal_moves()
    assert seat is not None
    offers = [Offer(as_command(move, seat), move) for move in moves]
    return Asked(game.question(state.view(seat), moves), offers)


def as_command(move: Move, seat: int) -> str:
    """For a button, "sails to Lima" becomes "Sail to Lima"."""
    text = re.sub(r"\bits own\b", "your own", move.text_of(seat))
    verb, space, rest = text.removeprefix("will ").partition(" ")
    if not text.startswith("will "):
        verb = re.sub("(?<=..)ies$", "y", _IRREGULAR.get(verb, verb))
        verb = re.sub("(?<=ss|sh|ch|.x)es$|(?<!s)s$", "", verb)
    return f"{verb[:1].upper()}{verb[1:]}{space}{rest}"


def forfeit(seat: int, cause: Cause, who: SeatInfo) -> Line:
    if who.kind == "human":
        did = "is away for too long, and forfeits" if cause == Cause.TIMED_OUT else "resigns"
        return Line(f"Seat {seat} {did}.", forfeit=True)
    return Line(f"Seat {seat} forfeits: {_FAULTS[cause]}.", forfeit=True)


def verdict(game: Game, state: State, outcome: Outcome, faults: Sequence[Cause | None]) -> str:
    """Who won, why the game ended, and how a tie was broken."""
    first = [seat for seat, place in enumerate(outcome.places) if place == 1 and not faults[seat]]
    if not first:
        return "Nobody wins, as every seat forfeited."
    if outcome.reason == FORFEIT:
        return f"Seat {first[0]} wins, as the only one that did not forfeit."
    score = outcome.scores[first[0]]
    if len(first) == 1:
        result = f"Seat {first[0]} wins with {counted(score, 'point')}."
    else:
        shared = f"Seat {' and seat '.join(map(str, first))} share first place"
        is_won = winning_place(outcome.places, game.ties_win) is not None
        result = f"{shared}." if is_won else f"{shared}, so nobody wins."
    sentences = [result, game.ending_text(state) or _any_ending(state)]
    if any(faults):
        sentences.append("A seat that forfeits is placed last, whatever its score.")
    return " ".join(sentences)


def _any_ending(state: State) -> str:
    outcome = state.outcome()
    text = f"The game ended by “{outcome.reason.replace('-', ' ')}”."
    if outcome.reason == ROUND_CAP:
        text = "The game ended at its last round."
    best = outcome.scores[outcome.places.index(1)]
    tied = outcome.scores.count(best) > outcome.places.count(1)
    return text + " The rules' tie-break parted the equal scores." * tied
