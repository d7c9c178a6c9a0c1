import pytest
from django.utils import timezone

from ladder import scheduler
from ladder.ladders import services as ladders
from ladder.ladders.models import Entry
from tests.support.rows import GAME, client_of, hosted_bot


@pytest.mark.django_db(transaction=True)
def test_a_failing_step_stops_no_other_and_does_not_flood_the_log(isolated_failures):
    def fail(now):
        raise ConnectionRefusedError

    ticks = []
    for _ in range(3):
        scheduler.run_once([fail, ticks.append])
    assert len(ticks) == 3
    assert isolated_failures.pop() == "Step 1 of the scheduler failed"


def test_a_broken_ladder_stops_no_other(ada, bob, organiser, isolated_failures):
    api = client_of(organiser)
    for slug in ("broken", "sound"):
        api.post("/api/v1/ladders/", {"slug": slug, "game": GAME, "table_size": 2})
    for bot in (hosted_bot(ada, "one"), hosted_bot(bob, "other")):
        for slug in ("broken", "sound"):
            api.post(f"/api/v1/ladders/{slug}/entries/", {"bot": bot.name})
    Entry.objects.filter(season__ladder__slug="broken").update(recent_opponents=7)

    for _ in range(3):
        ladders.tick(timezone.now())

    assert {match["ladder"] for match in api.get("/api/v1/matches/").json()["results"]} == {"sound"}
    assert isolated_failures.pop() == "Moving the ladder broken on failed"
