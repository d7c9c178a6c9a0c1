"""What the public pages say, and that users' text stays text on them."""

import re
from itertools import combinations

import pytest
from django.template.loader import render_to_string

from engines import game_ids
from ladder.accounts.models import Notice
from ladder.bots.models import Bot, BotVersion
from ladder.ladders.models import Ladder
from ladder.matches.models import Match, SeatLog
from ladder.rulings.models import Ruling
from ladder.tournaments.models import Table, Tournament
from ladder.web import bracket, charts, markdown
from tests.ladder.tournaments import playing
from tests.ladder.web.pages import visitor, words

HOSTILE = "\"'></textarea></title><script>alert(1)</script>{{ 7|add:7 }}"

pytestmark = pytest.mark.django_db


def test_hostile_text_stays_text(world, ada, organiser):
    Bot.objects.update(description=HOSTILE, benched=HOSTILE)
    BotVersion.objects.update(log=HOSTILE)
    SeatLog.objects.update(text=HOSTILE, fault_detail=HOSTILE)
    Notice.objects.update(text=HOSTILE)
    Match.objects.update(reason=HOSTILE)
    Ladder.objects.update(title=HOSTILE, description=HOSTILE)
    Tournament.objects.update(title=HOSTILE, description=HOSTILE, note=HOSTILE)
    Ruling.objects.create(
        kind="disqualification",
        contest=world.ladder.contest,
        season=1,
        bot=world.rival,
        reason=HOSTILE,
        organiser=organiser,
        reversal_reason=HOSTILE,
        reversed_by=organiser,
        reversed_at=world.rated.finished_at,
    )
    match = f"/matches/{world.rated.pk}/"
    pages = [
        *("/", "/bots/own/", "/bots/", "/matches/", match, f"{match}logs/", "/ladders/"),
        *("/ladders/main/", "/ladders/main/edit/", "/tournaments/", "/tournaments/cup/"),
        *("/tournaments/coming/edit/", "/games/manhattan-project/"),
        "/games/manila/challenge/",
    ]
    desk, query = visitor(organiser), dict.fromkeys(["bot", "name", "round", "page"], HOSTILE)
    responses = [*(desk.get(page, query) for page in pages), visitor(ada).get("/account/notices/")]
    for response in responses:
        assert "<script>alert" not in response.text, response.request
        assert "&lt;script&gt;alert(1)&lt;/script&gt;{{ 7" in response.text, response.request


def test_a_new_site_says_what_to_do_next(client):
    assert "An organiser can create one." in words(client.get("/"))
    for address in ["/ladders/", "/tournaments/", "/matches/", "/bots/"]:
        assert "empty-note" in client.get(address).text


def test_pages_forbid_other_hosts_and_inline_scripts(client):
    policy = client.get("/")["Content-Security-Policy"]
    assert "default-src 'self';" in policy and "script-src" not in policy


def test_error_pages_are_the_sites_own(client, django_assert_num_queries):
    for address in ["/nowhere/", "/games/chess/", "/bots/ghost/", f"/matches/{10**30}/"]:
        response = client.get(address)
        assert response.status_code == 404 and "Off the board" in response.text
    with django_assert_num_queries(0):
        assert "site.css" in render_to_string("500.html")


def test_a_ladder_shows_ranks_intervals_and_records(world, client):
    page = client.get("/ladders/main/")
    assert page.text.count('class="spread"') == 2
    assert 'title="own against rival: 1 ahead, 0 level, 1 behind"' in page.text
    assert "An organiser has paused the ladder." in words(page)
    assert client.get(re.search(r'href="([^"]+\.csv[^"]*)"', page.text)[1]).status_code == 200
    assert re.search(r"Recent forfeits.* own crashed", words(client.get("/bots/own/")))


def test_a_round_robin_has_a_crosstable(client):
    playing.play_out(playing.started(playing.entrants(3)))
    page = words(client.get("/tournaments/cup/"))
    assert "Winner b1" in page
    assert "Crosstable 1 2 3 1 b1 1 1 2 b2 0 1 3 b3 0 0" in page


@pytest.mark.parametrize("format, size", [("double-elimination", 2), ("knockout", 3)])
def test_a_brackets_tables_fit_and_never_overlap(client, format, size):
    playing.play_out(playing.started(playing.entrants(7), format=format, table_size=size))
    tables = list(Table.objects.prefetch_related("seats"))
    drawn = bracket.lay_out(tables, {})
    for one, other in combinations(drawn.boxes, 2):
        assert one.x != other.x or one.y + one.height < other.y
    assert all(box.y + box.height <= drawn.height for box in drawn.boxes)
    # Whoever goes through from a table is led to their next.
    assert len(drawn.paths) == sum(table.advance for table in tables[:-1])
    page = client.get("/tournaments/cup/").text
    assert page.count('class="bracket-table bracket-') == len(tables)


@pytest.mark.parametrize(
    "values, ticks",
    [
        ([1500], [1500, 1501]),
        ([1432.5, 1688], [1400, 1500, 1600, 1700]),
        ([-30, 0, 12], [-30, -20, -10, 0, 10, 20]),
    ],
)
def test_an_axis_covers_its_values_in_round_steps(values, ticks):
    assert list(charts.Axis.covering(values).values) == ticks


def test_a_games_page_has_its_rules_and_schemas_or_only_its_schemas(client, monkeypatch):
    for game in game_ids():
        assert "$defs" in client.get(f"/games/{game}/").text
    assert 'id="how-to-play"' in client.get("/games/manhattan-project/").text
    monkeypatch.setattr("ladder.web.views.games.rules_of", lambda game: None)
    page = client.get("/games/manila/").text
    assert "no page of rules" in page and "$defs" in page


def test_rules_link_to_no_file_and_carry_no_markup():
    html = markdown.render(
        "# T\n<b>x</b> [a](../a.toml) [b](#c) ![d](https://example.org/d.png)"
    ).html
    assert html == '<p>&lt;b&gt;x&lt;/b&gt; <a>a</a> <a href="#c">b</a> d</p>\n'
