"""Brings Django and the database up, for the commands that need them."""

import gc
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path


def load_django() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ladder.settings")
    with loading_for_good():
        django.setup()
    from ladder.operations import changes

    changes.announce_writes()


@contextmanager
def loading_for_good() -> Iterator[None]:
    """Spares the garbage collector its walks over what is loaded, which would unshare a fork's."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def prepare_site() -> None:
    """Migrate, and create what every site starts with. Safe to repeat."""
    from django.core.management import call_command

    from ladder.ladders.services import ensure_default_ladders
    from ladder.runtime.new_database import create_if_new

    with _alone():
        create_if_new()
        call_command("migrate", verbosity=0)
        call_command("createcachetable", verbosity=0)
        ensure_default_ladders()


@contextmanager
def _alone() -> Iterator[None]:
    """Two commands that migrate at once leave a schema that is neither old nor new."""
    from django.db import connection

    if connection.vendor == "sqlite":
        # Not at the top, as `ladder --help` loads this module on Windows too.
        import fcntl

        with Path(f"{connection.settings_dict['NAME']}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    # A connection of its own, whose end frees the lock however the migration ends.
    with closing(connection.copy()) as holder, holder.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('ladder migrate'))")
        yield
