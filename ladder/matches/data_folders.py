"""Hosted bots' memory between matches. `docs/data-folders.md` gives the rules."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from ladder import access
from ladder.access import Act, Actor
from ladder.api.errors import Conflict
from ladder.bots import services as bots
from ladder.bots import uploads
from ladder.bots.models import Bot
from ladder.competitions import log
from ladder.matches import extensions
from ladder.matches.contests import ContestTerms
from ladder.matches.models import Attempt, DataFolder, Match, Seat
from workers.hosting.data_folder import MAX_ARCHIVE_BYTES, NOT_KEPT, BadData, Files, pack, unpack
from workers.hosting.members import MB
from workers.tickets import Report


def described(user: Actor, bot: Bot) -> DataFolder:
    """Without its archive."""
    access.require(user, Act.INSPECT_BOT, bot)
    return _own(bot.pk).defer("archive").first() or DataFolder(bot=bot)


def download(user: Actor, bot: Bot) -> bytes:
    access.require(user, Act.INSPECT_BOT, bot)
    return _archive(_own(bot.pk))


def replace(user: Actor, bot: Bot, upload: File | None) -> DataFolder:
    """With no upload, it is emptied."""
    access.require(user, Act.CHANGE_BOT, bot)
    if bot.kind != Bot.Kind.HOSTED:
        raise Conflict(f"{bot} is a {bot.kind} bot, and only hosted ones have a data folder.")
    if frozen := _frozen_by(bot):
        raise Conflict(f"{frozen} takes no more changes to {bot}, and its data is part of it.")
    try:
        files = {}
        if upload is not None:
            uploads.count_unpacking(bot)
            files = _read(upload, Path(upload.name or "").name[-uploads.LONGEST_FILE_NAME :])
        with transaction.atomic():
            folder = _locked(bots.lock_to_change(bot).pk)
            folder.replaced_at = timezone.now()
            _save(folder, files)
            log.note(user, bot, f"Replaced the data folder of {bot}.")
    except BadData as error:
        raise ValidationError({"file": str(error)}) from None
    return folder


def _frozen_by(bot: Bot, besides: int | None = None) -> object:
    """A contest that takes no new version. Data can hold code, so it takes none of that either."""
    in_seasons = bot.ladder_entries.filter(
        status="active", season__status="frozen", season__ladder__data_folders=True
    )
    if in_season := in_seasons.exclude(season__ladder__contest=besides or 0).first():
        return in_season.season.ladder
    undrawn = bot.tournament_entries.filter(
        status="active", tournament__status="scheduled", tournament__data_folders=True
    )
    for entry in undrawn.select_related("tournament"):
        if extensions.deadline_of(entry.tournament, bot.team_id) <= timezone.now():
            return entry.tournament
    return None


def copy_for(contest: ContestTerms, entrants: Iterable[Bot | int]) -> None:
    """So that all its matches read the same, whatever the ladders and the owners do meanwhile."""
    if contest.data_folders:
        for folder in DataFolder.objects.filter(bot__in=entrants, contest=None).iterator(1):
            folder.pk, folder.contest_id = None, contest.contest_id
            folder.save(force_insert=True)


def changed_since_copied(contest: ContestTerms) -> QuerySet[DataFolder]:
    """The bots' own folders of which the contest has an older copy, or none."""
    same = DataFolder.objects.filter(
        contest=contest.contest_id, bot=OuterRef("bot"), changed_at=OuterRef("changed_at")
    )
    return DataFolder.objects.filter(~Exists(same), contest=None, changed_at__isnull=False)


def copy_again(contest: ContestTerms, bot_ids: set[int]) -> None:
    """None of the bots may have a match left that reads its old copy."""
    DataFolder.objects.filter(contest=contest.contest_id, bot__in=bot_ids).only("pk").delete()
    copy_for(contest, bot_ids)


def lend(attempt: Attempt, number: int) -> bytes:
    """Raises DoesNotExist for a seat that has none."""
    match = attempt.match
    seat = match.seats.exclude(match__data="").get(number=number, bot__kind=Bot.Kind.HOSTED)
    copy = match.contest_id if match.data == Match.Data.READ else None
    return _archive(DataFolder.objects.filter(bot=seat.bot_id, contest=copy))


def take_back(
    attempt: Attempt, seats: list[Seat], report: Report, written: Mapping[int, File]
) -> None:
    """In the result's transaction. Where a change cannot be kept, the seat's log says why."""
    if attempt.match.data != Match.Data.WRITE:
        return
    # By bot, so that two reports never wait for each other's folders.
    for seat in sorted(seats, key=lambda seat: seat.bot_id):
        given, archive = report.seats[seat.number], written.get(seat.number)
        if (
            seat.bot.kind != Bot.Kind.HOSTED
            or seat.bot.deleted_at
            or not (archive or given.deleted)
        ):
            continue
        folder = _locked(seat.bot_id)
        try:
            if folder.replaced_at and folder.replaced_at > attempt.started_at:
                raise BadData("Its owner replaced the folder during the match.")
            if frozen := _frozen_by(seat.bot, besides=attempt.match.contest_id):
                raise BadData(f"{frozen} takes no more changes to {seat.bot}.")
            # File by file, so that two matches which end together both leave their mark.
            files = unpack(_archive(_own(seat.bot_id)))
            for name in given.deleted:
                files.pop(name, None)
            _save(folder, files | (_read(archive, "data.zip") if archive else {}))
        except BadData as error:
            given.log += f"\n{NOT_KEPT}. {error}\n"


def _own(bot_id: int) -> QuerySet[DataFolder]:
    return DataFolder.objects.filter(bot=bot_id, contest=None)


def _locked(bot_id: int) -> DataFolder:
    rows = DataFolder.objects.select_for_update().defer("archive")
    return rows.get_or_create(bot_id=bot_id, contest=None)[0]


def _archive(folders: QuerySet[DataFolder]) -> bytes:
    return bytes(folders.values_list("archive", flat=True).first() or pack({}))


def _read(upload: File, name: str) -> Files:
    if upload.size > MAX_ARCHIVE_BYTES:
        raise BadData(f"The file is over {MAX_ARCHIVE_BYTES // MB} MB.")
    return unpack(upload.read(), name)


def _save(folder: DataFolder, files: Files) -> None:
    folder.archive, folder.changed_at = pack(files), timezone.now()
    folder.files, folder.size = len(files), sum(map(len, files.values()))
    folder.save()
