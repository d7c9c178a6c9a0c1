"""`ladder up` on its embedded defaults, when it is killed and when its disk fills."""

import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.drill import processes
from tests.drill.contest import Contest
from tests.drill.one_machine import OneMachine
from tests.drill.small_disk import with_small_disk
from tests.support.site import has_ended, wait_for
from workers.hosting.sandbox import sandbox_problem

DISK_BYTES = 32 * 1024 * 1024


def test_kill_9_and_a_restart_lose_nothing_and_leave_nothing(tmp_path):
    with tempfile.TemporaryDirectory() as temporary:
        site = OneMachine(tmp_path, tmp_path / "data", "--trust-bots", TMPDIR=temporary)
        with site, Contest(site) as contest:
            contest.open(bots_of_each_kind=2)
            contest.start_tournament()
            contest.play_on(2)
            wait_for(lambda: len(contest.matches(status="running")) > 1, "matches under way")
            family = site.family()
            site.process.kill()
            site.process.wait()
            wait_for(lambda: all(map(has_ended, family)), "every role to end")
            site.start()
            contest.play_on(6)
            audit = contest.finish()
        assert list(Path(temporary).iterdir()) == []
    assert not any(audit["problems"].values()), audit
    assert audit["figures"]["attempts_lost"] == audit["figures"]["attempts_excused"]


def run_on_a_small_disk(module, tmp_path, *arguments):
    if problem := sandbox_problem():
        pytest.skip(problem)
    disk = tmp_path / "disk"
    disk.mkdir()
    small_disk = with_small_disk(disk, DISK_BYTES)
    run = subprocess.run(
        [*small_disk, sys.executable, "-m", module, tmp_path, disk, *arguments],
        env=processes.environment(),
        cwd=processes.CHECKOUT,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr


def test_play_carries_on_by_itself_once_a_full_disk_has_room(tmp_path):
    run_on_a_small_disk("tests.drill.full_disk", tmp_path)
    assert "is full" in (tmp_path / "up.log").read_text()


def test_what_finds_no_room_says_so_and_leaves_nothing(tmp_path, empty_database):
    run_on_a_small_disk("tests.drill.no_room", tmp_path, empty_database)
    log = (tmp_path / "web.log").read_text()
    assert "The disk is full" in log and "Traceback" not in log
