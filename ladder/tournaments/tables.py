"""One table's life: its sets of matches, those played again, and its end.

Callers hold the tournament's lock.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import Q, QuerySet

from ladder.bots import house_versions
from ladder.bots.models import Bot, BotVersion
from ladder.competitions import notices
from ladder.matches import services as matches
from ladder.matches.models import Match, MatchQuerySet
from ladder.pairing import points
from ladder.tournaments import scoring
from ladder.tournaments.models import Entry, Fixture, Table, TableSeat, Tournament

NO_RESULT = (Match.Status.FAILED, Match.Status.CANCELLED)
# Of a table's seats.
ABLE_TO_PLAY = Q(entry__status=Entry.Status.ACTIVE) & ~Q(
    entry__version__status=BotVersion.Status.REMOVED
)


class Planned(NamedTuple):
    """A match and its part in a table, neither of them saved yet."""

    draft: matches.Draft
    fixture: Fixture


def of_tournament(tournament: Tournament) -> QuerySet[Table]:
    return Table.objects.filter(round__tournament=tournament)


def begin(tournament: Tournament, waiting: Sequence[Table]) -> int:
    """Queue each table's set, or decide it by walkover. Returns the number of matches queued."""
    TableSeat.objects.filter(table__in=waiting).exclude(ABLE_TO_PLAY).update(absent=True)
    planned: list[Planned] = []
    for table, seats in _seats_of_each(waiting).items():
        if sum(not seat.absent for seat in seats.values()) < 2:
            table.walkover = True
            _finish(table, seats, scoring.walkover(seats))
        else:
            planned += _plan_set(tournament, table, seats, tie_break=0)
    _queue(planned)
    playing = {each.fixture.table_id for each in planned}
    Table.objects.filter(pk__in=playing).update(status=Table.Status.PLAYING)
    return len(planned)


def review(tournament: Tournament, table: Table) -> None:
    """Move the table on, now that some of its matches have ended, or count for something else."""
    statuses = set(_counting(table).values_list("match__status", flat=True))
    if not statuses.isdisjoint(NO_RESULT):
        _pause(table)
    elif statuses == {Match.Status.FINISHED}:
        matches.publish(_matches(table))
        seats = _seats(table)
        sets = scoring.points_by_set(_counting(table).prefetch_related("match__seats"), seats)
        if scoring.needs_tie_break(table, seats, sets) and _can_play_on(seats):
            _queue(_plan_set(tournament, table, seats, tie_break=len(sets)))
            _set_status(table, Table.Status.PLAYING)
        else:
            _finish(table, seats, sets)
    else:
        _set_status(table, Table.Status.PLAYING)


def revise(tournament: Tournament, table: Table) -> None:
    """Bring a table that has begun into line with who is still in the tournament."""
    seats = _seats(table)
    changed = {
        seat.entry.status: seat.entry.bot
        for seat in seats.values()
        if seat.absent == (seat.entry.status == Entry.Status.ACTIVE)
        and not (seat.absent and seat.entry.has_lost_its_version)
    }
    started = _counting(table).exclude(match__started_at=None).exists()
    if bot := changed.get(Entry.Status.ACTIVE):
        _start_over(table, f"{bot} is back at its table.")
    elif table.walkover:
        _finish(table, seats, scoring.walkover(seats))
    elif table.status == Table.Status.FINISHED:
        review(tournament, table)
    elif seat := _owing(table).filter(entry__status=Entry.Status.DISQUALIFIED).first():
        _start_over(table, f"{seat.entry.bot} was disqualified.")
    elif (bot := changed.get(Entry.Status.WITHDRAWN)) and not started:
        _start_over(table, f"{bot} withdrew before play began at its table.")


def play_again(tournament: Tournament, fixture: Fixture) -> Match:
    """Strike a match from its table, and queue it again with the same seating."""
    old = fixture.match
    _strike(Match.objects.filter(pk=old.pk), "An organiser had it played again.")
    versions = [seat.version for seat in old.seats.select_related("version__bot")]
    # A pinned, hosted version cannot have learnt the deal, even if it has been published since.
    seed = None if _any_remote(versions) else old.seed
    again = _plan(tournament, fixture.table, versions, seed, fixture.tie_break, fixture.deal)
    (new,) = _queue([again])
    if not old.withheld:
        matches.publish(Match.objects.filter(pk=new.pk))
    stuck = _without_result(fixture.table).exists()
    _set_status(fixture.table, Table.Status.PAUSED if stuck else Table.Status.PLAYING)
    return Match.objects.get(pk=new.pk)


def put_back(tournament: Tournament, struck: Match, replacement: Fixture) -> None:
    """Undo `play_again`."""
    _strike(Match.objects.filter(pk=replacement.match_id), f"The result of {struck} stands.")
    matches.reinstate(Match.objects.filter(pk=struck.pk))
    review(tournament, replacement.table)


def resume(tournament: Tournament, table: Table) -> None:
    """Play again what has no result. If an entrant has left since, start over without it."""
    if _owing(table).exclude(ABLE_TO_PLAY).exists():
        _start_over(table, "Its table was started again.")
        begin(tournament, [table])
    else:
        for fixture in _without_result(table):
            play_again(tournament, fixture)


def playing_in(table: Table, among: QuerySet[Match]) -> QuerySet[TableSeat]:
    """A set that settles a tie leaves out those who have left."""
    return table.seats.filter(absent=False, entry__bot__in=among.values("seats__bot"))


def _owing(table: Table) -> QuerySet[TableSeat]:
    """Those who have a match still to play."""
    unfinished = _matches(table).filter(annulled="").exclude(status=Match.Status.FINISHED)
    return playing_in(table, unfinished)


def _start_over(table: Table, reason: str) -> None:
    """Strike all that it has played, and leave it to begin with whoever is in by then."""
    _strike(_matches(table), reason)
    matches.publish(_matches(table))
    table.seats.update(absent=False)
    table.walkover = False
    _set_status(table, Table.Status.WAITING)


def _matches(table: Table) -> MatchQuerySet:
    return Match.objects.filter(fixture__table=table)


def _counting(table: Table) -> QuerySet[Fixture]:
    return table.fixtures.filter(match__annulled="")


def _seats(table: Table) -> dict[int, TableSeat]:
    return _seats_of_each([table])[table]


def _seats_of_each(tables: Sequence[Table]) -> dict[Table, dict[int, TableSeat]]:
    found: dict[int, dict[int, TableSeat]] = {table.pk: {} for table in tables}
    for seat in TableSeat.objects.filter(table__in=tables).select_related("entry__version__bot"):
        if seat.entry.seeding:
            found[seat.table_id][seat.entry.seeding] = seat
    return {table: found[table.pk] for table in tables}


def _can_play_on(seats: dict[int, TableSeat]) -> bool:
    """Without the version of one who is still in, a tie is left to the seeding."""
    present = [seat.entry for seat in seats.values() if not seat.absent]
    return not any(e.status == Entry.Status.ACTIVE and e.has_lost_its_version for e in present)


def _without_result(table: Table) -> QuerySet[Fixture]:
    return _counting(table).filter(match__status__in=NO_RESULT)


def _any_remote(versions: Iterable[BotVersion]) -> bool:
    return any(version.bot.kind == Bot.Kind.REMOTE for version in versions)


def _plan_set(
    tournament: Tournament, table: Table, seats: dict[int, TableSeat], tie_break: int
) -> list[Planned]:
    entries = [seat.entry for seat in seats.values() if seat.entry.status == Entry.Status.ACTIVE]
    versions = [e.version for e in entries if e.version and not e.has_lost_its_version]
    if (empty := tournament.rules.smallest - len(versions)) > 0:
        versions += _stand_ins(tournament, versions)[:empty]
    planned = []
    for deal in range(1, tournament.deals_per_table + 1):
        # A remote bot could remember the cards, so at its table every match is dealt afresh.
        seed = None if _any_remote(versions) else matches.new_seed()
        for seating in points.rotations(range(len(versions))):
            seated = [versions[n] for n in seating]
            planned.append(_plan(tournament, table, seated, seed, tie_break, deal))
    return planned


def _stand_ins(tournament: Tournament, seated: Sequence[BotVersion]) -> list[BotVersion]:
    """House bots to make up the numbers that the game needs, the one that plays at random first."""
    house = BotVersion.objects.filter(
        bot__game=tournament.game, bot__kind=Bot.Kind.HOUSE, status=BotVersion.Status.ACTIVE
    ).exclude(bot__in=[version.bot_id for version in seated])
    playing = house_versions.under(tournament.game, tournament.rules_version, house)
    return sorted(playing, key=lambda v: (not v.bot.name.endswith("-random"), v.bot.name))


def _plan(
    tournament: Tournament,
    table: Table,
    versions: Sequence[BotVersion],
    shared_seed: str | None,
    tie_break: int,
    deal: int,
) -> Planned:
    draft = matches.draft(
        tournament,
        versions,
        Match.Purpose.TOURNAMENT,
        seed=shared_seed,
        withheld=shared_seed is not None,
        paused=tournament.status == Tournament.Status.PAUSED,
    )
    return Planned(draft, Fixture(table=table, match=draft.match, tie_break=tie_break, deal=deal))


def _queue(planned: list[Planned]) -> list[Match]:
    queued = matches.queue([each.draft for each in planned])
    Fixture.objects.bulk_create(each.fixture for each in planned)
    return queued


def _strike(among: MatchQuerySet, reason: str) -> None:
    matches.discard(among, reason)
    matches.annul(among, Match.Annulment.STRUCK)


def _finish(table: Table, seats: dict[int, TableSeat], sets: scoring.Sets) -> None:
    scoring.settle(table, seats, sets)
    TableSeat.objects.bulk_update(seats.values(), ["place", "points"])
    _set_status(table, Table.Status.FINISHED)


def _pause(table: Table) -> None:
    if table.status != Table.Status.PAUSED:
        match = _without_result(table)[0].match
        notices.tell_staff(
            table.round.tournament,
            f"Play is paused at {table}: {match} has no result. {match.reason} "
            "Resume the tournament to play it again.",
            match.get_absolute_url(),
        )
        _set_status(table, Table.Status.PAUSED)


def _set_status(table: Table, status: str) -> None:
    if table.status == Table.Status.FINISHED != status:
        table.seats.update(place=None, points=None)
        table.decided_by = ""
    table.status = status
    table.save(update_fields=["status", "walkover", "decided_by"])
