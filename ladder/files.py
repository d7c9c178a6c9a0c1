"""Stored files, which are uploads and replays, on whichever storage the site has."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

from ladder.isolation import isolated

T = TypeVar("T")

MOMENT_SECONDS = 2.0


def put(name: str, content: File) -> None:
    """Store it under that very name, in place of any file there: durably, and whole or not at all.

    Two callers must not write one name at once, so hold its row's lock or make the name up.
    """
    if isinstance(default_storage, FileSystemStorage):
        _put_in_folder(name, content)
    elif default_storage.get_available_name(name) == name:
        default_storage.save(name, content)
    else:
        # `save` would choose another name. Such storage takes a file when it is closed.
        with default_storage.open(name, "wb") as stored:
            for chunk in content.chunks():
                stored.write(chunk)


def _put_in_folder(name: str, content: File) -> None:
    draft, target = Path(default_storage.path(f"{name}.part")), Path(default_storage.path(name))
    # One that is there was left by a process that was killed.
    draft.unlink(missing_ok=True)
    try:
        default_storage.save(f"{name}.part", content)
        move_durably(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def move_durably(draft: Path, target: Path) -> None:
    """Within a folder, so that even a power cut leaves the old file or the whole new one."""
    _sync(draft)
    draft.replace(target)
    # Some file systems cannot do this for a folder.
    with suppress(OSError):
        _sync(target.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def deleted_on_failure(unless: Callable[[str], bool] = lambda name: False) -> Iterator[list[str]]:
    """Gives a list for the names of new files, which go if the block fails."""
    added: list[str] = []
    try:
        yield added
    except BaseException:
        with isolated("Deleting the files that a failure left"):
            for name in added:
                if not unless(name):
                    default_storage.delete(name)
        raise


def for_a_moment(batch: Iterable[T]) -> Iterator[T]:
    """The first, and then as many as time allows: remote storage must not hold up a tick."""
    deadline = time.monotonic() + MOMENT_SECONDS
    for each in batch:
        yield each
        if time.monotonic() > deadline:
            return
