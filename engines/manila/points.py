"""Where each seat's points came from."""

from collections.abc import Sequence

from engines.contract import Points
from engines.manila.events import Reason, Scored
from engines.records import Event

CAUSES: dict[Reason, str] = {
    "field": "Fields placed",
    "finished_island": "Finished islands",
    "typhoon": "Typhoons repelled",
    "warehouses": "Plants at warehouses",
    "plant_sets": "Sets of five plants",
    "islands": "Islands with a post",
    "track": "Manila track",
    "past_track_end": "Manila track",
    "tile": "Manila tiles",
    "coins": "Coins left over",
}


def by_cause(players: int, events: Sequence[Event]) -> Points:
    points = {cause: [0] * players for cause in CAUSES.values()}
    for event in events:
        if isinstance(event, Scored):
            points[CAUSES[event.reason]][event.seat] += event.points
    return points
