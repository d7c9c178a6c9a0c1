"""A match's points by cause. They are kept with it, and outlive its replay."""

import logging
from typing import TypedDict

from engines import get_game, points
from engines.registry import why_missing
from engines.replay import ReplayError
from engines.verify import Rerun
from ladder import outages
from ladder.matches.models import Match

logger = logging.getLogger(__name__)


class Row(TypedDict):
    cause: str
    # By seat.
    points: list[int]


# Not a mapping, whose order PostgreSQL would lose.
Rows = list[Row]


def of_rerun(rerun: Rerun) -> Rows | None:
    """Of one that has been played to its end. None if its game does not say."""
    game = rerun.match.game
    if not points.are_explained(game):
        return None
    try:
        found = points.checked(game, rerun.match.state, rerun.events)
    except Exception:
        # A fault in a game's own account must not cost the match its result.
        logger.exception("The points by cause of %s failed", game.title)
        return []
    return [Row(cause=cause, points=list(row)) for cause, row in found.items()]


def are_due(match: Match) -> bool:
    """Whether it ended before the site, or its game, gave points by cause, and still could."""
    if match.points is not None or not match.replay or why_missing(match.game):
        return False
    game = get_game(match.game)
    return match.rules_version in game.rules_versions and points.are_explained(game)


def of_match(match: Match) -> Rows | None:
    if are_due(match):
        match.points = _from_replay(match)
        Match.objects.filter(pk=match.pk).update(points=match.points)
    return match.points


def _from_replay(match: Match) -> Rows | None:
    try:
        with match.replay.open() as file:
            rerun = Rerun(file)
            rerun.finish()
    except (FileNotFoundError, ReplayError):
        return []
    except Exception as error:
        # The match's page can do without, until the storage is back.
        if outages.behind(error):
            return None
        raise
    return of_rerun(rerun)
