"""Pages say what is so, and offer only what can be done."""

from datetime import UTC, datetime

import pytest

from tests.ladder.ladders import running
from tests.ladder.ladders.running import URL
from tests.ladder.tournaments import playing
from tests.ladder.tournaments.playing import by_name, by_seat, entrants, names, play_out, started
from tests.ladder.web.pages import match_numbers, post, visitor, words
from tests.support.rows import client_of

CUP = "/api/v1/tournaments/cup/"


@pytest.fixture
def api(organiser):
    return client_of(organiser)


def page(address):
    return words(visitor().get(address))


def test_an_old_season_shows_its_own_terms_and_matches(api):
    ladder = running.new_ladder(paused=True)
    field = running.entrants(ladder, "abc")
    old = running.played(ladder, field[:2])
    api.post(f"{URL}close/")
    api.patch(URL, {"table_size": 3, "clock": {"bank_ms": 5000}})
    api.post(f"{URL}open/")
    ladder.refresh_from_db()
    new = running.played(ladder, field)

    first, second = (visitor().get(f"/ladders/main/seasons/{n}/") for n in (1, 2))
    assert "Tables 2 bots each" in words(first) and "Clock 30 s" in words(first)
    assert "Tables 3 bots each" in words(second) and "Clock 5 s" in words(second)
    assert (match_numbers(first), match_numbers(second)) == ([old.pk], [new.pk])


def test_a_paused_ladder_is_stamped_paused(world):
    assert "main paused" in page("/ladders/main/") and "main open" not in page("/ladders/main/")


@pytest.mark.parametrize("mark", ["void", "struck"])
def test_a_match_that_does_not_count_is_marked_wherever_it_appears(world, api, mark):
    if mark == "void":
        match, field = world.rated.pk, "void"
        api.post(f"{URL}void/", {"match": match, "reason": "Why."})
    else:
        match, field = world.cup_match.pk, "replaced"
        api.post(f"{CUP}replay-match/", {"match": match})
    for address in ("/matches/", "/bots/own/", f"/matches/{match}/"):
        assert visitor().get(address).text.count(f'class="stamp is-{mark}"') == 1, address
    assert [row["id"] for row in api.get("/api/v1/matches/").json()["results"] if row[field]] == [
        match
    ]
    download = api.get(f"/api/v1/matches/{match}/replay/")
    assert f"match-{match}-{mark}.jsonl.gz" in download["Content-Disposition"]


def test_no_medal_shows_before_any_match(db):
    running.entrants(running.new_ladder(paused=True), "a")
    cup = started(entrants(3))
    for address in ("/", "/ladders/", "/ladders/main/", "/tournaments/cup/"):
        assert "medal-1" not in visitor().get(address).text, address
    playing.play_open(cup)
    assert "medal-1" in visitor().get("/tournaments/cup/").text


def test_play_it_again_is_offered_only_where_it_is_granted(api, organiser):
    cup = started(entrants(3), format="knockout")
    first = playing.open_matches(cup)[0]
    playing.play_open(cup)
    last = playing.open_matches(cup)[0]
    play_out(cup)
    desk = visitor(organiser)
    assert "Play it again" not in desk.get(f"/matches/{first.pk}/").text
    assert "Play it again" in desk.get(f"/matches/{last.pk}/").text
    api.post(f"{CUP}replay-match/", {"match": last.pk})
    api.post(f"{CUP}cancel/")
    assert "Play it again" not in desk.get(f"/matches/{last.pk + 1}/").text


def test_a_frozen_season_offers_no_entry(world, api, ada):
    api.post(f"{URL}freeze/")
    assert "/enter/" not in visitor(ada).get("/bots/far/").text


def test_standings_say_what_split_equal_entrants(api):
    def b2_beats_b1_and_b4_beats_b2(match):
        upset = set(names(match)) in ({"b1", "b2"}, {"b2", "b4"})
        return [3 - place for place in by_name(match)] if upset else by_name(match)

    play_out(started(entrants(4)), b2_beats_b1_and_b4_beats_b2)
    rows = api.get(f"{CUP}standings/").json()["results"]
    assert [(row["bot"], row["points"], row["split_by"]) for row in rows] == [
        ("b2", 2, ""),
        ("b1", 2, "head-to-head"),
        ("b3", 1, ""),
        ("b4", 1, "head-to-head"),
    ]
    shown = page("/tournaments/cup/")
    assert (
        "Head-to-head" in shown
        and "u1 Level with the bot above, and behind it on head-to-head" in shown
    )


def test_standings_show_byes(db):
    play_out(started(entrants(3), format="swiss", rounds=1))
    assert "by u3 · 1 bye" in page("/tournaments/cup/")


def test_a_bracket_shows_byes_and_why_a_tied_table_went_as_it_did(api):
    cup = started(entrants(3), format="knockout")
    for places in (by_seat, by_name, by_seat, by_seat, by_seat):
        playing.play_open(cup, places)
    bracket = page("/tournaments/cup/").partition("Standings")[0]
    assert "Bye 1 b1" in bracket
    assert "Table 1.1 by tie-break" in bracket and "Final by seeding" in bracket
    rounds = api.get(f"{CUP}rounds/").json()["results"]
    assert [one["tables"][0]["decided_by"] for one in rounds] == ["tie-break", "seeding"]


def test_a_tournament_shows_its_times_in_its_named_zone(db):
    playing.schedule(starts_at=datetime(2130, 1, 1, tzinfo=UTC), time_zone="Asia/Tokyo")
    assert "1 Jan 2130, 09:00 Asia/Tokyo" in page("/tournaments/cup/")


@pytest.mark.parametrize(
    ("contest", "closing"),
    [
        ("ladders/main", lambda api: api.post(f"{URL}freeze/")),
        (
            "tournaments/coming",
            lambda api: api.patch("/api/v1/tournaments/coming/", {"invitation_only": True}),
        ),
    ],
)
def test_a_withdrawal_that_is_for_good_asks_first_and_tells_the_organisers(
    world, api, ada, organiser, contest, closing
):
    asks, owner = f'action="/{contest}/withdraw/" data-confirm="', visitor(ada)
    assert asks not in owner.get("/bots/own/").text
    closing(api)
    assert asks in owner.get("/bots/own/").text
    for _ in range(2):
        post(owner, f"/{contest}/withdraw/", bot="own")
    assert "ada has withdrawn own" in organiser.notices.get().text
