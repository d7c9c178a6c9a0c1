"""The API as a program uses it that knows only the promised names."""

import pytest
from django.utils import timezone

from ladder.matches.models import Match
from ladder.tournaments.models import Tournament
from tests.ladder.api.routes import LADDER, TOURNAMENT, client_with
from tests.ladder.tournaments.playing import play_out, tick
from tests.support.rows import GAME, client_of, finish, hosted_bot, house_bot

V1 = "/api/v1/"


def rows(route, **query):
    page = client_with(None).get(V1 + route, query).json()
    assert page.keys() - {"warnings"} == {"next", "previous", "results"}
    return page["results"]


def create(user, route, **body):
    response = client_of(user).post(V1 + route, body)
    assert response.status_code == 201, response.text
    return response.json()


def test_a_bot_is_registered_entered_and_ranked(ada, organiser):
    create(organiser, "ladders/", slug="new", game=GAME, table_size=2)
    assert create(ada, "bots/", name="mine", game=GAME, kind="remote")["key"]
    create(ada, "ladders/new/entries/", bot="mine")
    (row,) = rows("ladders/new/standings/")
    promised = ["rank", "bot", "owner", "version", "elo", "games", "fit", "low", "high"]
    assert [row[name] for name in promised] == [1, "mine", "ada", 1, 1500, 0, None, None, None]
    assert [version["status"] for version in rows("bots/mine/versions/")] == ["active"]


def test_a_challenge_is_found_by_its_bot_and_its_status(ada):
    bots = [house_bot(policy).name for policy in ("random", "greedy")]
    finish(Match.objects.get(pk=create(ada, "matches/", game=GAME, bots=bots)["id"]), [2, 1])
    (match,) = rows("matches/", bot=bots[0], status="finished")
    seat = match["seats"][0]
    assert [seat[name] for name in ("bot", "place", "score", "fault")] == [bots[0], 2, 80, None]
    assert rows("matches/", status="queued") == rows("matches/", ladder="none") == []


@pytest.mark.parametrize("form", ["round-robin", "swiss", "knockout", "double-elimination"])
def test_a_tournament_of_one_owners_bots_can_start_now(ada, organiser, form):
    bots, now = [hosted_bot(ada, name).name for name in "ab"], timezone.now().isoformat()
    optional = {"rounds": 1, "deals_per_table": 1, "submissions_close_at": now, "bots": bots}
    create(organiser, "tournaments/", **LADDER, format=form, starts_at=now, **optional)
    tournament = Tournament.objects.get()
    tick(tournament)
    play_out(tournament)
    assert rows("tournaments/")[0]["status"] == "finished"
    assert [row["bot"] for row in rows("tournaments/new/standings/")] == bots
    assert {match["tournament"] for match in rows("matches/", tournament="new")} == {"new"}


def test_a_start_of_now_is_not_in_the_past(organiser):
    create(organiser, "tournaments/", **TOURNAMENT | {"starts_at": timezone.now().isoformat()})


def test_a_stated_limit_of_entries_holds_for_named_bots(ada, organiser):
    given = {"bots": [hosted_bot(ada, name).name for name in "ab"], "entries_per_owner": 1}
    refused = client_of(organiser).post(V1 + "tournaments/", TOURNAMENT | given)
    assert "have one owner" in refused.json()["bots"][0]


@pytest.mark.parametrize(("kind", "body"), [("ladders", LADDER), ("tournaments", TOURNAMENT)])
def test_entries_are_alike_on_ladders_and_in_tournaments(ada, bob, organiser, kind, body):
    create(organiser, f"{kind}/", **body)
    entries = f"{kind}/new/entries/"
    first = create(ada, entries, bot=hosted_bot(ada, "first").name)
    assert create(ada, entries, bot="first") == first
    assert first.keys() >= {"bot", "owner", "version", "entered_at"}
    assert first["status"] == "active"
    create(bob, entries, bot=hosted_bot(bob, "second").name)
    page = client_with(None).get(V1 + entries, {"page_size": 1}).json()
    following = client_with(None).get(page["next"]).json()
    assert [each["results"][0]["bot"] for each in (page, following)] == ["first", "second"]


def test_a_refusal_is_a_sentence_and_flat_lists_by_field(organiser):
    given = TOURNAMENT | {"bots": ["nobody"], "qualify": {"from": "main"}}
    assert client_of(organiser).post(V1 + "tournaments/", given).json() == {
        "qualify": ["top: This field is required."],
        "bots": ["There is no bot called nobody."],
        "detail": "qualify: top: This field is required. bots: There is no bot called nobody.",
    }


def test_a_misspelt_field_is_refused(organiser):
    refused = client_of(organiser).post(V1 + "tournaments/", TOURNAMENT | {"deals": 5})
    assert refused.status_code == 400
    assert "no field 'deals'" in refused.json()["detail"]
    assert "deals_per_table" in refused.json()["detail"]


def test_what_was_read_can_be_sent_back(world):
    api = client_with(world.tokens["organiser"])
    for route in ("bots/mine/", "ladders/main/", "tournaments/coming/", "tournaments/cup/"):
        read = api.get(V1 + route).json()
        assert api.patch(V1 + route, read).json() == read


def test_a_form_means_the_same_as_json(organiser):
    form = LADDER | {"clock": '{"bank_ms": 5000}'}
    created = client_of(organiser).post(V1 + "ladders/", form, format="multipart").json()
    same = create(organiser, "ladders/", **LADDER | {"slug": "same", "clock": {"bank_ms": 5000}})
    differing = {name for name in same if same[name] != created[name]}
    assert differing == {"slug", "season", "created_at"}


def test_a_file_can_be_asked_for_by_its_type(world):
    for route, kind in [
        (f"matches/{world.names['finished']}/replay/", "application/gzip"),
        ("ladders/main/standings.csv", "text/csv"),
    ]:
        response = client_with(None).get(V1 + route, headers={"Accept": kind})
        assert (response.status_code, response["Content-Type"].split(";")[0]) == (200, kind)
