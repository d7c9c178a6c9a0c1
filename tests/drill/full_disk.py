"""Fills the disk under `ladder up`, frees it again, and checks the outcome.

Its arguments are a folder for logs, and a small file system that it may fill.
"""

import errno
import shutil
import sys
import time
from pathlib import Path

from tests.drill import summary
from tests.drill.contest import Contest
from tests.drill.one_machine import OneMachine

LARGEST_DISK = 64 * 1024 * 1024
LEASE_SECONDS = 6


def fill(ballast):
    with ballast.open("ab", buffering=0) as file:
        try:
            while True:
                file.write(bytes(4096))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise


def main(folder, disk):
    if shutil.disk_usage(disk).total > LARGEST_DISK:
        raise SystemExit(f"{disk} is not a small file system of its own.")
    ballast, lease = disk / "ballast", {"LADDER_LEASE_SECONDS": str(LEASE_SECONDS)}
    with (
        OneMachine(folder, disk / "data", "--trust-bots", **lease) as site,
        Contest(site) as contest,
    ):
        contest.open(bots_of_each_kind=2)
        contest.start_tournament()
        contest.play_on(3)
        # Again and again, as whatever the service frees must be taken too.
        until = time.monotonic() + 2 * LEASE_SECONDS
        while time.monotonic() < until:
            fill(ballast)
            time.sleep(0.05)
        ballast.unlink()
        contest.play_on(8)
        audit = contest.finish()
    raise SystemExit(0 if summary.show(audit) else 1)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
