"""Where each seat's points came from, for a bot's author who asks why it lost."""

from collections.abc import Sequence

from engines.contract import Points
from engines.records import Event, Played

from .records import PrizeWon

OUTRIGHT, TIED = "Prizes won outright", "Prizes won on a tie"


def by_cause(players: int, events: Sequence[Event]) -> Points:
    points = {cause: [0] * players for cause in (OUTRIGHT, TIED)}
    bids = []
    for event in events:
        if isinstance(event, Played):
            bids.append(event.move.card)
        elif isinstance(event, PrizeWon):
            points[TIED if bids.count(max(bids)) > 1 else OUTRIGHT][event.seat] += event.prize
            bids = []
    return points
