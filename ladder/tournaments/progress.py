"""Moves a drawn tournament on: takes up results, begins tables, pairs rounds and ends it.

All of it follows from the rows, so any scheduler can pick it up at any point. Callers hold the
tournament's lock.
"""

from datetime import datetime
from math import ceil

from django.db.models import Case, QuerySet, When

from ladder.competitions import notices
from ladder.matches import services as matches
from ladder.pairing import formats
from ladder.pairing import rounds as pairing
from ladder.tournaments import standings, tables
from ladder.tournaments.models import Entry, Round, Table, TableSeat, Tournament

# Tables begin only while fewer matches than this are open, which keeps each transaction short.
OPEN_MATCHES = 200
TABLES_REVISED_AT_ONCE = 20


def has_work(tournament: Tournament) -> bool:
    """A look without the lock, so that an idle tick writes nothing."""
    pending = tournament.matches
    if pending.to_take_up().exists() or tournament.is_being_corrected:
        return True
    if tournament.status != Tournament.Status.RUNNING or pending.open().exists():
        return False
    statuses = set(tables.of_tournament(tournament).values_list("status", flat=True))
    return Table.Status.WAITING in statuses or Table.Status.PAUSED not in statuses


def advance(tournament: Tournament, now: datetime) -> None:
    if tournament.is_being_corrected:
        _revise_some(tournament)
        reopen_if_unfinished(tournament)
    take_up(tournament)
    if tournament.status != Tournament.Status.RUNNING or tournament.is_being_corrected:
        return
    if _unfinished(tournament).exists() or _pair(tournament):
        _begin_waiting(tournament)
    else:
        _finish(tournament, now)


def revise(tournament: Tournament, affected: QuerySet[Table]) -> None:
    """An entrant of these tables has left or come back. The scheduler does what remains."""
    begun = affected.exclude(status=Table.Status.WAITING)
    if tournament.eliminates:
        # The earlier rounds are settled.
        begun = begun.filter(round=tournament.paired_rounds.last())
    begun.update(outdated=True)
    _revise_some(tournament)
    reopen_if_unfinished(tournament)
    if tournament.status == Tournament.Status.RUNNING:
        _begin_waiting(tournament)


def reopen_if_unfinished(tournament: Tournament) -> None:
    if tournament.status != Tournament.Status.FINISHED:
        return
    if _unfinished(tournament).exists() or _owes_a_round(tournament):
        tournament.status, tournament.finished_at = Tournament.Status.RUNNING, None
        tournament.save(update_fields=["status", "finished_at"])
    elif not tournament.is_being_corrected:
        _keep_places(tournament)


def _keep_places(tournament: Tournament) -> None:
    if tournament.competition_id:
        entries = standings.drawn_entries(tournament)
        for row in standings.standings(tournament):
            entries[row.seeding].final_place = row.rank
        Entry.objects.bulk_update(entries.values(), ["final_place"], batch_size=200)


def _owes_a_round(tournament: Tournament) -> bool:
    """Such as a second final. A walkover is not worth opening it for."""
    if tournament.is_being_corrected:
        return False
    tables_due = (table for due in _next_rounds(tournament) for table in due.tables)
    gone = _gone(tournament)
    return any(len(set(table.seats) - gone) > 1 for table in tables_due)


def _seeded(tournament: Tournament) -> QuerySet[Entry]:
    return tournament.entries.exclude(seeding=None)


def _gone(tournament: Tournament) -> frozenset[int]:
    out = _seeded(tournament).exclude(status=Entry.Status.ACTIVE)
    return frozenset(out.values_list("seeding", flat=True))  # type: ignore[arg-type]


def _next_rounds(tournament: Tournament) -> list[pairing.Round]:
    entrants, history = _seeded(tournament).count(), standings.history(tournament)
    return formats.next_rounds(tournament.rules, entrants, history, _gone(tournament))


def _outdated(tournament: Tournament) -> QuerySet[Table]:
    return tables.of_tournament(tournament).filter(outdated=True)


def _unfinished(tournament: Tournament) -> QuerySet[Table]:
    return tables.of_tournament(tournament).exclude(status=Table.Status.FINISHED)


def _revise_some(tournament: Tournament) -> None:
    # Those in play come first, as their matches are being started.
    first = _outdated(tournament).order_by(
        Case(When(status=Table.Status.FINISHED, then=1), default=0), "pk"
    )
    for table in first[:TABLES_REVISED_AT_ONCE]:
        tables.revise(tournament, table)
        Table.objects.filter(pk=table.pk).update(outdated=False)


def _begin_waiting(tournament: Tournament) -> None:
    room = OPEN_MATCHES - tournament.matches.open().count()
    waiting = list(_unfinished(tournament).filter(status=Table.Status.WAITING)[:OPEN_MATCHES])
    while waiting and room > 0:
        # As many as would fill the room, were none of them a walkover or short of a seat.
        count = ceil(room / (tournament.deals_per_table * tournament.table_size))
        room -= tables.begin(tournament, waiting[:count])
        del waiting[:count]


def take_up(tournament: Tournament) -> None:
    ids = [match.pk for match in matches.take_up(tournament.matches)]
    playing = (Table.Status.PLAYING, Table.Status.PAUSED)
    for table in Table.objects.filter(fixtures__match__in=ids, status__in=playing).distinct():
        tables.review(tournament, table)


def _pair(tournament: Tournament) -> bool:
    """Create whatever rounds come next. False if there are none."""
    entry_ids = dict(_seeded(tournament).values_list("seeding", "pk"))
    rounds = _next_rounds(tournament)
    for number, paired in enumerate(rounds, start=tournament.paired_rounds.count() + 1):
        new_round = Round.objects.create(tournament=tournament, number=number)
        new_round.byes.add(*(entry_ids[seeding] for seeding in paired.byes))
        created = Table.objects.bulk_create(
            Table(round=new_round, number=n, advance=table.advance, bracket=table.bracket)
            for n, table in enumerate(paired.tables, start=1)
        )
        TableSeat.objects.bulk_create(
            TableSeat(table_id=row.pk, entry_id=entry_ids[seeding])
            for row, table in zip(created, paired.tables, strict=True)
            for seeding in table.seats
        )
    return bool(rounds)


def _finish(tournament: Tournament, now: datetime) -> None:
    tournament.status, tournament.finished_at = Tournament.Status.FINISHED, now
    tournament.save(update_fields=["status", "finished_at"])
    _keep_places(tournament)
    entries = standings.drawn_entries(tournament)
    news = []
    for row in standings.standings(tournament):
        text = f"{tournament} has finished. {row.bot} took place {row.rank} of {len(entries)}."
        news.append((entries[row.seeding].bot.holder, text))
    notices.tell_each(news, tournament.get_absolute_url())


def call_off(tournament: Tournament, reason: str, now: datetime) -> None:
    """Cancel it. Results stand, and what was withheld is published."""
    take_up(tournament)
    matches.discard(tournament.matches, "Its tournament was cancelled.")
    matches.publish(tournament.matches)
    _unfinished(tournament).update(status=Table.Status.CANCELLED)
    _outdated(tournament).update(outdated=False)
    tournament.status, tournament.note = Tournament.Status.CANCELLED, reason
    tournament.finished_at = now
    tournament.save(update_fields=["status", "note", "finished_at"])
    news = [
        (entry.bot.holder, f"{tournament}, which {entry.bot} had entered, is off. {reason}")
        for entry in tournament.entries.listed().select_related("bot__owner", "bot__team")
    ]
    notices.tell_each(news, tournament.get_absolute_url())
