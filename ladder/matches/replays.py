"""Keeps the names of erased bots out of replays: as they arrive, and as they are asked for.

One that cannot be read cannot be rid of a name, so it is not kept.
"""

from collections.abc import Iterable

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from engines.renaming import rename_seats
from engines.replay import ReplayError
from ladder import files
from ladder.matches.models import Match, Seat


def without_erased_names(replay: File, seats: Iterable[Seat]) -> File | None:
    if not (names := _stand_in_names(seats)):
        return replay
    renamed = _renamed(replay.read(), names)
    return None if renamed is None else ContentFile(renamed)


def drop_erased_names(match: Match) -> None:
    """Rewrite its stored replay, if need be. Safe to repeat, and to run twice at once."""
    names = _stand_in_names(match.seats.all())
    while names and match.replay:
        before = _read(str(match.replay))
        # This is the slow part, so it is done without the lock.
        after = _renamed(before, names)
        if after == before or _swap(match, before, after):
            return


def _stand_in_names(seats: Iterable[Seat]) -> dict[int, str]:
    return {seat.number: seat.bot.name for seat in seats if seat.bot.erased}


def _renamed(replay: bytes, names: dict[int, str]) -> bytes | None:
    try:
        return rename_seats(replay, names)
    except ReplayError:
        return None


def _read(name: str) -> bytes:
    try:
        with default_storage.open(name) as file:
            return file.read()
    except FileNotFoundError:
        return b""


@transaction.atomic
def _swap(match: Match, before: bytes, after: bytes | None) -> bool:
    """False if another process has changed the file since it was read."""
    Match.objects.select_for_update(no_key=True).get(pk=match.pk)
    if _read(str(match.replay)) != before:
        return False
    if after is None:
        # The file first: if we die between the two, the next call finds none and clears the row.
        match.replay.delete(save=False)
        Match.objects.filter(pk=match.pk).update(replay="")
    else:
        files.put(str(match.replay), ContentFile(after))
    return True
