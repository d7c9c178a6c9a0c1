"""A whole site as one zip, which restores into SQLite or PostgreSQL, in this release or a later.

The zip holds `backup.json`, a JSON Lines file per table, and every stored file that a row names.
Rows are loaded into the schema that they were saved from, and migrated from there.
"""

import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, product
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec
from django.apps.registry import Apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor

from ladder import files
from ladder.operations import backup_files

FORMAT = 1
CONTENTS = "backup.json"
BATCH = 500
MOST_TRIES = 5
# Logins in progress, forms just sent, and who is connected just now.
PASSING_TABLES = {"django_session", "web_receipt", "bots_gateway", "bots_presence", "bots_worker"}


class BackupError(Exception):
    pass


class SourceGone(Exception):
    """The snapshot needs a file that is no longer there."""


class Contents(msgspec.Struct):
    format: int
    migrations: list[tuple[str, str]]
    rows: dict[str, int]
    files: int


def _models(apps: Apps) -> list[type[models.Model]]:
    every = apps.get_models(include_auto_created=True)
    return [model for model in every if not model._meta.proxy]


def _kept(apps: Apps) -> list[type[models.Model]]:
    return [model for model in _models(apps) if model._meta.db_table not in PASSING_TABLES]


@contextmanager
def _snapshot() -> Iterator[None]:
    """One moment of the database, without holding up the service's writes."""
    isolation = "DEFERRED" if connection.vendor == "sqlite" else "ISOLATION LEVEL REPEATABLE READ"
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {isolation}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def back_up(target: Path | str) -> Contents:
    """Safe while the service runs. `target` appears only once it is complete."""
    loader = MigrationExecutor(connection).loader
    applied = sorted(set(loader.applied_migrations) & set(loader.graph.nodes))
    if not applied:
        raise BackupError("There is no site here. Check LADDER_DATA and DATABASE_URL.")
    for _ in range(MOST_TRIES):
        try:
            with backup_files.writing(target) as draft:
                return _write(draft, applied, loader.project_state(applied).apps)
        except SourceGone as gone:
            # A version that was removed meanwhile is marked so in the next snapshot.
            missing = gone
    raise BackupError(f"The stored file {missing} is missing.")


def _write(draft: IO[bytes], applied: list[tuple[str, str]], apps: Apps) -> Contents:
    contents = Contents(FORMAT, applied, rows={}, files=0)
    with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        stored: set[str] = set()
        with _snapshot():
            for model in _kept(apps):
                contents.rows[model._meta.db_table] = _write_table(archive, model, stored)
            removed = apps.get_model("bots", "BotVersion")._base_manager.filter(status="removed")
            going = set(removed.values_list("file", flat=True))
        # Sources sort before replays, so a try that fails has cost little.
        contents.files = sum(_write_file(archive, name, going) for name in sorted(stored))
        archive.writestr(CONTENTS, msgspec.json.encode(contents))
    return contents


def _blobs(model: type[models.Model]) -> list[models.Field]:
    return [field for field in model._meta.concrete_fields if isinstance(field, models.BinaryField)]


def _batch(model: type[models.Model]) -> int:
    return 1 if _blobs(model) else BATCH


def _write_table(archive: ZipFile, model: type[models.Model], stored: set[str]) -> int:
    fields = model._meta.concrete_fields
    file_columns = [field.attname for field in fields if isinstance(field, models.FileField)]
    count = 0
    with archive.open(f"tables/{model._meta.db_table}.jsonl", "w", force_zip64=True) as table:
        for row in model._base_manager.order_by("pk").values().iterator(_batch(model)):
            table.write(msgspec.json.encode(row) + b"\n")
            stored.update(row[column] for column in file_columns if row[column])
            count += 1
    return count


def _write_file(archive: ZipFile, name: str, going: set[str]) -> bool:
    try:
        file = default_storage.open(name)
    except FileNotFoundError:
        if name.startswith("replays/") or name in going:
            # The scheduler took it after the snapshot, and will clear the restored row too.
            return False
        raise SourceGone(name) from None
    with file, archive.open(f"files/{name}", "w") as copy:
        shutil.copyfileobj(file, copy)
    return True


def restore(source: Path | str) -> Contents:
    """Into a database that has no users. The caller then migrates it to this release."""
    try:
        with backup_files.reading(source) as file, ZipFile(file) as archive:
            contents = msgspec.json.decode(archive.read(CONTENTS), type=Contents)
            apps = _migrate_to(contents)
            with files.deleted_on_failure() as added, transaction.atomic():
                _load_tables(archive, apps)
                _load_files(archive, added)
    except (BadZipFile, KeyError, zlib.error, msgspec.MsgspecError) as error:
        raise BackupError(f"{source} is not a whole backup of a site: {error}") from None
    return contents


def _migrate_to(contents: Contents) -> Apps:
    executor = MigrationExecutor(connection)
    loader, wanted = executor.loader, contents.migrations
    if contents.format > FORMAT or not set(wanted) <= set(loader.graph.nodes):
        raise BackupError("A later release made this backup. Upgrade, and then restore it.")
    applied = set(loader.applied_migrations)
    if ("accounts", "0001_initial") in applied:
        users = loader.project_state(list(applied)).apps.get_model("accounts", "User")
        if users._base_manager.exists() or not applied <= set(wanted):
            raise BackupError(
                "There is a site here already. Restore into a new LADDER_DATA or an empty database."
            )
    last_of_each_app = [key for key in wanted if not _has_successor(loader, key, wanted)]
    executor.migrate(last_of_each_app)
    return loader.project_state(wanted).apps


def _has_successor(loader: Any, key: tuple[str, str], among: list[tuple[str, str]]) -> bool:
    children = loader.graph.node_map[key].children
    return any(child.key[0] == key[0] and child.key in among for child in children)


def _load_tables(archive: ZipFile, apps: Apps) -> None:
    # A site with no users holds only what `ladder migrate` made: house bots and their ladders.
    tables = [model._meta.db_table for model in _models(apps)]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))
    for model in _kept(apps):
        fields = model._meta.concrete_fields
        for field in fields:
            if isinstance(field, models.DateField):
                field.auto_now = field.auto_now_add = False
        with archive.open(f"tables/{model._meta.db_table}.jsonl") as table:
            while rows := [msgspec.json.decode(line) for line in islice(table, _batch(model))]:
                for row, blob in product(rows, _blobs(model)):
                    row[blob.attname] = blob.to_python(row[blob.attname])
                model._base_manager.bulk_create(model(**row) for row in rows)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), _kept(apps)):
            cursor.execute(statement)


def _load_files(archive: ZipFile, added: list[str]) -> None:
    for member in archive.namelist():
        if member.startswith("files/"):
            name = member.removeprefix("files/")
            # A bucket outlives its database, and what it held must outlive a failure here.
            is_new = not default_storage.exists(name)
            with archive.open(member) as file:
                files.put(name, File(file))
            if is_new:
                added.append(name)
