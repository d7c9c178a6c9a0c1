"""One table's life: its sets of matches, those played again, and its result.

Callers hold the tournament's lock.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db.models import QuerySet

from ladder.accounts.services import notify_organisers
from ladder.bots.models import Bot, BotVersion
from ladder.matches import services as matches
from ladder.matches.models import Match
from ladder.pairing import points
from ladder.tournaments.models import Entry, Fixture, Table, TableSeat, Tournament

MOST_TIE_BREAKS = 2
LAST_PLACE = 99
NO_RESULT = (Match.Status.FAILED, Match.Status.CANCELLED)


def of_tournament(tournament: Tournament) -> QuerySet[Table]:
    return Table.objects.filter(round__tournament=tournament)


def begin(tournament: Tournament, table: Table) -> int:
    """Queue the table's set, or decide it by walkover. Returns the number of matches queued."""
    table.seats.filter(entry__status=Entry.Status.WITHDRAWN).update(absent=True)
    seats = _seats(table)
    if sum(not seat.absent for seat in seats.values()) < 2:
        table.walkover = True
        places = {seeding: LAST_PLACE if seat.absent else 1 for seeding, seat in seats.items()}
        _finish(table, seats, [points.match_points(places)])
        return 0
    return _queue_set(tournament, table, seats, tie_break=0)


def review(tournament: Tournament, table: Table) -> None:
    """Move the table on, now that some of its matches have ended."""
    counting = table.fixtures.filter(replaced=False)
    statuses = set(counting.values_list("match__status", flat=True))
    if not statuses.isdisjoint(NO_RESULT):
        _pause(table)
    elif statuses == {Match.Status.FINISHED}:
        matches.publish(Match.objects.filter(fixture__table=table))
        seats = _seats(table)
        sets = _points_by_set(counting, seats)
        if _needs_tie_break(table, seats, sets):
            _queue_set(tournament, table, seats, tie_break=len(sets))
        else:
            _finish(table, seats, sets)


def play_again(tournament: Tournament, fixture: Fixture) -> Match:
    """Strike a match from its table, and queue it again with the same seating."""
    old = fixture.match
    _strike([fixture], "An organiser had it played again.")
    versions = [seat.version for seat in old.seats.select_related("version__bot")]
    # A pinned, hosted version cannot have learnt the deal, even if it has been published since.
    seed = None if _any_remote(versions) else old.seed
    new = _queue(tournament, fixture.table, versions, seed, fixture.tie_break, fixture.deal)
    if not old.withheld:
        matches.publish(Match.objects.filter(pk=new.pk))
    fixture.table.seats.update(place=None, points=None)
    stuck = _without_result(fixture.table).exists()
    _set_status(fixture.table, Table.Status.PAUSED if stuck else Table.Status.PLAYING)
    return Match.objects.get(pk=new.pk)


def resume(tournament: Tournament, table: Table) -> None:
    """Play again what has no result. If an entrant has withdrawn since, start over without it."""
    if table.seats.filter(absent=False, entry__status=Entry.Status.WITHDRAWN).exists():
        _strike(table.fixtures.filter(replaced=False), "Its table was started again.")
        matches.publish(Match.objects.filter(fixture__table=table))
        begin(tournament, table)
    else:
        for fixture in _without_result(table):
            play_again(tournament, fixture)


def _seats(table: Table) -> dict[int, TableSeat]:
    seats = table.seats.select_related("entry__version__bot")
    return {seat.entry.seeding: seat for seat in seats if seat.entry.seeding}


def _without_result(table: Table) -> QuerySet[Fixture]:
    return table.fixtures.filter(replaced=False, match__status__in=NO_RESULT)


def _any_remote(versions: Iterable[BotVersion]) -> bool:
    return any(version.bot.kind == Bot.Kind.REMOTE for version in versions)


def _queue_set(
    tournament: Tournament, table: Table, seats: dict[int, TableSeat], tie_break: int
) -> int:
    present = [seat.entry.version for seat in seats.values() if not seat.absent]
    versions = [version for version in present if version]
    if (empty := tournament.rules.smallest - len(versions)) > 0:
        versions += _stand_ins(tournament, versions)[:empty]
    for deal in range(1, tournament.deals_per_table + 1):
        # A remote bot could remember the cards, so at its table every match is dealt afresh.
        seed = None if _any_remote(versions) else matches.new_seed()
        for seating in points.rotations(range(len(versions))):
            _queue(tournament, table, [versions[n] for n in seating], seed, tie_break, deal)
    _set_status(table, Table.Status.PLAYING)
    return tournament.deals_per_table * len(versions)


def _stand_ins(tournament: Tournament, seated: Sequence[BotVersion]) -> list[BotVersion]:
    """House bots to make up the numbers that the game needs, the one that plays at random first."""
    house = BotVersion.objects.filter(
        bot__game=tournament.game, bot__kind=Bot.Kind.HOUSE, status=BotVersion.Status.ACTIVE
    ).exclude(bot__in=[version.bot_id for version in seated])
    return sorted(house, key=lambda v: (not v.bot.name.endswith("-random"), v.bot.name))


def _queue(
    tournament: Tournament,
    table: Table,
    versions: Sequence[BotVersion],
    shared_seed: str | None,
    tie_break: int,
    deal: int,
) -> Match:
    match = matches.create_match(
        tournament,
        versions,
        Match.Purpose.TOURNAMENT,
        seed=shared_seed,
        withheld=shared_seed is not None,
        paused=tournament.status == Tournament.Status.PAUSED,
    )
    Fixture.objects.create(table=table, match=match, tie_break=tie_break, deal=deal)
    return match


def _strike(fixtures: Iterable[Fixture], reason: str) -> None:
    ids = [fixture.match_id for fixture in fixtures]
    matches.discard(Match.objects.filter(pk__in=ids), reason)
    Fixture.objects.filter(match__in=ids).update(replaced=True)


def _points_by_set(
    fixtures: QuerySet[Fixture], seats: dict[int, TableSeat]
) -> list[points.SetPoints]:
    sets = defaultdict(list)
    for fixture in fixtures.prefetch_related("match__seats"):
        places = {seat.bot_id: seat.place or LAST_PLACE for seat in fixture.match.seats.all()}
        sets[fixture.tie_break].append(
            {
                seeding: LAST_PLACE if seat.absent else places[seat.entry.bot_id]
                for seeding, seat in seats.items()
            }
        )
    return [points.set_points(sets[number]) for number in sorted(sets)]


def _needs_tie_break(
    table: Table, seats: dict[int, TableSeat], sets: Sequence[points.SetPoints]
) -> bool:
    present = sum(not seat.absent for seat in seats.values())
    return (
        len(sets) <= MOST_TIE_BREAKS
        and present > table.advance
        and points.tied_at_the_cut(sets, table.advance)
    )


def _finish(table: Table, seats: dict[int, TableSeat], sets: Sequence[points.SetPoints]) -> None:
    for place, seeding in enumerate(points.finishing_order(sets), start=1):
        seats[seeding].place, seats[seeding].points = place, float(sets[0][seeding])
    TableSeat.objects.bulk_update(seats.values(), ["place", "points"])
    _set_status(table, Table.Status.FINISHED)


def _pause(table: Table) -> None:
    if table.status != Table.Status.PAUSED:
        match = _without_result(table)[0].match
        notify_organisers(
            f"Play is paused at {table}: {match} has no result. {match.reason} "
            "Resume the tournament to play it again.",
            match.get_absolute_url(),
        )
        _set_status(table, Table.Status.PAUSED)


def _set_status(table: Table, status: str) -> None:
    table.status = status
    table.save(update_fields=["status", "walkover"])
