import csv

import pytest

from ladder.access import SITE
from ladder.ladders import services as ladders
from ladder.tournaments.models import Tournament
from tests.ladder.tournaments.playing import (
    entrants,
    later,
    open_matches,
    play_out,
    schedule,
    started,
)
from tests.support.rows import GAME, client_of, hosted_bot, house_bot

pytestmark = pytest.mark.django_db

ALL, CUP = "/api/v1/tournaments/", "/api/v1/tournaments/cup/"
NEW = {
    "slug": "cup",
    "game": GAME,
    "format": "swiss",
    "table_size": 2,
    "starts_at": "2130-07-01T19:00:00Z",
}


@pytest.fixture
def api(organiser):
    return client_of(organiser)


def test_creating_one_estimates_its_matches_and_duration(api):
    bots = [house_bot("random").name, house_bot("greedy").name, *map(str, entrants(2))]
    created = api.post(ALL, NEW | {"bots": bots, "rounds": 3, "deals_per_table": 2})
    assert created.status_code == 201
    assert created.data["estimate"] == {"entrants": 4, "rounds": 3, "matches": 24, "seconds": 723}
    assert client_of(None).get(CUP).data == created.data
    assert [row["bot"] for row in api.get(f"{CUP}entries/").data["results"]] == bots
    assert [row["status"] for row in api.get(ALL).data["results"]] == ["scheduled"]


@pytest.mark.parametrize(
    "when",
    [
        {"starts_at": "2130-07-01T21:00+02:00"},
        {"starts_at": "2130-07-01 21:00", "time_zone": "europe/paris"},
        {"starts_at": "2130-07-01T19:00:00Z", "time_zone": "Asia/Tokyo"},
    ],
)
def test_a_start_is_read_by_its_offset_or_else_in_the_tournaments_zone(api, when):
    assert api.post(ALL, NEW | when).data["starts_at"] == "2130-07-01T19:00:00Z"


@pytest.mark.parametrize(
    ("change", "field", "words"),
    [
        ({"starts_at": "2130-07-01 19:00"}, "starts_at", "which time zone"),
        ({"starts_at": "2130-03-26 02:30", "time_zone": "Europe/Paris"}, "starts_at", "clocks"),
        ({"starts_at": "2001-01-01T00:00Z"}, "starts_at", "has passed"),
        ({"starts_at": "9999-12-31T23:59-12:00"}, "starts_at", "year"),
        ({"time_zone": "../Paris"}, "time_zone", "no time zone"),
        ({"submissions_close_at": "2131-01-01T00:00Z"}, "submissions_close_at", "after the start"),
        ({"recurrence": "weekly"}, "recurrence", "five fields"),
        ({"recurrence": "0 25 * * *"}, "recurrence", "hour"),
        ({"format": "double-elimination", "table_size": 3}, "table_size", "tables of 2"),
        ({"format": "knockout", "advance": 2}, "advance", "must go out"),
        ({"table_size": 6}, "table_size", "5"),
        ({"game": "chess"}, "game", "no game"),
        ({"rounds": 51}, "rounds", "50"),
        ({"clock": {"bank": 1}}, "clock", "bank_ms"),
        ({"bots": ["nobody"]}, "bots", "no bot called nobody"),
        ({"qualify": {"from": "nowhere", "top": 4}}, "qualify", "no ladder or tournament"),
    ],
)
def test_a_mistake_is_refused_by_field(api, change, field, words):
    refused = api.post(ALL, NEW | change)
    assert refused.status_code == 400
    assert words in str(refused.json()[field])
    assert not Tournament.objects.exists()


def test_a_slug_is_taken_in_any_case(api):
    schedule()
    assert "Another" in api.post(ALL, NEW | {"slug": "CUP"}).json()["slug"][0]


def test_a_source_that_is_both_a_ladder_and_a_tournament_must_be_told_apart(api):
    ladder = ladders.create_ladder(SITE, slug="open", game=GAME, table_size=2)
    schedule(slug="open")
    assert "ladder:open" in api.post(ALL, NEW | {"qualify": {"from": "open", "top": 4}}).text
    created = api.post(ALL, NEW | {"qualify": {"from": "ladder:open", "top": 4}})
    assert created.data["qualify"] == {"from": "open", "top": 4}
    assert Tournament.objects.get(slug="cup").source == ladder
    assert "its own result" in api.patch(CUP, {"seed_from": "cup"}).text


def test_only_organisers_run_tournaments(ada):
    schedule()
    for api, status in ((client_of(ada), 403), (client_of(None), 401)):
        assert api.post(ALL, NEW).status_code == status
        assert api.patch(CUP, {"title": "Mine"}).status_code == status
        for verb in ("pause", "resume", "cancel", "replay-match"):
            assert api.post(f"{CUP}{verb}/").status_code == status


def test_owners_enter_and_withdraw_one_bot_of_their_own(ada, bob):
    schedule()
    for name, game in (("one", GAME), ("two", GAME), ("boat", "manila")):
        hosted_bot(ada, name, game)
    mine, theirs, entries = client_of(ada), client_of(bob), f"{CUP}entries/"
    assert theirs.post(entries, {"bot": "one"}).status_code == 403
    assert mine.post(entries, {"bot": house_bot("random").name}).status_code == 403
    assert "plays manila" in mine.post(entries, {"bot": "boat"}).text
    assert mine.post(entries, {"bot": "one"}).data["owner"] == "ada"
    assert mine.post(entries, {"bot": "one"}).status_code == 201
    assert "have one owner" in mine.post(entries, {"bot": "two"}).text
    assert theirs.delete(f"{entries}one/").status_code == 403
    assert mine.delete(f"{entries}one/").status_code == 204
    assert mine.post(entries, {"bot": "two"}).status_code == 201


@pytest.mark.parametrize(
    ("field", "hours", "words"),
    [
        ("registration_opens_at", 0.5, "opens at"),
        ("registration_closes_at", -1, "closed at"),
        ("submissions_close_at", -1, "closed at"),
    ],
)
def test_outside_the_window_only_an_organiser_enters_a_bot(api, ada, field, hours, words):
    schedule(**{field: later(hours=hours)})
    entry = {"bot": hosted_bot(ada, "late").name}
    assert words in client_of(ada).post(f"{CUP}entries/", entry).data["detail"]
    assert api.post(f"{CUP}entries/", entry).status_code == 201


def test_settings_change_until_the_draw_and_only_texts_after_it(api, ada):
    schedule([hosted_bot(ada, "one"), hosted_bot(ada, "two")], entries_per_owner=2)
    moved = api.patch(CUP, {"time_zone": "Asia/Tokyo", "starts_at": "2130-01-01 09:00"})
    assert moved.data["starts_at"] == "2130-01-01T00:00:00Z"
    assert "have one owner" in api.patch(CUP, {"entries_per_owner": 1}).text
    assert api.patch(CUP, {"slug": "mug"}).status_code == 400
    play_out(Tournament.objects.get())
    assert api.patch(CUP, {"rounds": 9}).status_code == 409
    assert api.patch(CUP, {"title": "The cup"}).data["title"] == "The cup"
    assert api.post(f"{CUP}entries/", {"bot": house_bot("random").name}).status_code == 409


def test_an_organiser_pauses_replays_resumes_and_cancels(api):
    first = open_matches(started(entrants(2)))[0]
    assert api.post(f"{CUP}resume/").status_code == 409
    assert api.post(f"{CUP}pause/").data["status"] == "paused"
    assert api.post(f"{CUP}replay-match/", {"match": first.pk + 99}).status_code == 400
    again = api.post(f"{CUP}replay-match/", {"match": first.pk}).data
    assert "paused" in api.get(f"/api/v1/matches/{again['id']}/").data["waiting_for"]
    assert api.post(f"{CUP}resume/").data["status"] == "running"
    assert api.post(f"{CUP}cancel/").data["status"] == "cancelled"
    assert api.post(f"{CUP}cancel/").status_code == 409


def test_rounds_and_standings_are_public_as_json_and_csv(django_assert_max_num_queries):
    play_out(started(entrants(3)))
    api = client_of(None)
    with django_assert_max_num_queries(6):
        rounds = api.get(f"{CUP}rounds/").data["results"]
    assert [one["byes"] for one in rounds] == [["b1"], ["b3"], ["b2"]]
    assert api.get(f"{CUP}rounds/2/").data == rounds[1]
    (table,) = rounds[0]["tables"]
    assert [(seat["bot"], seat["points"]) for seat in table["seats"]] == [("b2", 1), ("b3", 0)]
    assert [match["status"] for match in table["matches"]] == ["finished"] * 2
    rows = api.get(f"{CUP}standings/").data["results"]
    assert [(row["owner"], row["points"]) for row in rows] == [("u1", 2), ("u2", 1), ("u3", 0)]
    sheet = csv.DictReader(api.get(f"{CUP}standings.csv").text.splitlines())
    assert list(sheet) == [{k: "" if v is None else str(v) for k, v in r.items()} for r in rows]
