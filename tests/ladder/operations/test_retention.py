from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from ladder.matches import challenges
from ladder.matches.models import Match, SeatLog
from ladder.operations import retention
from tests.support.rows import GAME, client_of, finish, house_bot


@pytest.fixture
def by_age(ada):
    matches = {}
    for days in (40, 10, 0):
        match = matches[days] = challenges.challenge(ada, GAME, [house_bot("random")] * 2)
        finish(match, [1, 2], log="thinking")
        Match.objects.filter(pk=match.pk).update(finished_at=timezone.now() - timedelta(days))
    return matches


def kept(by_age):
    retention.tick(timezone.now())
    replays = [days for days, match in by_age.items() if default_storage.exists(match.replay.name)]
    logs = [days for days, match in by_age.items() if SeatLog.objects.filter(seat__match=match)]
    return replays, logs


def test_by_default_everything_is_kept(by_age):
    assert kept(by_age) == ([40, 10, 0], [40, 10, 0])


def test_old_replays_and_logs_go_and_their_results_stay(by_age, settings):
    settings.KEEP_REPLAYS_DAYS, settings.KEEP_LOGS_DAYS = 30, 7
    assert kept(by_age) == ([10, 0], [0])
    address = f"/api/v1/matches/{by_age[40].pk}/"
    shown = client_of(None).get(address).json()
    assert ([seat["place"] for seat in shown["seats"]], shown["replay"]) == ([1, 2], None)
    assert "retention" in client_of(None).get(f"{address}replay/").json()["detail"]
