"""Takes in a new version of a bot, and keeps its archive for as long as a version names it."""

import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.utils import timezone

from ladder import access, files
from ladder.access import Act, Actor
from ladder.accounts import services as accounts
from ladder.accounts.models import User
from ladder.api.errors import Conflict, QuotaExceeded
from ladder.api.limits import MB
from ladder.bots import fleet, services
from ladder.bots.models import Bot, BotVersion
from ladder.competitions import limits, log
from ladder.competitions.models import Team
from workers.hosting.archive import repack, unchanged
from workers.hosting.errors import BadBot
from workers.seats.tail import printable

# File systems allow 255 bytes, and what matters of a name is its end.
LONGEST_FILE_NAME = 60
HOUR = timedelta(hours=1)
TRIES_PER_UPLOAD = 2

# Stores an archive that has this hash, and gives its name.
Keep = Callable[[str, File], str]


def submit_version(
    user: Actor,
    bot: Bot,
    upload: File | None,
    note: str = "",
    go_live: bool = True,
    any_game: bool = False,
) -> BotVersion:
    """A hosted bot's upload goes to validation. A remote bot only declares that it changed."""
    access.require(user, Act.CHANGE_BOT, bot)
    if bot.kind == Bot.Kind.HOUSE:
        raise Conflict("House bots take no new versions.")
    if bot.kind == Bot.Kind.REMOTE and upload is not None:
        raise Conflict(f"{bot} is a remote bot, so it takes no file. Register a hosted bot.")
    if bot.kind == Bot.Kind.HOSTED and upload is None:
        raise ValidationError({"file": "Send a source file, a zip or a tar.gz."})
    if bot.kind == Bot.Kind.REMOTE and not go_live:
        raise Conflict(f"{bot} is a remote bot, so whatever is connected is live.")
    given = {"note": services.clean_note(note), "go_live": go_live}
    # Once before the costly unpacking, and once more under the lock.
    _check_quota(bot, 0)
    if upload is None:
        return _add(user, bot, given)
    count_unpacking(bot)
    with keeping() as keep:
        return _add(user, bot, given | _store(bot, upload, keep, any_game))


@transaction.atomic
def _add(user: Actor, bot: Bot, stored: dict[str, Any]) -> BotVersion:
    _check_quota(bot, stored.get("size", 0))
    if stored.get("sha256") and (twin := _with_same_files(bot, stored["sha256"])):
        stored["warnings"].append(unchanged(twin.number))
    version = services.add_version(bot, sent_by=user if isinstance(user, User) else None, **stored)
    log.note(user, bot, f"Submitted {version}.")
    if bot.kind == Bot.Kind.REMOTE:
        services.activate(version)
    return version


def _with_same_files(bot: Bot, sha256: str) -> BotVersion | None:
    kept = bot.versions.exclude(status=BotVersion.Status.REMOVED)
    return kept.filter(sha256=sha256).order_by("number").last()


def _bound_by_quotas(bot: Bot) -> User | Team | None:
    return None if bot.owner and access.may(bot.owner, Act.EXCEED_QUOTAS) else bot.holder


@transaction.atomic
def count_unpacking(bot: Bot) -> None:
    """A refused upload leaves no version to count, but costs as much as any other."""
    if not (holder := _bound_by_quotas(bot)):
        return
    accounts.lock(holder)
    key, now = f"unpacked-{bot.holder_key}", timezone.now()
    recent = [moment for moment in cache.get(key, []) if moment > now - HOUR]
    most = settings.UPLOADS_PER_HOUR * TRIES_PER_UPLOAD
    if len(recent) >= most:
        raise QuotaExceeded(
            f"You have sent {most} files within the hour, the most allowed, counting those "
            "refused. `ladder submit` checks a bot before it sends it."
        )
    cache.set(key, [*recent, now], HOUR.total_seconds())


@transaction.atomic
def _check_quota(bot: Bot, size: int) -> None:
    if not (holder := _bound_by_quotas(bot)):
        return
    accounts.lock(holder)
    if bot.team and bot.kind == Bot.Kind.HOSTED:
        limits.check_uploads(bot.team)
    owned = BotVersion.objects.filter(bot__in=holder.bots.all())
    kept = owned.exclude(status=BotVersion.Status.REMOVED).values_list("size", flat=True)
    if size and size + sum(kept) > settings.STORED_MB_PER_OWNER * MB:
        raise QuotaExceeded(
            f"Your versions would take more than {settings.STORED_MB_PER_OWNER} MB in all, the "
            "most allowed. Remove an old version, send a smaller bot, or play it remotely."
        )
    if owned.filter(created_at__gt=timezone.now() - HOUR).count() >= settings.UPLOADS_PER_HOUR:
        raise QuotaExceeded(
            f"You have submitted {settings.UPLOADS_PER_HOUR} versions within the hour, the most "
            "allowed. Meanwhile, `ladder play` tries a bot on your own machine."
        )


def _store(bot: Bot, upload: File, keep: Keep, any_game: bool) -> dict[str, object]:
    hosting = fleet.hosting(bot.competition_id)
    if hosting.problem:
        raise Conflict(f"This site cannot run uploaded bots. {hosting.problem}")
    with tempfile.TemporaryDirectory() as folder:
        name = Path(upload.name or "bot").name[-LONGEST_FILE_NAME:]
        source, target = Path(folder, "upload", name), Path(folder, "bot.zip")
        source.parent.mkdir()
        if hasattr(upload, "temporary_file_path"):
            source.symlink_to(upload.temporary_file_path())
        else:
            with source.open("wb") as copy:
                shutil.copyfileobj(upload, copy)
        try:
            packed = repack(source, target, hosting.builders, hosting.packages)
        except BadBot as error:
            raise ValidationError({"file": str(error)}) from None
        if packed.language not in hosting.languages:
            offered = ", ".join(hosting.languages)
            raise ValidationError(
                {"file": f"This bot is in {packed.language}, and this site runs only {offered}."}
            )
        mismatch = _other_game(bot, packed.game)
        if mismatch and not any_game:
            raise ValidationError({"file": f"{mismatch} Send other files, or change `game`."})
        if bot.team:
            limits.check_language(bot.team, packed.language)
        with target.open("rb") as archive:
            stored = keep(packed.sha256, File(archive))
    return {
        "file": stored,
        "sha256": packed.sha256,
        "language": packed.language,
        "size": packed.size,
        "builder": packed.builder,
        "entry": packed.entry,
        "built": packed.how,
        "warnings": [mismatch, *packed.warnings] if mismatch else packed.warnings,
    }


def _other_game(bot: Bot, named: str | None) -> str:
    if named in (None, bot.game):
        return ""
    return f"Its bot.toml is for {printable(named or '')[:40]}, and {bot} plays {bot.game}."


@contextmanager
def keeping() -> Iterator[Keep]:
    """Goes around the transaction that adds the versions. If that fails, their archives go."""
    # A commit may have failed only to answer.
    with files.deleted_on_failure(unless=_is_of_a_version) as added:

        def keep(sha256: str, archive: File) -> str:
            # A name is never used twice, so deleting one version's archive harms no other.
            name = f"bots/{sha256}-{secrets.token_hex(6)}.zip"
            files.put(name, archive)
            added.append(name)
            return name

        yield keep


def _is_of_a_version(name: str) -> bool:
    return BotVersion.objects.filter(file=name).exists()


@transaction.atomic
def delete_archive(version: BotVersion) -> None:
    """Safe to repeat. On a storage that overwrites, 1.0.0 gave identical uploads one file."""
    sharing = BotVersion.objects.filter(sha256=version.sha256, file=version.file.name)
    if list(sharing.exclude(file="").order_by("pk").select_for_update(no_key=True)) == [version]:
        # The file first: if we die between the two, the next call finishes the job.
        version.file.delete(save=False)
    BotVersion.objects.filter(pk=version.pk).update(file="")
