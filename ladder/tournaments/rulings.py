"""An organiser's rulings on a tournament: before it, during it or after its end."""

from django.core.exceptions import ValidationError
from django.db import transaction

from ladder import access
from ladder.access import Act
from ladder.accounts.models import User
from ladder.api.errors import Conflict
from ladder.bots.models import BotVersion
from ladder.matches.models import Match
from ladder.rulings import record
from ladder.rulings.models import Ruling
from ladder.tournaments import draw, progress, tables
from ladder.tournaments.models import Entry, Fixture, Table, Tournament


def _why_not_strike(fixture: Fixture) -> str:
    tournament = fixture.table.round.tournament
    if tournament.status == Tournament.Status.CANCELLED:
        return f"{tournament} is cancelled."
    if fixture.replaced:
        return f"Match {fixture.match_id} has been replaced already."
    if tournament.is_settled(fixture.table.round):
        return f"The next round was drawn from the result of {fixture.table}."
    seats = tables.playing_in(fixture.table, Match.objects.filter(pk=fixture.match_id))
    if seat := seats.filter(entry__status=Entry.Status.DISQUALIFIED).first():
        return f"{seat.entry.bot} is disqualified, and plays no more."
    return ""


def why_not_play_again(fixture: Fixture) -> str:
    """Empty if it can be."""
    if refusal := _why_not_strike(fixture):
        return refusal
    if seat := fixture.match.seats.filter(version__status=BotVersion.Status.REMOVED).first():
        return f"{seat.version} is removed, and plays no more."
    return ""


@transaction.atomic
def play_again(
    user: User, tournament: Tournament, match_id: int, reason: str = record.NO_REASON
) -> Match:
    """Strike a match from its table and play it again. A finished tournament opens again."""
    access.require(user, Act.PLAY_AGAIN, tournament)
    tournament = tournament.locked()
    fixture = Fixture.objects.filter(table__round__tournament=tournament, match=match_id).first()
    if fixture is None:
        raise ValidationError({"match": f"Match {match_id} is not part of {tournament}."})
    if refusal := why_not_play_again(fixture):
        raise Conflict(refusal)
    again = tables.play_again(tournament, fixture)
    about = {"contest_id": tournament.contest_id, "match": fixture.match, "replacement": again}
    record.make(user, Ruling.Kind.PLAY_AGAIN, reason, **about)
    progress.reopen_if_unfinished(tournament)
    return again


@transaction.atomic
def disqualify(user: User, entry: Entry, reason: str) -> Ruling:
    """It plays no more, and is last in every match that it has played and in the standings."""
    access.require(user, Act.RULE, entry.tournament)
    tournament = _open_to_rulings(entry.tournament)
    # One that withdrew before the draw and came back has a new entry.
    entry = tournament.entries.get(bot=entry.bot_id)
    if entry.status == Entry.Status.DISQUALIFIED:
        raise Conflict(f"{entry.bot} is already disqualified.")
    about = {"contest_id": tournament.contest_id, "bot": entry.bot, "status_before": entry.status}
    ruling = record.make(user, Ruling.Kind.DISQUALIFICATION, reason, **about)
    _set_status(tournament, entry, Entry.Status.DISQUALIFIED)
    return ruling


def why_not_reverse(ruling: Ruling) -> str:
    """Empty if it can be."""
    tournament = Tournament.objects.get(contest=ruling.contest_id)
    if tournament.status == Tournament.Status.CANCELLED:
        return f"{tournament} is cancelled."
    if ruling.kind == Ruling.Kind.DISQUALIFICATION:
        return ""
    if ruling.match is None or ruling.match.status != Match.Status.FINISHED:
        return f"Match {ruling.match_id} has no result to put back."
    return _why_not_strike(Fixture.objects.get(match=ruling.replacement_id))


@transaction.atomic
def reverse(user: User, ruling: Ruling, reason: str) -> None:
    access.require(user, Act.RULE, ruling.subject)
    tournament = _open_to_rulings(Tournament.objects.get(contest=ruling.contest_id))
    record.reverse(user, ruling, reason)
    if refusal := why_not_reverse(ruling):
        raise Conflict(refusal)
    if ruling.match:
        tables.put_back(tournament, ruling.match, Fixture.objects.get(match=ruling.replacement_id))
        progress.reopen_if_unfinished(tournament)
    else:
        _readmit(tournament, tournament.entries.get(bot=ruling.bot_id), ruling.status_before)


def _open_to_rulings(tournament: Tournament) -> Tournament:
    tournament = tournament.locked()
    if tournament.status == Tournament.Status.CANCELLED:
        raise Conflict(f"{tournament} is cancelled.")
    progress.take_up(tournament)
    return tournament


def _readmit(tournament: Tournament, entry: Entry, status: str) -> None:
    has_left = entry.bot.deleted_at or entry.has_lost_its_version
    if status == Entry.Status.ACTIVE and has_left:
        status = Entry.Status.WITHDRAWN
    elif status == Entry.Status.ACTIVE and not tournament.started_at:
        # Its owner may have entered another bot in its place.
        draw.check_field(tournament, [*draw.entered_bots(tournament), entry.bot])
    elif status == Entry.Status.ACTIVE and entry.seeding is None:
        # The draw was made without it.
        status = Entry.Status.EXCLUDED
    _set_status(tournament, entry, status)


def _set_status(tournament: Tournament, entry: Entry, status: str) -> None:
    entry.status = status
    entry.save(update_fields=["status"])
    progress.revise(tournament, Table.objects.filter(seats__entry=entry))
