"""Tells the scheduler when a SQLite database was last written to, so that it can rest.

SQLite's writers share a machine, so they touch a file. With PostgreSQL the scheduler never rests.
"""

import math
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

from ladder.bots.models import Gateway, Worker

# Work that only the clock brings is late by at most this share of the quiet before it...
REST_SHARE = 0.2
# ...and never by more than this.
LONGEST_REST_SECONDS = 5.0

_SIGNS_OF_LIFE = tuple(f'UPDATE "{model._meta.db_table}"' for model in (Gateway, Worker))


def announce_writes() -> None:
    """From now on, in every thread of this process."""
    if connection.vendor == "sqlite":
        connection_created.connect(_watch)


class Pace:
    """Says whether a loop should work now: always after a write, and then ever less often."""

    def __init__(self) -> None:
        self._stamp: int | None = None
        self._written_at = self._worked_at = -math.inf
        if connection.vendor == "sqlite":
            with suppress(OSError):
                _marker().touch()

    def is_due(self) -> bool:
        now, stamp = monotonic(), _stamp()
        if stamp is None or stamp != self._stamp:
            self._stamp, self._written_at = stamp, now
        rest = min((now - self._written_at) * REST_SHARE, LONGEST_REST_SECONDS)
        if now - self._worked_at < rest:
            return False
        self._worked_at = now
        return True


def _marker() -> Path:
    return Path(f"{connection.settings_dict['NAME']}.changed")


def _stamp() -> int | None:
    try:
        return _marker().stat().st_mtime_ns if connection.vendor == "sqlite" else None
    except OSError:
        return None


def _watch(connection: BaseDatabaseWrapper, **_: object) -> None:
    if _announce not in connection.execute_wrappers:
        # First, since a `with connection.execute_wrapper()` takes the last away.
        connection.execute_wrappers.insert(0, _announce)


def _announce(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
    result = execute(sql, params, many, context)
    # An insert's rows are not counted until what it returns has been read.
    wrote = sql.startswith("INSERT") or context["cursor"].rowcount > 0
    if wrote and not sql.startswith(_SIGNS_OF_LIFE):
        with suppress(OSError):
            os.utime(_marker())
    return result
