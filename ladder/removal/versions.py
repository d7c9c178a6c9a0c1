"""Removing a version. Its row is marked first, and its file goes only after that has committed."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from ladder import access, files
from ladder.access import Act, Actor
from ladder.api.errors import Conflict
from ladder.bots import choices, uploads
from ladder.bots.models import Bot, BotVersion
from ladder.competitions import log
from ladder.isolation import isolated
from ladder.ladders.models import Entry as LadderEntry
from ladder.ladders.models import Season
from ladder.matches import extensions
from ladder.matches.models import Match
from ladder.milestones import services as milestones
from ladder.tournaments.models import Entry as TournamentEntry
from ladder.tournaments.models import Tournament

FILES_AT_ONCE = 100


@transaction.atomic
def remove(user: Actor, version: BotVersion) -> None:
    """Safe to repeat. Its number and its results stay."""
    access.require(user, Act.REMOVE, version.bot)
    version.bot.locked()
    version.refresh_from_db()
    if refusal := why_not_remove(version):
        raise Conflict(refusal)
    if not version.is_removed:
        log.note(user, version.bot, f"Removed {version}.")
    mark_removed(BotVersion.objects.filter(pk=version.pk))


def why_not_remove(version: BotVersion) -> str:
    """Empty if it can be."""
    if version.is_removed:
        return ""
    if version.bot.kind != Bot.Kind.HOSTED:
        return f"{version.bot} is a {version.bot.kind} bot: we hold no source of it."
    if version.status == BotVersion.Status.ACTIVE:
        return f"{version} is active. Upload or roll back to another first, or delete the bot."
    if version.status == BotVersion.Status.VALIDATING:
        return f"{version} is being validated."
    if needed := milestones.why_needed(version):
        return needed
    if match := Match.objects.open().filter(seats__version=version).first():
        return f"{version} plays in {match}, which has not ended."
    if contest := _season_that_needs(version) or _tournament_that_needs(version):
        return f"{version} is the one that plays in {contest}, which has not ended."
    return ""


def _season_that_needs(version: BotVersion) -> Season | None:
    entries = version.bot.ladder_entries.exclude(season__status=Season.Status.CLOSED)
    for entry in entries.exclude(status=LadderEntry.Status.WITHDRAWN).select_related("season"):
        frozen_at = entry.season.frozen_at
        # If its disqualification is reversed before a freeze, it follows the active version.
        may_play_it = frozen_at or entry.status == LadderEntry.Status.ACTIVE
        if may_play_it and entry.version_id == version.pk:
            return entry.season
        if frozen_at and version == choices.last(version.bot, frozen_at, choices.VALIDATED):
            return entry.season
    return None


def _tournament_that_needs(version: BotVersion) -> Tournament | None:
    bot, unfinished = version.bot, Tournament.objects.exclude(status__in=Tournament.OVER)
    # A disqualification can be reversed.
    entries = bot.tournament_entries.exclude(status=TournamentEntry.Status.WITHDRAWN)
    if drawn := unfinished.filter(entries__in=entries.filter(version=version)).first():
        return drawn
    may_qualify = Q(qualify_top__isnull=False) & (
        Q(source_ladder__in=bot.ladder_entries.values("season__ladder"))
        | Q(source_tournament__in=entries.values("tournament"))
    )
    for coming in unfinished.filter(
        Q(pk__in=entries.values("tournament")) | may_qualify, started_at=None
    ):
        # Among the validated, since a later upload may yet be rejected.
        if version == choices.last(
            bot, extensions.deadline_of(coming, bot.team_id), choices.VALIDATED
        ):
            return coming
    return None


def mark_removed(versions: QuerySet[BotVersion]) -> None:
    versions.update(
        status=BotVersion.Status.REMOVED, log="", note="", entry="", built="", warnings=[]
    )
    transaction.on_commit(delete_files)


def delete_files() -> None:
    """Of removed versions that no match needs any more. The scheduler does what remains."""
    playing = Exists(Match.objects.open().filter(seats__version=OuterRef("pk")))
    removed = BotVersion.objects.filter(status=BotVersion.Status.REMOVED).exclude(file="")
    for version in files.for_a_moment(removed.filter(~playing)[:FILES_AT_ONCE]):
        with isolated(f"Deleting the source of version {version.pk}"):
            uploads.delete_archive(version)
