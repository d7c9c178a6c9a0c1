import os

import pytest
from django.db import connection
from django.utils import timezone

from ladder.bots import presence
from ladder.bots.models import Bot, Worker
from ladder.operations import changes
from tests.support.rows import add_workers, hosted_bot

TICK = 0.5


@pytest.fixture
def ticks(db, monkeypatch, tmp_path):
    """Lets some seconds pass, and says at which of their ticks the loop would work."""
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite's writes are announced.")
    clock = [0.0]
    monkeypatch.setattr(changes, "monotonic", lambda: clock[0])
    monkeypatch.setattr(changes, "_marker", lambda: tmp_path / "changed")
    pace = changes.Pace()
    os.utime(tmp_path / "changed", (0, 0))

    def let_pass(seconds):
        due = []
        for _ in range(round(seconds / TICK)):
            clock[0] += TICK
            due.append(pace.is_due())
        return due

    with connection.execute_wrapper(changes._announce):
        yield let_pass


def test_a_quiet_site_rests_until_something_is_written(ada, ticks):
    assert all(ticks(2))
    ticks(60)
    assert sum(ticks(20)) == 20 / changes.LONGEST_REST_SECONDS
    hosted_bot(ada, "new")
    assert all(ticks(2))


def test_reads_and_signs_of_life_do_not_wake_it(db, request):
    add_workers()
    presence.note_gateway("here", now := timezone.now(), now)
    ticks = request.getfixturevalue("ticks")
    ticks(60)
    assert Worker.objects.update(seen_at=now)
    presence.note_gateway("here", now, now)
    list(Worker.objects.all())
    Bot.objects.filter(name="nobody").update(benched="")
    assert sum(ticks(5)) == 1


def test_it_never_rests_if_it_cannot_be_told(ticks, tmp_path):
    (tmp_path / "changed").unlink()
    assert all(ticks(60))
