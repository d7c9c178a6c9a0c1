"""The terms that are shown are those that hold."""

import pytest

from engines.messages import Clock
from ladder.access import SITE
from ladder.ladders import services as ladders
from tests.ladder.ladders import running
from tests.ladder.tournaments.playing import entrants, later, open_matches, schedule, started, tick
from tests.ladder.web.pages import post, visitor, words
from tests.support.rows import GAME, client_of, remote_bot
from workers.clock import SeatClock


@pytest.mark.parametrize(
    ("given", "bank", "total"),
    [
        ({"bank_ms": 900_000}, 900, 1470),
        ({"bank_ms": 900_000, "total_ms": 700_000}, 700, 700),
        ({"bank_ms": 60_000}, 60, 600),
    ],
)
def test_the_clock_that_is_shown_is_the_one_that_runs(db, given, bank, total):
    match = open_matches(started(entrants(2), clock=given))[0]
    shown = client_of(None).get("/api/v1/tournaments/cup/").json()["clock"]
    assert SeatClock(Clock(**match.clock), False).left_ms == shown["bank_ms"] == bank * 1000
    page = words(visitor().get("/tournaments/cup/"))
    assert f"{bank} s, and 0.1 s a move, up to {total} s in all" in page


def test_a_tournament_admits_only_its_kinds_at_every_door(ada, organiser):
    api, _ = client_of(organiser), remote_bot(ada, "far")
    fields = {"slug": "cup", "game": GAME, "format": "swiss", "table_size": 2, "kinds": ["hosted"]}
    fields["starts_at"] = later(hours=1)
    assert api.post("/api/v1/tournaments/", fields | {"bots": ["far"]}).status_code == 400
    assert api.post("/api/v1/tournaments/", fields).status_code == 201
    refusal = api.post("/api/v1/tournaments/cup/entries/", {"bot": "far"})
    assert "does not admit remote bots" in refusal.json()["detail"]
    assert "does not admit remote bots" in post(visitor(ada), "/tournaments/cup/enter/", bot="far")
    assert "<option>far" not in visitor(ada).get("/tournaments/cup/").text

    api.patch("/api/v1/tournaments/cup/", {"kinds": ["remote"]})
    assert api.post("/api/v1/tournaments/cup/entries/", {"bot": "far"}).status_code == 201
    assert api.patch("/api/v1/tournaments/cup/", {"kinds": ["hosted"]}).status_code == 400


def test_a_qualifying_place_passes_over_a_bot_that_is_not_admitted(ada):
    ladder = running.new_ladder(kinds=["hosted", "remote"])
    ladders.enter(SITE, ladder, remote_bot(ada, "far"))
    running.entrants(ladder, ["a", "b"])
    cup = schedule(source_ladder=ladder, qualify_top=2, kinds=["hosted"])
    tick(cup)
    assert {entry.bot.name for entry in cup.entries.all()} == {"a", "b"}
