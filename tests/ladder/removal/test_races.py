"""Removals while two schedulers tick and a worker reports. CI runs it on PostgreSQL too."""

import pytest

from ladder.access import SITE
from ladder.bots.models import Bot
from ladder.ladders import services as ladders
from ladder.matches.models import SeatLog
from tests.ladder.ladders import running
from tests.ladder.removal.steps import sources, tidy, uploaded_bot
from tests.ladder.test_races import play_what_is_queued, race
from tests.ladder.tournaments import playing
from tests.support.rows import make_user

pytestmark = pytest.mark.django_db(transaction=True)


def test_removals_race_the_schedulers(files):
    bots = [uploaded_bot(make_user(f"u{n}"), f"b{n}") for n in range(8)]
    ladder = running.new_ladder(matches_per_hour=100_000)
    for bot in bots:
        ladders.enter(SITE, ladder, bot)
    cup = playing.started(bots)

    def act(organiser, chance):
        n, roll = chance.randrange(2, 8), chance.random()
        if roll < 0.7:
            return organiser.patch(f"/api/v1/bots/b{n}/", {"name": f"b{n}-{chance.randrange(3)}"})
        return organiser.delete(f"/api/v1/bots/b{n}/" if roll < 0.85 else f"/api/v1/users/u{n}/")

    race(act)
    ladders.close_season(SITE, ladder)
    playing.play_out(cup)
    play_what_is_queued()
    tidy()
    assert len(sources(files)) == Bot.objects.listed().filter(kind="hosted").count() < len(bots)
    assert not SeatLog.objects.filter(seat__bot__deleted_at__isnull=False).exists()
