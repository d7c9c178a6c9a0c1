"""A bot that withdraws, or is disqualified, plays no further table and never wins."""

import pytest

from ladder.tournaments import progress
from tests.ladder.tournaments.playing import (
    by_name,
    by_name_reversed,
    by_seat,
    entrants,
    names,
    open_matches,
    play_open,
    play_out,
    schedule,
    started,
    tick,
)
from tests.ladder.web.pages import post, visitor, words
from tests.support.rows import begin, client_of, finish, hosted_bot, report

CUP = "/api/v1/tournaments/cup/"
WHY = {"reason": "It is a copy."}


@pytest.fixture
def api(organiser):
    return client_of(organiser)


def table(*columns):
    rows = client_of(None).get(f"{CUP}standings/").json()["results"]
    return [tuple(row[name] for name in ("bot", *columns)) for row in rows]


def disqualify(api, bot):
    answer = api.post(f"{CUP}entries/{bot}/disqualify/", WHY)
    assert answer.status_code == 200, answer.text
    return answer.json()["id"]


def reverse(api, ruling):
    return api.post(f"{CUP}rulings/{ruling}/reverse/", {"reason": "The appeal is upheld."})


def page():
    return words(visitor().get("/tournaments/cup/"))


def test_a_bot_withdrawn_while_its_matches_are_queued_is_absent_and_last(db):
    field = entrants(5)
    cup = started(field, table_size=3)
    assert client_of(field[0].owner).delete(f"{CUP}entries/b1/").status_code == 204
    assert not any("b1" in names(match) for match in open_matches(cup))
    play_out(cup)
    assert table("status", "games")[-1] == ("b1", "withdrawn", 0)
    assert "Winner b2" in page()


@pytest.mark.parametrize("format", ["round-robin", "swiss", "knockout", "double-elimination"])
def test_a_withdrawn_bot_does_not_win_though_it_wins_every_match(api, format):
    cup = started(entrants(2), format=format)
    first = open_matches(cup)[0]
    attempt = begin(first)
    api.delete(f"{CUP}entries/b1/")
    report(attempt, by_name(first))
    play_out(cup)
    assert table("wins") == [("b2", 0), ("b1", 2)]
    assert "Winner b2" in page()


def test_a_withdrawn_bot_gives_up_its_place_in_the_next_round_and_plays_no_tie_break(api):
    cup = started(entrants(3), format="knockout", table_size=3)
    first = open_matches(cup)[0]
    finish(first, by_seat(first))
    api.delete(f"{CUP}entries/b1/")
    play_open(cup, by_seat)
    assert [names(match) for match in open_matches(cup)] == [["b2", "b3"], ["b3", "b2"]]


def test_nobody_wins_when_everybody_has_withdrawn(api):
    cup = started(entrants(2))
    for bot in ("b1", "b2"):
        api.delete(f"{CUP}entries/{bot}/")
    play_out(cup)
    assert "Winner" not in page()


def test_the_running_page_offers_withdraw_to_the_owner_alone(db):
    field = entrants(3)
    started(field)
    own = visitor(field[0].owner)
    assert own.get("/tournaments/cup/").text.count("/withdraw/") == 1
    assert "/withdraw/" not in visitor().get("/tournaments/cup/").text
    assert "b1 withdrawn" in post(own, "/tournaments/cup/withdraw/", bot="b1")


@pytest.mark.parametrize("format", ["round-robin", "swiss", "knockout"])
def test_a_disqualification_after_the_end_recomputes_the_table_and_can_be_reversed(api, format):
    play_out(started(entrants(3), format=format, table_size=3))
    before = table("status", "points", "wins")
    ruling = disqualify(api, "b1")
    assert table("status", "points", "wins") == [
        ("b2", "active", 1, 3),
        ("b3", "active", 0.5, 0),
        ("b1", "disqualified", 0, 0),
    ]
    assert "Winner b2" in page() and "b1 was disqualified: It is a copy." in page()
    assert api.post(f"{CUP}entries/b1/disqualify/", WHY).status_code == 409

    assert reverse(api, ruling).json()["reversed_by"] == "olive"
    assert table("status", "points", "wins") == before
    assert "reversed The appeal is upheld." in page()
    assert reverse(api, ruling).status_code == 409


def test_a_cheat_plays_no_more_and_a_reversal_gives_it_its_tables_back(api):
    cup = started(entrants(4))
    for match in open_matches(cup)[:3]:
        finish(match, by_name(match))
    ruling = disqualify(api, "b1")
    assert not any("b1" in names(match) for match in open_matches(cup))
    play_out(cup)
    assert table("points") == [("b2", 3), ("b3", 2), ("b4", 1), ("b1", 0)]

    reverse(api, ruling)
    tick(cup)
    play_out(cup)
    assert table("points", "games") == [("b1", 3, 6), ("b2", 2, 6), ("b3", 1, 6), ("b4", 0, 6)]


def test_a_knockouts_settled_rounds_stay_as_played(api):
    cup = started(entrants(4), format="knockout")
    play_open(cup)
    disqualify(api, "b1")
    play_out(cup)
    assert table("out_in_round") == [("b2", None), ("b3", 1), ("b4", 1), ("b1", 2)]
    assert table("wins") == [("b2", 2), ("b3", 0), ("b4", 0), ("b1", 2)]


def test_a_tie_that_a_disqualification_leaves_at_the_top_is_played_off(api):
    cup = started(entrants(3), format="knockout", table_size=3)
    play_out(cup, lambda match: [1 if name == "b1" else 2 for name in names(match)])
    disqualify(api, "b1")
    tick(cup)
    assert cup.status == "running"
    one, other = open_matches(cup)
    assert api.post(f"{CUP}replay-match/", {"match": one.pk}).status_code == 201
    api.post(f"/api/v1/matches/{other.pk}/cancel/")
    api.post(f"{CUP}resume/")
    assert cup.matches.filter(annulled="", status="finished").count() == 3
    assert play_out(cup, lambda match: [1 if n == "b3" else 2 for n in names(match)])[0].bot == "b3"


def test_a_long_recount_goes_on_in_the_background(api, monkeypatch):
    monkeypatch.setattr(progress, "TABLES_REVISED_AT_ONCE", 2, raising=False)
    cup = started(entrants(4))
    play_out(cup)
    disqualify(api, "b1")
    assert api.get(CUP).json()["correcting"] and "not final" in page() and "Winner" not in page()
    tick(cup)
    assert not api.get(CUP).json()["correcting"]
    assert table("points") == [("b2", 3), ("b3", 2), ("b4", 1), ("b1", 0)]


def test_a_bot_disqualified_before_the_draw_stays_out(api):
    field = entrants(3)
    cup = schedule(field)
    ruling, owner = disqualify(api, "b1"), client_of(field[0].owner)
    assert owner.delete(f"{CUP}entries/b1/").status_code == 204
    assert owner.post(f"{CUP}entries/", {"bot": "b1"}).status_code == 409
    owner.post(f"{CUP}entries/", {"bot": hosted_bot(field[0].owner, "spare").name})
    assert "have one owner" in reverse(api, ruling).json()["detail"]
    tick(cup)
    assert table() == [("b2",), ("b3",), ("spare",)]


def test_playing_a_match_again_has_a_reason_and_can_be_reversed(api):
    cup = started(entrants(2))
    first = open_matches(cup)[0].pk
    play_out(cup)
    again = api.post(f"{CUP}replay-match/", {"match": first, "reason": "Bad disk."}).json()["id"]
    (ruling,) = api.get(f"{CUP}rulings/").json()["results"]
    assert (ruling["match"], ruling["replacement"], ruling["reason"]) == (first, again, "Bad disk.")

    assert reverse(api, ruling["id"]).status_code == 200
    tick(cup)
    struck = [api.get(f"/api/v1/matches/{each}/").json()["replaced"] for each in (first, again)]
    assert (cup.status, struck, table("points")) == (
        "finished",
        [False, True],
        [("b1", 1), ("b2", 0)],
    )


def test_a_match_played_again_is_not_put_back_once_the_next_round_hangs_on_it(api, organiser):
    cup = started(entrants(3), format="knockout")
    first = open_matches(cup)[0]
    finish(first, by_name(first))
    api.post(f"{CUP}replay-match/", {"match": first.pk})
    play_open(cup)
    (ruling,) = api.get(f"{CUP}rulings/").json()["results"]
    assert "next round" in reverse(api, ruling["id"]).json()["detail"]
    assert api.get(f"{CUP}rulings/").json()["results"] == [ruling]
    assert "Reverse it" not in visitor(organiser).get("/tournaments/cup/").text


def test_a_reversal_that_leaves_the_finalists_level_brings_a_second_final(api):
    cup = started(entrants(2), format="double-elimination")
    play_open(cup)
    final = open_matches(cup)
    for match in final:
        finish(match, by_name_reversed(match))
    api.post(f"{CUP}replay-match/", {"match": final[0].pk})
    assert play_out(cup)[0].bot == "b1"

    reverse(api, api.get(f"{CUP}rulings/").json()["results"][0]["id"])
    tick(cup)
    assert (cup.status, cup.paired_rounds.count()) == ("running", 3)
    assert play_out(cup, by_name_reversed)[0].bot == "b2"


def test_a_swiss_that_ran_out_of_entrants_goes_on_after_a_reversal(api):
    cup = started(entrants(2), format="swiss", rounds=3)
    ruling = disqualify(api, "b1")
    play_out(cup)
    reverse(api, ruling)
    tick(cup)
    assert [(row.bot, row.points) for row in play_out(cup)] == [("b1", 3), ("b2", 0)]
