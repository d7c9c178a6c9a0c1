import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ladder.access import SITE
from ladder.accounts.services import issue_token, notify
from ladder.bots import services as bots
from ladder.ladders import services as ladders
from ladder.matches.challenges import challenge
from ladder.matches.models import Match
from tests.ladder.ladders import running
from tests.ladder.tournaments import playing
from tests.ladder.web.pages import match_numbers, visitor, words
from tests.support.rows import GAME, hosted_bot, house_bot


def grow(world, owner, tag, count):
    """More of everything that a page lists."""
    field = running.entrants(world.ladder, [f"{tag}{n}" for n in range(count)])
    for number, bot in enumerate(field):
        running.played(world.ladder, [world.own, bot], faults={0: "crashed"})
        bots.accept(bots.add_version(world.own))
        hosted_bot(owner, f"own-{tag}{number}")
        issue_token(owner)
        notify(owner, "News.")
        ladders.enter(SITE, ladders.create_ladder(SITE, bot.name, GAME, 2, paused=True), world.own)
    running.tick()
    playing.schedule(field, slug=f"{tag}-coming")
    for format in ["swiss", "knockout"]:
        playing.play_open(playing.started(field, slug=f"{tag}-{format}", format=format))


def queries_by_page(client, tag):
    pages = [
        *("/", "/bots/", "/bots/own/", "/ladders/", "/ladders/main/", "/tournaments/"),
        *("/matches/", "/matches/?bot=own&status=finished", "/matches/?ladder=main"),
        *("/account/", "/account/notices/", f"/games/{GAME}/", f"/games/{GAME}/challenge/"),
        *("/tournaments/{}-coming/", "/tournaments/{}-swiss/", "/tournaments/{}-knockout/"),
    ]
    found = {}
    for page in pages:
        with CaptureQueriesContext(connection) as queries:
            assert client.get(page.format(tag)).status_code == 200
        found[page] = [query["sql"] for query in queries]
    return found


def test_pages_make_as_many_queries_for_long_lists_as_for_short(world, ada, settings):
    # Or the workers, which call only once, could be gone by the second count.
    settings.LEASE_SECONDS = 3600
    client = visitor(ada)
    grow(world, ada, "a", 4)
    short = queries_by_page(client, "a")
    grow(world, ada, "b", 10)
    long = queries_by_page(client, "b")
    assert {page: len(long[page]) for page in long} == {page: len(short[page]) for page in short}
    for sql in (sql for queries in long.values() for sql in queries):
        if re.search(r'FROM "(matches_match|matches_seat|ladders_ledgerline)"', sql):
            assert "COUNT(" not in sql and "OFFSET" not in sql, sql


def follow(client, query):
    """Every match that a filter finds, by the links to older pages."""
    found = []
    while query:
        response = client.get(f"/matches/{query}")
        found += match_numbers(response)
        older = re.search(r'rel="next" href="([^"]+)"', response.text)
        query = older and older[1].replace("&amp;", "&")
    return found


def test_paging_finds_each_match_of_a_filter_once_however_rare(world, ada, client, monkeypatch):
    for _ in range(5):
        challenge(ada, GAME, [house_bot("random")] * 4 + [world.own])
    monkeypatch.setattr("ladder.matches.search.LOOK_BACK", 3)
    monkeypatch.setattr("ladder.web.views.match_list.MATCHES_A_PAGE", 2)
    filters = {
        "?": {},
        "?bot=OWN": {"seats__bot": world.own},
        f"?bot={GAME}-random&status=queued": {"seats__bot": house_bot("random")},
        "?bot=own&forfeited=on": {"seats__fault": "crashed"},
        "?bot=rival&tournament=cup": {"contest__slug": "cup"},
        "?ladder=main&status=finished": {"contest__slug": "main"},
        "?purpose=challenge": {"purpose": "challenge"},
        "?purpose=ladder": {"purpose": "ladder"},
        "?game=manila": {"game": "manila"},
    }
    for query, lookup in filters.items():
        expected = Match.objects.filter(**lookup).order_by("-pk").distinct()
        assert follow(client, query) == [match.pk for match in expected], query


@pytest.mark.django_db
@pytest.mark.parametrize(
    "query, problem",
    [
        ("bot=ghost", "There is no bot called ghost."),
        ("ladder=a&tournament=b", "Clear one of these filters."),
        ("forfeited=on", "Name the bot"),
        ("before=x", "Enter a whole number."),
    ],
)
def test_a_filter_that_cannot_work_says_so(client, query, problem):
    assert problem in words(client.get(f"/matches/?{query}"))


def test_standings_are_paged_and_the_matrix_is_capped(world, client, monkeypatch):
    monkeypatch.setattr("ladder.web.views.ladders.IN_THE_MATRIX", 3)
    field = running.entrants(world.ladder, [f"b{n}" for n in range(50)])
    for bot in field[:3]:
        running.played(world.ladder, [bot, world.own])
    running.tick()
    first, total = client.get("/ladders/main/"), world.ladder.season.entries.count()
    assert f"1 to 50 of {total}" in words(first) and first.text.count('class="itself"') == 3
    assert f"51 to {total} of {total}" in words(client.get("/ladders/main/?page=2"))
