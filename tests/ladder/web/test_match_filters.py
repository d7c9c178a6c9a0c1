"""The filters of the match list, on the page and in the API."""

import re

import pytest
from django.db import connection
from django.db.models import Q
from django.test.utils import CaptureQueriesContext

from ladder.access import VISIBLE
from ladder.bots import services as bots
from ladder.bots.models import Bot
from ladder.ladders.models import Ladder
from ladder.matches.models import Match
from ladder.matches.services import create_match
from tests.ladder.ladders import running
from tests.ladder.tournaments import playing
from tests.ladder.web.match_lists import API, PAGE, api_pages, ids_of, on_the_page
from tests.ladder.web.pages import match_numbers, visitor, words
from tests.support.rows import GAME, client_of, finish, hosted_bot

HOSTILE = '"><script>alert(1)</script>'


@pytest.fixture
def ladder(organiser):
    ladder = running.new_ladder(title="Première Division", paused=True)
    running.entrants(ladder, "abc")
    return ladder


def play(ladder, names, places=None, season=1, version=1, **details):
    versions = [Bot.objects.get(name=name).versions.get(number=1) for name in names]
    versions[0] = versions[0].bot.versions.get(number=version)
    match = create_match(ladder, versions, "ladder", season=season)
    finish(match, places or range(1, len(names) + 1), **details)
    return match.pk


def found(query):
    """Oldest first, and the same at both doors."""
    ids = ids_of(api_pages(f"{API}?{query}"))
    assert on_the_page(query) == ids, query
    return ids[::-1]


def test_several_bots_are_all_seated(ladder):
    ab, _, _, ba = (play(ladder, pair) for pair in ("ab", "ac", "bc", "ba"))
    assert found("bot=a&bot=b") == found("bot=B&bot=a&bot=b") == [ab, ba]


def test_an_opponent_is_in_another_seat(ladder):
    ab, ca, _, aa = (play(ladder, pair) for pair in ("ab", "ca", "bc", "aa"))
    assert found("bot=a&opponent=b") == [ab]
    assert found("bot=a&opponent=b&opponent=C") == [ab, ca]
    assert found("bot=a&opponent=a") == [aa]


def test_a_version_is_the_first_bots(ladder):
    bots.add_version(Bot.objects.get(name="a"))
    first, second = play(ladder, "ab"), play(ladder, "ab", version=2)
    assert found("bot=a&version=9") == []
    assert found("bot=a&version=1") == [first]
    assert found("bot=a&version=V2") == found("bot=a&bot=b&version=2&version=9") == [second]
    assert found("bot=b&bot=a&version=1") == [first, second]


def test_results_in_the_spellings_that_people_try(ladder):
    won, lost, tied = (play(ladder, "ab", places) for places in ([1, 2], [2, 1], [1, 1]))
    crashed = play(ladder, "ab", [2, 1], faults={0: "crashed"})
    both = play(ladder, "ab", [1, 1], faults={0: "crashed", 1: "crashed"})
    assert found("bot=a&result=won") == found("bot=a&result=Win") == [won]
    assert found("bot=a&result=lost") == found("bot=a&result=loss") == [lost, crashed, both]
    assert found("bot=a&result=tied") == found("bot=a&result=DRAW") == [tied]
    assert found("bot=a&result=forfeit") == found("bot=a&forfeited=on") == [crashed, both]
    assert found("bot=a&result=lost&forfeited=false") == [lost]


def test_a_season_is_the_ladders(ladder):
    first, second = play(ladder, "ab"), play(ladder, "ab", season=2)
    assert found("ladder=main&season=1") == [first]
    assert found("ladder=main&season=2&bot=b") == [second]


def test_names_and_choices_in_any_case(ladder):
    match = play(ladder, "ab")
    assert found(f"ladder=MAIN&game={GAME.title()}&status=Finished&purpose=LADDER") == [match]


def test_the_page_takes_a_title(ladder, client):
    match = play(ladder, "ab")
    cup = playing.started(list(Bot.objects.filter(name__in=["a", "b"])), title="Spring Cup")
    assert on_the_page("ladder=PREMIÈRE+division") == [match]
    assert on_the_page("tournament=spring+cup") == on_the_page(f"tournament={cup.slug}") != []


def test_a_title_that_two_share_asks_for_a_slug(ladder, organiser, client):
    other = {"slug": "other", "game": GAME, "table_size": 2, "title": ladder.title}
    client_of(organiser).post("/api/v1/ladders/", other)
    assert "Give one of: main, other." in words(client.get(PAGE, {"ladder": ladder.title}))


@pytest.mark.parametrize(
    ("query", "field", "problem"),
    [
        ("opponent=b", "opponent", "Name the bot"),
        ("version=1&bot=", "version", "Name the bot"),
        ("result=won", "result", "Name the bot"),
        ("forfeited=true", "forfeited", "Name the bot"),
        ("season=1", "season", "Name the ladder"),
        ("bot=a&result=second", "result", "second is not one of: won, lost, tied, forfeited."),
        ("bot=a&version=latest", "version", "Enter a whole number."),
        (f"ladder=main&season={10**30}", "season", "less than or equal to"),
        ("game=chess", "game", "There is no game 'chess'."),
        ("&".join(f"bot=b{n}" for n in range(11)), "bot", "at most 10"),
    ],
)
def test_a_query_that_cannot_be_read_is_refused(db, client, query, field, problem):
    refusal = client.get(f"{API}?{query}")
    assert refusal.status_code == 400 and problem in refusal.json()[field][0]
    assert problem in words(client.get(f"{PAGE}?{query}"))


def test_what_is_unknown_is_reported_and_not_refused(ladder, client):
    match = play(ladder, "ab")
    for query, matches, warning in [
        ("bot=a&bot=ghost", [], "There is no bot called ghost."),
        ("bot=a&opponent=ghost", [], "There is no bot called ghost."),
        ("bot=a&version=9", [], "a has no version 9."),
        ("ladder=ghost", [], "There is no ladder called ghost."),
        ("ladder=ghost&ladder=main", [match], "There is no ladder called ghost."),
        ("tournament=main", [], "There is no tournament called main."),
        ("winner=b", [match], "There is no filter called winner, so it is ignored."),
        (
            "ladder=main&purpose=challenge",
            [],
            "A match is of one kind. Clear one of these filters.",
        ),
    ]:
        assert found(query) == matches
        assert client.get(f"{API}?{query}").json()["warnings"] == [warning]
        assert warning in words(client.get(f"{PAGE}?{query}"))
    assert list(client.get(f"{API}?bot=a&page_size=1").json()) == ["next", "previous", "results"]


def offered(response, name):
    options = re.search(f'<datalist id="{name}">(.*?)</datalist>', response.text)[1]
    return re.findall('value="(.*?)"', options)


def test_the_page_offers_names(ladder, client):
    playing.schedule([], slug="cup")
    page = client.get(PAGE)
    assert {"a", "b", f"{GAME}-greedy"} < set(offered(page, "bots"))
    assert (offered(page, "ladders"), offered(page, "tournaments")) == (["main"], ["cup"])


def test_of_too_many_names_your_own_are_offered(ada, bob, monkeypatch):
    for owner, name in [(ada, "mine"), (bob, "older"), (bob, "newer")]:
        hosted_bot(owner, name)
    monkeypatch.setattr("ladder.web.views.match_list.NAMES_OFFERED", 2)
    assert offered(visitor(ada).get(PAGE), "bots") == ["mine", "newer"]


def test_names_and_titles_stay_text(ladder, client):
    Ladder.objects.update(title=HOSTILE)
    for query in [{}, {HOSTILE: 1}, {"bot": ["a", HOSTILE]}, {"status": HOSTILE}]:
        page = client.get(PAGE, query).text
        assert "<script>alert" not in page and "&lt;script&gt;alert" in page


def test_hidden_matches_leave_no_gaps_in_a_page(ladder, client, monkeypatch):
    shown = [play(ladder, "ab") for _ in range(2)]
    for _ in range(30):
        play(ladder, "ab", season=2)
    monkeypatch.setitem(VISIBLE, "matches.Match", lambda user: Q(season=1))
    for address in [PAGE, f"{PAGE}?bot=a&result=won", "/bots/a/", "/ladders/main/"]:
        assert match_numbers(client.get(address)) == shown[::-1], address
    assert found("bot=a&result=won") == shown


def test_a_rare_filter_looks_only_so_far_at_a_time(ladder, client, monkeypatch):
    tied = play(ladder, "ab", [1, 1])
    for _ in range(25):
        play(ladder, "ab")
    monkeypatch.setattr("ladder.matches.search.LOOK_BACK", 20)
    with CaptureQueriesContext(connection) as queries:
        first = client.get(f"{API}?bot=a&result=tied&page_size=5").json()
    (read,) = [each["sql"] for each in queries if "matches_seat" in each["sql"]]
    assert first["results"] == [] and read.endswith("LIMIT 20")
    assert ids_of(api_pages(first["next"])) == [tied]
    # Programs written for the first release count on a full page from its filters.
    Match.objects.filter(pk=tied).update(status="failed")
    assert ids_of([client.get(f"{API}?bot=a&status=failed&page_size=5").json()]) == [tied]
