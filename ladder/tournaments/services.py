"""What changes a tournament, besides `rulings`. Each locks its row, so they have one order."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from engines import game_ids
from ladder import access
from ladder.access import Act, Actor
from ladder.api.errors import Conflict, blaming
from ladder.bots.models import Bot
from ladder.competitions import log, notices, teams
from ladder.isolation import isolated
from ladder.matches import extensions
from ladder.matches import services as matches
from ladder.matches.models import Extension
from ladder.tournaments import draw, progress, tables
from ladder.tournaments.models import Entry, Table, Tournament

Status = Tournament.Status
FIXED = frozenset({"slug", "game", "competition"})
OPEN_TO_CHANGE_AFTER_THE_DRAW = frozenset({"title", "description"})
# By the time that it arrives, a caller's "now" has passed, and the two clocks may differ.
STILL_NOW = timedelta(minutes=1)


def check_new(tournament: Tournament, bots: Sequence[Bot]) -> None:
    """What a new tournament must satisfy besides its own `full_clean`."""
    with blaming("bots"):
        draw.check_field(tournament, bots)
    check_start(tournament, bots)


def check_start(tournament: Tournament, bots: Sequence[Bot]) -> None:
    """Or the next tick would cancel it."""
    entrants = len(bots) + (tournament.qualify_top or 0)
    has_passed = tournament.starts_at < timezone.now() - STILL_NOW
    if has_passed and entrants < tournament.rules.smallest:
        raise ValidationError(
            {
                "starts_at": "That time has passed, so nobody could enter. Give a later one, "
                f"or at least {tournament.rules.smallest} bots."
            }
        )


@transaction.atomic
def create_tournament(user: Actor, *, bots: Sequence[Bot] = (), **fields: Any) -> Tournament:
    """`fields` are the model's. Times with no offset are read in its `time_zone`."""
    access.require(user, Act.RUN_CONTESTS, fields.get("competition"))
    tournament = Tournament.draft(**fields)
    tournament.full_clean(validate_unique=False, validate_constraints=False)
    check_new(tournament, bots)
    tournament.save_new()
    Entry.objects.bulk_create(Entry(tournament=tournament, bot=bot) for bot in bots)
    log.note(user, tournament, f"Scheduled the tournament {tournament}.")
    return tournament


def check_entrants_still_fit(tournament: Tournament) -> None:
    if not tournament.started_at:
        draw.check_field(tournament, draw.entered_bots(tournament))


@transaction.atomic
def change_tournament(user: Actor, tournament: Tournament, **fields: Any) -> Tournament:
    access.require(user, Act.RUN_CONTESTS, tournament)
    tournament = tournament.locked()
    changes = log.differences(tournament, fields)
    if fixed := FIXED.intersection(changes):
        raise ValidationError(dict.fromkeys(fixed, "This cannot change. Create a new tournament."))
    settled = tournament.started_at or tournament.is_over
    if settled and not OPEN_TO_CHANGE_AFTER_THE_DRAW.issuperset(changes):
        raise Conflict(f"{tournament} is {tournament.status}: only its texts can change.")
    for name, value in changes.items():
        setattr(tournament, name, value)
    tournament.full_clean()
    check_entrants_still_fit(tournament)
    tournament.save()
    log.note_changes(user, tournament, changes)
    return tournament


@transaction.atomic
def extend(
    user: Actor, tournament: Tournament, team: str, due_at: datetime, reason: str = ""
) -> Extension:
    """The team may enter and upload until then, and the draw waits for it."""
    access.require(user, Act.RUN_CONTESTS, tournament)
    tournament = tournament.locked()
    if tournament.competition is None:
        raise Conflict("Extensions are for the teams of a competition.")
    if tournament.started_at or tournament.is_over:
        raise Conflict(f"{tournament} is {tournament.status}, so its versions are settled.")
    named = teams.called(tournament.competition, team)
    return extensions.grant(user, tournament, named, due_at, reason)


def check_entry(user: Actor, tournament: Tournament, bot: Bot) -> None:
    """Owners enter their own bots during registration; organisers any bot, until the draw."""
    tournament.require_say_over(user, bot)
    entered = draw.entered_bots(tournament)
    if bot in entered and not tournament.is_over:
        return
    if tournament.entries.filter(bot=bot, status=Entry.Status.DISQUALIFIED).exists():
        raise Conflict(f"{bot} is disqualified from {tournament}.")
    closed = tournament.why_registration_is_closed(timezone.now(), bot.team_id)
    settled = tournament.started_at or tournament.is_over
    if closed and (settled or not access.may(user, Act.ENTER_UNINVITED, tournament)):
        raise Conflict(closed)
    with blaming("bot"):
        draw.check_field(tournament, [*entered, bot])


@transaction.atomic
def enter(user: Actor, tournament: Tournament, bot: Bot) -> Entry:
    """Safe to repeat."""
    tournament = tournament.locked()
    check_entry(user, tournament, bot)
    # One that comes back goes to the end of the seeding.
    tournament.entries.filter(bot=bot, status=Entry.Status.WITHDRAWN).delete()
    entry, is_new = tournament.entries.get_or_create(bot=bot)
    if is_new:
        log.note(user, tournament, f"Entered {bot} in {tournament}.")
    return entry


def why_no_return(tournament: Tournament) -> str:
    """Why an owner who withdraws a bot now could not enter it again; empty if they could."""
    if tournament.started_at:
        return f"The draw of {tournament} is made."
    return tournament.why_registration_is_closed(timezone.now())


@transaction.atomic
def withdraw(user: Actor, entry: Entry) -> None:
    """Safe to repeat. After the draw, it plays only at tables where a match has started."""
    entry.tournament.require_say_over(user, entry.bot)
    tournament = entry.tournament.locked()
    if tournament.is_over:
        raise Conflict(f"{tournament} is {tournament.status}.")
    progress.take_up(tournament)
    if not tournament.entries.active().filter(pk=entry.pk).update(status=Entry.Status.WITHDRAWN):
        return
    log.note(user, tournament, f"Withdrew {entry.bot} from {tournament}.")
    its_tables = Table.objects.filter(seats__entry=entry)
    progress.revise(tournament, its_tables.exclude(status=Table.Status.FINISHED))
    if final := why_no_return(tournament):
        text = f"{user} has withdrawn {entry.bot} from {tournament}. {final}"
        notices.tell_staff(tournament, text, tournament.get_absolute_url())


@transaction.atomic
def pause(user: Actor, tournament: Tournament) -> None:
    """No match starts until it is resumed. Those being played run to their end."""
    access.require(user, Act.RUN_CONTESTS, tournament)
    tournament = tournament.locked()
    if tournament.status not in (Status.SCHEDULED, Status.RUNNING):
        raise Conflict(f"{tournament} is {tournament.status}.")
    tournament.status = Status.PAUSED
    tournament.save(update_fields=["status"])
    matches.pause(tournament.matches)
    log.note(user, tournament, f"Paused {tournament}.")


@transaction.atomic
def resume(user: Actor, tournament: Tournament) -> None:
    """End a pause, and play again every match that ended with no result."""
    access.require(user, Act.RUN_CONTESTS, tournament)
    tournament = tournament.locked()
    progress.take_up(tournament)
    stuck = list(tables.of_tournament(tournament).filter(status=Table.Status.PAUSED))
    if tournament.status != Status.PAUSED and not stuck:
        raise Conflict(f"{tournament} is {tournament.status}, and none of its tables is paused.")
    tournament.status = Status.RUNNING if tournament.started_at else Status.SCHEDULED
    tournament.save(update_fields=["status"])
    matches.resume(tournament.matches)
    log.note(user, tournament, f"Resumed {tournament}.")
    for table in stuck:
        tables.resume(tournament, table)


@transaction.atomic
def cancel(user: Actor, tournament: Tournament) -> None:
    """Call it off. An edition that has not started takes the rest of its series with it."""
    access.require(user, Act.RUN_CONTESTS, tournament)
    tournament = tournament.locked()
    if tournament.is_over:
        raise Conflict(f"{tournament} is already {tournament.status}.")
    progress.call_off(tournament, "An organiser cancelled it.", timezone.now())
    log.note(user, tournament, f"Cancelled {tournament}.")


def tick(now: datetime) -> None:
    due = Q(status=Status.SCHEDULED, starts_at__lte=now)
    active = Q(status__in=[Status.RUNNING, Status.PAUSED])
    ruled_on = Q(pk__in=Table.objects.filter(outdated=True).values("round__tournament"))
    playable = Tournament.objects.filter(game__in=game_ids())
    for tournament in playable.filter(due | active | ruled_on).order_by("pk"):
        with isolated(f"Moving the tournament {tournament} on"):
            if tournament.status == Status.SCHEDULED or progress.has_work(tournament):
                _step(tournament, now)


@transaction.atomic
def _step(tournament: Tournament, now: datetime) -> None:
    tournament = tournament.locked()
    if tournament.status == Status.SCHEDULED and tournament.starts_at <= now:
        draw.start(tournament, now)
    progress.advance(tournament, now)
