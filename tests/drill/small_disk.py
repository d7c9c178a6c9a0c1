"""A file system in memory that only one command sees, and that it may fill."""

import errno
import shutil
import time

LARGEST_BYTES = 2**30


def with_small_disk(folder, size):
    """What goes before the command."""
    return [
        "bwrap",
        "--die-with-parent",
        "--dev-bind",
        "/",
        "/",
        "--size",
        str(size),
        "--tmpfs",
        folder,
    ]


def keep_full(folder, seconds):
    """Again and again, as whatever the service frees must be taken too."""
    ballast, until = folder / "ballast", time.monotonic() + seconds
    while time.monotonic() < until:
        fill(ballast)
        time.sleep(0.05)
    ballast.unlink()


def fill(ballast):
    if shutil.disk_usage(ballast.parent).total > LARGEST_BYTES:
        raise SystemExit(f"{ballast.parent} is not a small file system of its own.")
    with ballast.open("ab", buffering=0) as file:
        try:
            while True:
                file.write(bytes(2**16))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
