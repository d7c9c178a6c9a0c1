"""Every team's graded source as one zip, a folder each, made as it is sent."""

import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.core.files.storage import default_storage
from django.db.models import OuterRef, QuerySet, Subquery

from ladder import access
from ladder.access import Act, Actor
from ladder.api import zips
from ladder.bots import choices
from ladder.bots.models import Bot, BotVersion, Choice
from ladder.competitions import log
from ladder.competitions.models import Competition
from ladder.milestones import selection
from ladder.milestones.models import Milestone, Run
from ladder.tournaments.models import Entry, Tournament

# A team's id and name, and the name of its source in the storage.
Archive = tuple[int, str, str]


def sources(
    user: Actor, competition: Competition, contest: Milestone | Tournament | None = None
) -> Iterator[bytes]:
    """Of that contest. With none, what each team had graded last, or else will have next."""
    access.require(user, Act.OVERSEE, competition)
    # Closed at once, as the database keeps a cursor for it, and the answer may never be read.
    with closing(_archives(competition, contest)) as rows:
        first = next(rows, None)
    if first:
        # Now, while storage that is away can still be answered with an error.
        default_storage.exists(first[2])
    log.note(user, competition, f"Downloaded the sources of {contest or competition}.")
    return zips.streamed(_members(_archives(competition, contest)))


def _archives(
    competition: Competition, contest: Milestone | Tournament | None
) -> Generator[Archive, None, None]:
    coming = _next_milestone(competition, contest)
    versions = _versions(competition, contest, coming)
    kept = versions.exclude(version__status=BotVersion.Status.REMOVED).exclude(version__file="")
    teams = competition.teams.competing().order_by("pk")
    rows = teams.annotate(played=Subquery(kept.values("version__file")[:1]))
    ungraded = rows.filter(played=None)
    chosen = selection.selections(coming, ungraded, choices.VALIDATED) if coming else []
    to_grade = {each.team.pk: each.version.file.name for each in chosen if each.version}
    for pk, name, played in rows.values_list("pk", "name", "played").iterator(100):
        if file := played or to_grade.get(pk):
            yield pk, name, file


def _next_milestone(
    competition: Competition, contest: Milestone | Tournament | None
) -> Milestone | None:
    unfinished = competition.milestones.exclude(status=Milestone.Status.FINISHED)
    asked = unfinished.filter(contest=contest.contest_id) if contest else unfinished
    return asked.order_by("due_at", "pk").first()


def _versions(
    competition: Competition, contest: Milestone | Tournament | None, coming: Milestone | None
) -> QuerySet[Any]:
    """Rows that have a `version` of the outer team, the one wanted first."""
    if isinstance(contest, Tournament):
        entries = Entry.objects.filter(tournament=contest, bot__team=OuterRef("pk"))
        return entries.exclude(version=None).order_by("final_place", "seeding")
    graded = Run.objects.filter(counts=True, milestone__competition=competition)
    if contest or coming or graded.exists():
        wanted = graded.filter(milestone=contest) if contest else graded
        return wanted.filter(team=OuterRef("pk")).exclude(version=None).order_by("-deadline", "-pk")
    hosted = Choice.objects.filter(bot__team=OuterRef("pk"), bot__kind=Bot.Kind.HOSTED)
    return hosted.filter(version__status__in=choices.VALIDATED).order_by("-pk")


def _members(archives: Iterable[Archive]) -> Iterator[zips.Member]:
    for pk, name, file in archives:
        folder = folder_of(pk, name)
        with default_storage.open(file) as stored, ZipFile(stored) as source:
            for member in source.infolist():
                copy = ZipInfo(f"{folder}/{member.filename}", member.date_time)
                copy.external_attr, copy.compress_type = member.external_attr, ZIP_DEFLATED
                with source.open(member) as original:
                    yield copy, original


def folder_of(pk: int, name: str) -> str:
    """One that every system can make. The id tells apart names that come out alike."""
    plain = re.sub(r"[^\w-]+", "_", name).strip("_-")
    return f"{plain or 'team'}-{pk}"
