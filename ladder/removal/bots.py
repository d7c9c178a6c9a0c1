"""Renaming a bot, and deleting it."""

from contextlib import suppress

from django.db import transaction
from django.utils import timezone

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts.models import Notice
from ladder.api.errors import Conflict, QuotaExceeded
from ladder.bots import services as bots
from ladder.bots.models import Bot
from ladder.competitions import log, names, notices
from ladder.ladders import services as ladders
from ladder.ladders.models import Entry as LadderEntry
from ladder.ladders.models import Season
from ladder.matches import services as matches
from ladder.matches.models import Match, SeatLog
from ladder.milestones import services as milestones
from ladder.removal import versions
from ladder.tournaments import services as tournaments
from ladder.tournaments.models import Entry as TournamentEntry
from ladder.tournaments.models import Tournament

# Each keeps a name from everyone else.
MOST_RENAMES = 10


@transaction.atomic
def rename(user: Actor, bot: Bot, name: str) -> Bot:
    """Safe to repeat. The old name still leads to it."""
    access.require(user, Act.CHANGE_BOT, bot)
    bot = bots.lock_to_change(bot)
    if name in (bot.name, names.own_part(bot.name)):
        return bot
    if bot.kind == Bot.Kind.HOUSE:
        raise Conflict("House bots keep their names.")
    if bot.former_names.count() >= MOST_RENAMES and not access.may(user, Act.EXCEED_QUOTAS):
        raise QuotaExceeded(f"{bot} has been renamed {MOST_RENAMES} times, the most allowed.")
    bot.former_names.create(name=bot.name)
    log.note(user, bot, f"Renamed {bot} to {name}.")
    bots.save_named(bot, name)
    return bot


def why_not_delete(user: Actor, bot: Bot) -> str:
    """Empty if it can be."""
    if bot.kind == Bot.Kind.HOUSE:
        return "House bots cannot be deleted."
    for version in bot.versions.all() if bot.team_id else []:
        if needed := milestones.why_needed(version):
            return needed
    if access.may(user, Act.RULE, bot):
        return ""
    # Or its owner could register it again, under the same name and with a clean record.
    only = "so only an organiser can delete it."
    if bot.benched_by_ruling:
        return f"An organiser has benched {bot}, {only}"
    seasons = bot.ladder_entries.exclude(season__status=Season.Status.CLOSED)
    if in_season := seasons.filter(status=LadderEntry.Status.DISQUALIFIED).first():
        return f"{bot} is disqualified from {in_season.season}, which has not ended, {only}"
    cups = bot.tournament_entries.exclude(tournament__status__in=Tournament.OVER)
    if in_cup := cups.filter(status=TournamentEntry.Status.DISQUALIFIED).first():
        return f"{bot} is disqualified from {in_cup.tournament}, which has not ended, {only}"
    return ""


@transaction.atomic
def delete(user: Actor, bot: Bot) -> None:
    """Safe to repeat."""
    access.require(user, Act.REMOVE, bot)
    bot.refresh_from_db()
    if bot.deleted_at:
        return
    if refusal := why_not_delete(user, bot):
        raise Conflict(refusal)
    if user != bot.owner:
        who = user if bot.team_id else "An organiser"
        notices.tell(bot.holder, f"{who} has deleted {bot}.", bot.get_absolute_url())
    log.note(user, bot, f"Deleted {bot}.")
    bury(user, bot)


def bury(user: Actor, bot: Bot) -> None:
    """Leave only the row that others' results rest on. Call it in a transaction."""
    # Contests, then matches, then the bot: the order in which the scheduler and workers lock them.
    withdraw_everywhere(user, bot)
    _call_off_its_own_matches(bot)
    bot = bot.locked()
    if bot.deleted_at:
        return
    bot.former_names.create(name=bot.name)
    # No name that is typed may begin so, and so this one is never taken.
    bot.name = names.joined(f"_deleted-{bot.pk}", bot.competition)
    bot.deleted_at, bot.active_version = timezone.now(), None
    bot.description = bot.key_hash = ""
    bot.save()
    addresses = [Bot(name=old.name).get_absolute_url() for old in bot.former_names.all()]
    Notice.objects.filter(link__in=addresses).update(link=bot.get_absolute_url())
    SeatLog.objects.filter(seat__bot=bot).delete()
    bot.data_folders.all().delete()
    versions.mark_removed(bot.versions.all())


def withdraw_everywhere(user: Actor, bot: Bot) -> None:
    in_seasons = bot.ladder_entries.filter(status=LadderEntry.Status.ACTIVE)
    for entry in in_seasons.exclude(season__status=Season.Status.CLOSED).order_by("season__ladder"):
        # A contest that has ended meanwhile refuses, and needs no leaving.
        with suppress(Conflict):
            ladders.withdraw(user, entry)
    in_cups = bot.tournament_entries.active().exclude(tournament__status__in=Tournament.OVER)
    for entered in in_cups.order_by("tournament"):
        with suppress(Conflict):
            tournaments.withdraw(user, entered)


def _call_off_its_own_matches(bot: Bot) -> None:
    """Those of a contest are played out, or deleting a bot would be a way to dodge a loss."""
    pending = Match.objects.filter(applied=False).of_bot(bot)
    # A result that is on its way then finds the bot deleted, and keeps no log or erased name.
    rows = pending.order_by("pk").select_for_update(no_key=True, of=["self"])
    locked = Match.objects.filter(pk__in=list(rows.values_list("pk", flat=True)))
    reason = "One of its bots was deleted."
    matches.discard(locked.filter(purpose=Match.Purpose.VALIDATION), reason)
    unrated = [Match.Purpose.CHALLENGE, Match.Purpose.COMPARISON]
    queued = locked.filter(purpose__in=unrated, status=Match.Status.QUEUED)
    matches.call_off(queued, reason)
