"""Fills the disk under `ladder up`, frees it again, and checks the outcome.

Its arguments are a folder for logs, and a small file system that it may fill.
"""

import sys
from pathlib import Path

from tests.drill import summary
from tests.drill.contest import Contest
from tests.drill.one_machine import OneMachine
from tests.drill.small_disk import keep_full

LEASE_SECONDS = 6


def main(folder, disk):
    lease = {"LADDER_LEASE_SECONDS": str(LEASE_SECONDS)}
    with (
        OneMachine(folder, disk / "data", "--trust-bots", **lease) as site,
        Contest(site) as contest,
    ):
        contest.open(bots_of_each_kind=2)
        contest.start_tournament()
        contest.play_on(3)
        keep_full(disk, 2 * LEASE_SECONDS)
        contest.play_on(8)
        audit = contest.finish()
    raise SystemExit(0 if summary.show(audit) else 1)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
