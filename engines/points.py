"""A game's points by cause, held to the contract."""

from collections.abc import Sequence

from engines.contract import Game, Points, State
from engines.records import Event

MOST_CAUSES = 20
LONGEST_CAUSE = 60


class WrongPoints(ValueError):
    """What `points_by_cause` gave is not as the contract asks."""


def are_explained(game: Game) -> bool:
    return type(game).points_by_cause is not Game.points_by_cause


def checked(game: Game, state: State, events: Sequence[Event]) -> Points:
    points = game.points_by_cause(state, events)
    if not 1 <= len(points) <= MOST_CAUSES:
        raise WrongPoints(f"There are {len(points)} causes of points. Give 1 to {MOST_CAUSES}.")
    for cause, row in points.items():
        if not (isinstance(cause, str) and cause.isprintable() and 0 < len(cause) <= LONGEST_CAUSE):
            raise WrongPoints(f"{cause!r} is not 1 to {LONGEST_CAUSE} printable characters.")
        if [type(figure) for figure in row] != [int] * state.players:
            raise WrongPoints(f"{cause!r} needs a whole number for each seat, and has {row}.")
    totals = [sum(column) for column in zip(*points.values(), strict=True)]
    if totals != (scores := state.outcome().scores):
        raise WrongPoints(f"The points by cause add up to {totals}, and the scores are {scores}.")
    return points
