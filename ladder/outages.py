"""Tells a full disk, or a database or storage that is away, from a bug."""

import sqlite3
from collections.abc import Iterator
from http import HTTPStatus
from typing import NamedTuple

from workers.environment import disk_was_full

# By name, since these packages are optional.
_POSTGRESQL_IS_AWAY = {"psycopg.OperationalError"}
_POSTGRESQL_IS_FULL = {"psycopg.errors.DiskFull"}
_S3_IS_AWAY = {"botocore.exceptions.BotoCoreError", "botocore.exceptions.ClientError"}
# The second is for the index of its log, which it must grow even to read.
_SQLITE_IS_FULL = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE}


class Outage(NamedTuple):
    status: HTTPStatus
    # Anyone may be told this.
    summary: str
    # It may name hosts, paths and users, so it is for the operator only.
    cause: str

    def __str__(self) -> str:
        return f"{self.summary}: {self.cause}."


def behind(error: BaseException | None) -> Outage | None:
    """The earliest in its chain, as clearing up after an outage often fails in its turn."""
    outages = [outage for link in _chain(error) if (outage := _outage(link))]
    return outages[-1] if outages else None


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def _outage(error: BaseException) -> Outage | None:
    kinds = {f"{kind.__module__}.{kind.__name__}" for kind in type(error).__mro__}
    code = getattr(error, "sqlite_errorcode", None)
    cause = " ".join(str(error).partition("\n")[0].split()).rstrip(".")
    if code in _SQLITE_IS_FULL or kinds & _POSTGRESQL_IS_FULL:
        return Outage(HTTPStatus.INSUFFICIENT_STORAGE, "The database's disk is full", cause)
    # `tempfile` tries a write in each folder, and does not say why all failed.
    if disk_was_full(error) or (isinstance(error, OSError) and "No usable temporary" in cause):
        return Outage(HTTPStatus.INSUFFICIENT_STORAGE, "The disk is full", cause)
    # SQLite also calls a wrong query operational.
    sqlite_is_away = isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR
    if sqlite_is_away or kinds & _POSTGRESQL_IS_AWAY:
        return Outage(HTTPStatus.SERVICE_UNAVAILABLE, "Cannot use the database", cause)
    if kinds & _S3_IS_AWAY:
        return Outage(HTTPStatus.SERVICE_UNAVAILABLE, "Cannot use the S3 storage", cause)
    return None
