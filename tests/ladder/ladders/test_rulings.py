"""Every ruling has a reason, can be reversed, and runs in the background when it is long."""

import random

import pytest

from ladder.bots import services as bots
from ladder.ladders import rulings
from ladder.ladders.models import Season
from tests.ladder.access.test_missing_game import take_away
from tests.ladder.ladders.running import (
    URL,
    entrants,
    entry_of,
    ledger_ratings,
    new_ladder,
    played,
    random_results,
    tick,
    totals,
    unfinished,
)
from tests.ladder.tournaments import playing
from tests.ladder.web.pages import post, visitor, words
from tests.support.rows import client_of

WHY = {"reason": "It reads its rivals' hands."}


@pytest.fixture
def api(organiser):
    return client_of(organiser)


@pytest.fixture
def short_batches(monkeypatch):
    monkeypatch.setattr("ladder.ladders.corrections.LINES_PER_BATCH", 8)


def reverse(api, ruling):
    answer = api.post(f"{URL}rulings/{ruling.json()['id']}/reverse/", {"reason": "A mistake."})
    assert answer.status_code == 200, answer.text


def correcting(api):
    return api.get(URL).json()["season"]["correcting"]


def figures():
    return totals(), ledger_ratings(), Season.objects.get().rated_matches


def test_an_organisers_bench_is_not_the_owners_to_lift(api, organiser):
    bot, _ = entrants(new_ladder(kinds=["hosted"]), ["a", "b"])
    owner, desk = client_of(bot.owner), visitor(organiser)
    assert "Give a reason" not in post(desk, "/bots/a/bench/", **WHY)
    assert owner.post("/api/v1/bots/a/unbench/").status_code == 403
    assert visitor(bot.owner).post("/bots/a/unbench/").status_code == 403
    assert "/unbench/" not in visitor(bot.owner).get("/bots/a/").text
    bots.accept(bots.add_version(bot, language="python"))
    owner.post("/api/v1/bots/a/versions/1/activate/")
    tick()
    assert unfinished() == []

    assert WHY["reason"] in bot.owner.notices.get().text
    assert [row["benched"] for row in api.get(f"{URL}standings/").json()["results"]] == [
        WHY["reason"],
        "",
    ]
    assert WHY["reason"] in api.get(f"{URL}standings.csv").text
    assert "a benched" in words(visitor().get("/ladders/main/"))

    assert "off the bench" in post(desk, "/bots/a/unbench/", reason="It does not.")
    tick()
    (ruling,) = api.get("/api/v1/bots/a/rulings/").json()["results"]
    assert unfinished() and ruling["reversal_reason"] == "It does not."


def test_a_bench_needs_a_reason(api, ladder):
    entrants(ladder, ["a"])
    assert api.post("/api/v1/bots/a/bench/", {"reason": " "}).status_code == 400
    assert api.get("/api/v1/bots/a/").json()["benched"] == ""


def test_reversals_restore_every_figure_and_leave_other_rulings_in_force(api):
    ladder = new_ladder(3, paused=True)
    results = random_results(ladder, entrants(ladder, "abcde"), 12)
    tick()
    untouched = figures()
    own = next(match for match in results if match.seats.filter(bot__name="a"))
    void = api.post(f"{URL}void/", WHY | {"match": own.pk})
    only_voided = figures()
    disqualification = api.post(f"{URL}entries/a/disqualify/", WHY)
    assert figures() != only_voided != untouched

    reverse(api, disqualification)
    assert figures() == only_voided
    assert api.get(f"{URL}entries/a/").json()["status"] == "active"
    reverse(api, void)
    assert figures() == untouched
    assert not any(match["void"] for match in api.get("/api/v1/matches/").json()["results"])


def test_a_bot_that_had_withdrawn_is_withdrawn_again_by_a_reversal(api, ladder):
    entrants(ladder, ["a"])
    api.delete(f"{URL}entries/a/")
    reverse(api, api.post(f"{URL}entries/a/disqualify/", WHY))
    assert api.get(f"{URL}entries/a/").json()["status"] == "withdrawn"


def test_a_long_ruling_answers_at_once_and_the_scheduler_finishes_it(api, short_batches):
    ladder = new_ladder(paused=True)
    field = entrants(ladder, "ab")
    first, *_ = [played(ladder, field) for _ in range(12)]
    tick()
    api.post(f"{URL}void/", WHY | {"match": first.pk})
    assert correcting(api) and "not final" in words(visitor().get("/ladders/main/"))
    assert api.get(f"/api/v1/matches/{first.pk}/").json()["void"]
    for _ in range(3):
        tick()
    assert not correcting(api)
    assert api.get(f"{URL}entries/a/").json()["games"] == 11


@pytest.mark.parametrize("seed", range(3))
def test_rulings_and_results_in_the_middle_of_a_correction_all_count_once(
    api, monkeypatch, short_batches, seed
):
    chance, ladder = random.Random(seed), new_ladder(3, paused=True)
    field = entrants(ladder, "abcde")
    results, in_force = random_results(ladder, field, 12, seed), []
    for step in range(12):
        tick()
        act = chance.choice(["void", "disqualify", "reverse", "rebuild", "play"])
        if act == "void":
            in_force.append(api.post(f"{URL}void/", WHY | {"match": chance.choice(results).pk}))
        elif act == "disqualify":
            in_force.append(api.post(f"{URL}entries/{chance.choice('ab')}/disqualify/", WHY))
        elif act == "reverse" and in_force:
            reverse(api, in_force.pop(0))
        elif act == "rebuild":
            api.post(f"{URL}rebuild/")
        results += random_results(ladder, field[2:], 1, step)
        in_force = [answer for answer in in_force if answer.status_code == 200]
    tick()
    while correcting(api):
        tick()

    in_batches = figures()
    monkeypatch.setattr("ladder.ladders.corrections.LINES_PER_BATCH", 1000)
    api.post(f"{URL}rebuild/")
    assert figures() == in_batches


@pytest.mark.parametrize(
    ("body", "kind"),
    [("x", "text/plain"), ("null", "application/json"), ('{"reason": ""}', "application/json")],
)
def test_unbench_takes_whatever_body_it_always_has(ladder, body, kind):
    (bot,) = entrants(ladder, "a")
    bots.bench(bot, "It forfeited.")
    answer = client_of(bot.owner).generic("POST", "/api/v1/bots/a/unbench/", body, kind)
    assert answer.json()["benched"] == ""


def test_a_draw_waits_for_the_ranking_that_a_ruling_leaves(api):
    ladder = new_ladder(paused=True, kinds=["hosted"])
    a, b, c = entrants(ladder, "abc")
    only_win, _ = played(ladder, [c, a]), played(ladder, [a, b])
    api.post(f"{URL}close/")
    api.post(f"{URL}void/", WHY | {"match": only_win.pk})
    cup = playing.started([a, b, c], source_ladder=ladder)
    assert cup.note == "Waiting for a ruling on main to take effect."
    tick(60)
    playing.tick(cup)
    assert cup.entries.get(seeding=1).bot == a


def test_a_draw_that_nobody_won_is_voided_as_such_while_its_game_is_missing(
    ladder, organiser, monkeypatch
):
    bots = entrants(ladder, "ab")
    played(ladder, bots)
    draw = played(ladder, bots, [1, 1])
    played(ladder, bots[::-1])
    tick()
    take_away(monkeypatch)

    def counts():
        return [(entry.games, entry.wins) for entry in map(entry_of, bots)]

    assert counts() == [(3, 1)] * 2
    ruling = rulings.void_match(organiser, ladder, draw, "Agreed beforehand.")
    assert counts() == [(2, 1)] * 2
    rulings.reverse(organiser, ruling, "It was not.")
    assert counts() == [(3, 1)] * 2
    rulings.rebuild(organiser, ladder.season)
    assert counts() == [(3, 1)] * 2
