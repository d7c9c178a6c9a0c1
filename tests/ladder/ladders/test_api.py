import csv

import pytest

from ladder.accounts.models import User
from ladder.ladders.models import Ladder
from ladder.matches.challenges import challenge
from ladder.rulings.models import Ruling
from tests.ladder.ladders.running import URL, entrants, entry_of, played, tick, unfinished
from tests.support.rows import GAME, client_of, hosted_bot, house_bot, remote_bot

pytestmark = pytest.mark.django_db
NEW = {"slug": "weekly", "game": GAME, "table_size": 4}


def results(address):
    response = client_of(None).get(URL + address)
    assert response.status_code == 200
    return response.json()["results"]


@pytest.fixture
def match(ladder):
    match = played(ladder, entrants(ladder, ["won", "lost"]))
    tick()
    return match


@pytest.mark.parametrize("body", ["json", "multipart"])
def test_an_organiser_creates_a_ladder_from_three_fields(organiser, ladder, body):
    response = client_of(organiser).post("/api/v1/ladders/", NEW, format=body)
    assert response.status_code == 201
    created = response.json()
    assert created["season"]["status"] == "open"
    assert (created["kinds"], created["one_per_owner"]) == (["house", "hosted", "remote"], True)
    rows = client_of(None).get("/api/v1/ladders/weekly/standings/").json()["results"]
    assert f"{GAME}-greedy" in [row["bot"] for row in rows]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("slug", "MAIN"),
        ("slug", "a/b"),
        ("game", "chess"),
        ("table_size", 6),
        ("options", {"colour": "red"}),
        ("options", [1]),
        ("clock", {"bank": 1}),
        ("kinds", []),
        ("kinds", ["human"]),
        ("matches_per_hour", 0),
        ("memory_mb", 1),
    ],
)
def test_an_impossible_ladder_is_refused_by_field(organiser, ladder, field, value):
    response = client_of(organiser).post("/api/v1/ladders/", NEW | {field: value})
    assert (response.status_code, list(response.json())) == (400, [field, "detail"])
    assert Ladder.objects.count() == 1


def test_only_organisers_run_ladders(ada, match):
    actions = ["freeze", "close", "open", "void", "rebuild", "entries/won/disqualify"]
    for user, status in [(None, 401), (ada, 403)]:
        client = client_of(user)
        responses = [client.post(f"{URL}{action}/") for action in actions]
        responses += [client.post("/api/v1/ladders/", NEW), client.patch(URL, {"paused": True})]
        assert {response.status_code for response in responses} == {status}


def test_what_results_depend_on_changes_only_between_seasons(organiser, match):
    client = client_of(organiser)
    assert client.patch(URL, {"matches_per_hour": 5}).json()["matches_per_hour"] == 5
    assert "mid-season" in client.patch(URL, {"table_size": 3}).json()["table_size"][0]
    assert "cannot change" in client.patch(URL, {"slug": "other"}).json()["slug"][0]
    assert client.post(f"{URL}open/").status_code == 409
    assert client.post(f"{URL}freeze/").json()["status"] == "frozen"
    assert client.post(f"{URL}close/").json()["status"] == "closed"
    assert client.post(f"{URL}close/").status_code == 409
    assert client.patch(URL, {"table_size": 3}).json()["waiting_for"] == "The season is closed."
    assert client.post(f"{URL}open/").json()["number"] == 2
    tick(60)
    assert {match.seats.count() for match in unfinished()} == {3}
    assert [season["rated_matches"] for season in results("seasons/")] == [0, 1]
    assert results("standings/?season=1")[0]["elo"] == 1516
    assert client.get(f"{URL}standings/?season=3").status_code == 404
    assert client.get(f"{URL}standings/?season=last").status_code == 400


def test_only_its_owner_enters_and_withdraws_a_bot(ladder, ada, bob):
    hosted_bot(ada, "mine")
    for user, status in [(None, 401), (bob, 403), (ada, 201), (ada, 201)]:
        assert client_of(user).post(f"{URL}entries/", {"bot": "mine"}).status_code == status
    assert [entry["bot"] for entry in results("entries/")].count("mine") == 1
    for user, status in [(None, 401), (bob, 403), (ada, 204), (ada, 204)]:
        assert client_of(user).delete(f"{URL}entries/mine/").status_code == status
    assert "mine" not in [row["bot"] for row in results("standings/")]


def test_withdrawing_sheds_neither_a_rating_nor_a_match_already_paired(ladder, match):
    winner, loser = (seat.bot for seat in match.seats.all())
    client, paired = client_of(loser.owner), unfinished()
    client.delete(f"{URL}entries/lost/")
    assert unfinished() == paired
    played(ladder, [winner, loser])
    tick(1)
    back = client.post(f"{URL}entries/", {"bot": "lost"}).json()
    assert (back["games"], round(back["elo"])) == (2, 1469)


def test_a_bot_that_cannot_enter_is_told_why(ladder, ada, organiser):
    remote_bot(ada, "far")
    other = hosted_bot(ada, "other")
    other.game = "another-game"
    other.save()
    client_of(organiser).patch(URL, {"kinds": ["hosted"]})
    for name, cause in [("far", "not admit remote"), ("other", "plays another"), ("x", "no bot")]:
        assert cause in client_of(ada).post(f"{URL}entries/", {"bot": name}).json()["bot"][0]


def test_standings_history_records_and_ledger_are_public(match):
    top, *_, bottom = results("standings/")
    expected = {
        "rank": 1,
        "bot": "won",
        "owner": "won-owner",
        "version": 1,
        "elo": 1516,
        "games": 1,
    }
    assert top.items() >= expected.items()
    assert top["high"] > top["fit"] > bottom["fit"] > bottom["low"]
    assert [(p["match"], p["elo"]) for p in results("entries/won/history/")] == [(match.pk, 1516)]
    assert results("entries/lost/head-to-head/") == [
        {"opponent": "won", "wins": 0, "ties": 0, "losses": 1}
    ]
    assert [line["elo_after"] for line in results("ledger/")] == [1484, 1516]
    assert client_of(None).get(f"{URL}entries/won/").json()["fits"][0]["fit"] == top["fit"]


def test_the_csv_has_owners_and_forfeits_and_no_formula(match):
    User.objects.filter(username="won-owner").update(username="=1+1")
    response = client_of(None).get(f"{URL}standings.csv")
    top = next(csv.DictReader(response.content.decode().splitlines()))
    assert [top[name] for name in ("bot", "owner", "elo", "forfeits")] == [
        "won",
        "'=1+1",
        "1516.0",
        "0",
    ]


def test_rulings_need_a_reason_and_a_result_and_are_public(organiser, match):
    client = client_of(organiser)
    elsewhere = challenge(organiser, GAME, [house_bot("random")] * 2)
    for number, reason, status in [
        (match.pk, " ", 400),
        (10**30, "Why.", 400),
        (elsewhere.pk, "Why.", 400),
        (unfinished()[0].pk, "Why.", 409),
        (match.pk, "Why.", 200),
    ]:
        assert client.post(f"{URL}void/", {"match": number, "reason": reason}).status_code == status
    assert client.post(f"{URL}entries/lost/disqualify/", {"reason": "So."}).status_code == 200
    assert client.post(f"{URL}rebuild/").json()["rated_matches"] == 0
    assert [(r["match"], r["bot"], r["reason"]) for r in results("rulings/")] == [
        (None, "lost", "So."),
        (match.pk, None, "Why."),
    ]


def test_the_admin_creates_and_changes_a_ladder(client, organiser, ladder):
    client.force_login(organiser)
    form_url = "/admin/ladders/ladder/add/"
    form = client.get(form_url).context["adminform"].form
    filled = {field.name: field.value() for field in form if field.value()} | NEW
    assert b"seats 2 to 5" in client.post(form_url, filled | {"table_size": 9}).content
    assert client.post(form_url, filled).status_code == 302
    weekly = Ladder.objects.get(slug="weekly")
    assert weekly.season.entries.exists()
    client.post(f"/admin/ladders/ladder/{weekly.pk}/change/", filled | {"paused": "on"})
    assert Ladder.objects.get(slug="weekly").paused


def test_the_admin_makes_rulings_and_runs_seasons(client, organiser, ladder, match):
    client.force_login(organiser)
    winner, loser = (entry_of(seat.bot) for seat in match.seats.all())

    def act(model, action, row, reason=""):
        form = {"action": action, "_selected_action": row.pk, "reason": reason}
        return client.post(f"/admin/ladders/{model}/", form, follow=True).content.decode()

    assert "Give a reason" in act("entry", "disqualify", loser)
    assert ": done." in act("ledgerline", "void_match", match.ledger.first(), "Fixed.")
    assert ": done." in act("entry", "disqualify", loser, "Copied.")
    assert ": done." in act("entry", "withdraw", winner)
    assert ": done." in act("season", "rebuild", ladder.season)
    first = ladder.season
    assert ": done." in act("season", "close_season", first)
    assert (Ruling.objects.count(), ladder.season.status) == (2, "closed")
    assert ": done." in act("season", "open_season", first)
    assert "Nothing was done" in act("season", "close_season", first)
    assert ladder.season.status == "open"
    for page in (
        "rulings/ruling/",
        "ladders/ledgerline/?q=words",
        f"ladders/entry/{loser.pk}/change/",
    ):
        assert client.get(f"/admin/{page}").status_code == 200
