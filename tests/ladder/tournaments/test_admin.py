from datetime import UTC, datetime

import pytest

from ladder.tournaments.models import Entry, Fixture, Table, Tournament
from tests.ladder.tournaments.playing import entrants, started
from tests.support.rows import GAME, hosted_bot

ADMIN = "/admin/tournaments"
FORM = {
    "slug": "cup",
    "game": GAME,
    "format": "swiss",
    "table_size": 2,
    "memory_mb": 512,
    "deals_per_table": 1,
    "entries_per_owner": 1,
    "time_zone": "Asia/Tokyo",
    "starts_at": "2130-01-01 09:00",
}


@pytest.fixture
def browser(client, organiser):
    client.force_login(organiser)
    return client


def test_an_organiser_schedules_edits_and_fills_one_in_its_own_zone(browser, ada):
    late = browser.post(f"{ADMIN}/tournament/add/", FORM | {"starts_at": "2001-01-01 09:00"})
    assert "That time has passed" in late.text
    assert browser.post(f"{ADMIN}/tournament/add/", FORM).status_code == 302
    tournament = Tournament.objects.get()
    page = f"{ADMIN}/tournament/{tournament.pk}/change/"
    shown = browser.get(page).text
    assert "2130-01-01 09:00" in shown
    assert "24 matches in 3 rounds" in shown
    browser.post(page, FORM | {"rounds": 5})
    tournament.refresh_from_db()
    assert (tournament.rounds, tournament.starts_at) == (5, datetime(2130, 1, 1, tzinfo=UTC))
    for name in ("one", "two"):
        entry = {"tournament": tournament.pk, "bot": hosted_bot(ada, name).pk}
        answer = browser.post(f"{ADMIN}/entry/add/", entry)
    assert "have one owner" in answer.text
    assert Entry.objects.get().bot.name == "one"


def test_a_running_tournament_is_managed_by_actions(browser):
    tournament = started(entrants(2))

    def act(model, action):
        row, page = model.objects.first(), f"{ADMIN}/{model._meta.model_name}/"
        assert browser.get(f"{page}{row.pk}/change/").status_code == 200
        browser.post(
            page, {"action": action, "_selected_action": row.pk, "reason": "Why."}, follow=True
        )
        row.refresh_from_db()
        return row

    assert act(Tournament, "pause").status == "paused"
    assert act(Fixture, "play_again").replaced
    assert act(Entry, "withdraw").status == "withdrawn"
    assert "table 1 in round 1 of cup" in browser.get(f"{ADMIN}/table/").text
    assert "b2" in browser.get(f"{ADMIN}/table/{Table.objects.get().pk}/change/").text
    browser.post(f"{ADMIN}/tournament/{tournament.pk}/change/", {"title": "The cup"})
    assert act(Tournament, "cancel").title == "The cup"
