"""A table's matches: one, or on a ladder with shared deals, one deal from every seating.

Each match of a set is rated, voided or lost on its own. All that binds them is the secret deal.
"""

from collections.abc import Mapping, Sequence

from ladder import bulk
from ladder.bots.models import BotVersion
from ladder.ladders.models import Season
from ladder.matches import data_folders
from ladder.matches import services as matches
from ladder.matches.models import Match, Seat

# For each of a table's matches, its bots in seat order.
Seatings = list[tuple[int, ...]]


def queue(season: Season, tables: Sequence[Seatings], versions: Mapping[int, BotVersion]) -> None:
    """The seatings of one table share a deal, and are a `series`. `versions` is by bot."""
    drafts = [_drafts(season, seatings, versions) for seatings in tables]
    matches.queue([draft for of_table in drafts for draft in of_table])
    sets = [[draft.match for draft in of_table] for of_table in drafts if len(of_table) > 1]
    for of_set in sets:
        for match in of_set:
            match.series = of_set[0].pk
    bulk.save_each(Match, ["series"], {match.pk: match for of_set in sets for match in of_set})


def _drafts(
    season: Season, seatings: Seatings, versions: Mapping[int, BotVersion]
) -> list[matches.Draft]:
    seed = matches.new_seed()
    return [
        matches.draft(
            season.ladder,
            [versions[bot] for bot in seating],
            Match.Purpose.LADDER,
            season=season.number,
            seed=seed,
            withheld=len(seatings) > 1,
        )
        for seating in seatings
    ]


def folders_to_copy(season: Season) -> tuple[set[int], set[int]]:
    """The bots whose data folders need a new copy: those that can have it, and those that wait.

    All matches of a set read the same, so a copy is replaced only between its bot's sets.
    """
    ladder = season.ladder
    if ladder.data != Match.Data.READ:
        return set(), set()
    folders = data_folders.changed_since_copied(ladder).filter(bot__ladder_entries__season=season)
    changed = set(folders.values_list("bot", flat=True))
    reading = Seat.objects.filter(match__in=ladder.matches.open().filter(data=Match.Data.READ))
    waiting = changed.intersection(reading.values_list("bot", flat=True))
    return changed - waiting, waiting


def publish_ended(ended: Sequence[Match]) -> None:
    """Publish the sets of these matches that have no other still to play."""
    if series := {match.series for match in ended if match.withheld}:
        in_sets = Match.objects.filter(series__in=series)
        matches.publish(in_sets.exclude(series__in=in_sets.open().values("series")))
