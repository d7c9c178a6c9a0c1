"""Random queries of a random history, against a search by brute force."""

import random
from urllib.parse import urlencode

from ladder.bots import services as bots
from ladder.ladders.models import Ladder
from ladder.matches.models import Match
from ladder.matches.services import create_match
from tests.ladder.ladders import running
from tests.ladder.tournaments import playing
from tests.ladder.web.match_lists import API, api_pages, ids_of, on_the_page
from tests.support.rows import GAME, client_of, finish


def results_of(seat, seats):
    if seat["fault"]:
        return {"lost", "forfeited"}
    if seat["place"] != 1:
        return {"lost"} if seat["place"] else set()
    return {"won"} if [each["place"] for each in seats].count(1) == 1 else {"tied"}


def fits(match, query):
    """The manual's rules, applied to a match as the API shows it."""
    seats, named = match["seats"], query.get("bot", [])

    def allows(name, values):
        return name not in query or bool(set(query[name]) & set(values))

    columns = ["ladder", "season", "tournament", "game", "status", "purpose"]
    own_seats = (
        allows("version", [seat["version"]])
        and allows("result", results_of(seat, seats))
        and allows("forfeited", [bool(seat["fault"])])
        and allows("opponent", [other["bot"] for other in seats if other is not seat])
        for seat in seats
        if seat["bot"] == named[0]
    )
    return (
        all(allows(name, [match[name]]) for name in columns)
        and set(named) <= {seat["bot"] for seat in seats}
        and (not named or any(own_seats))
    )


def random_history(organiser, chance):
    main = running.new_ladder(paused=True)
    other = {"slug": "other", "game": "manila", "table_size": 3}
    client_of(organiser).post("/api/v1/ladders/", other)
    ladders, field = list(Ladder.objects.all()), running.entrants(main, "abc")
    playing.play_out(playing.started(field, slug="cup"))
    versions = [version for bot in field for version in (bot.active_version, bots.add_version(bot))]
    for _ in range(60):
        seated = chance.choices(versions, k=chance.randint(2, 5))
        season = chance.randint(1, 3)
        match = create_match(chance.choice(ladders), seated, "ladder", season=season)
        row = Match.objects.filter(pk=match.pk)
        if chance.random() < 0.2:
            row.update(purpose="challenge", contest=None, season=None)
        if chance.random() < 0.3:
            row.update(status=chance.choice(["queued", "failed", "cancelled"]))
        else:
            faults = {seat: "crashed" for seat in range(len(seated)) if chance.random() < 0.15}
            finish(match, chance.choices([1, 2, 3], k=len(seated)), faults=faults)


def random_query(chance):
    def some(odds, **offers):
        return {
            name: chance.sample(values, chance.randint(1, 2))
            for name, values in offers.items()
            if chance.random() < odds
        }

    query = some(0.6, bot=list("abc")) | some(0.35, ladder=["main", "other", "ghost"])
    query |= some(0.08, tournament=["cup", "ghost"])
    query |= some(0.2, game=[GAME, "manila"], status=Match.Status.values)
    query |= some(0.15, purpose=Match.Purpose.values)
    if "ladder" in query:
        query |= some(0.5, season=[1, 2, 3])
    if "bot" in query:
        query |= some(0.3, opponent=[*"abc", "ghost"], version=[1, 2, 9])
        query |= some(0.4, result=["won", "lost", "tied", "forfeited"])
        query |= some(0.15, forfeited=[True, False])
    return query


def test_both_doors_agree_with_brute_force(organiser, monkeypatch):
    chance = random.Random(12)
    random_history(organiser, chance)
    everything = next(api_pages(f"{API}?page_size=500"))["results"]
    monkeypatch.setattr("ladder.matches.search.LOOK_BACK", 60)
    monkeypatch.setattr("ladder.web.views.match_list.MATCHES_A_PAGE", 10)
    fruitful = 0
    for query in (random_query(chance) for _ in range(40)):
        expected = [match["id"] for match in everything if fits(match, query)]
        text = urlencode(query, doseq=True)
        pages = list(api_pages(f"{API}?{text}&page_size=9"))
        assert ids_of(pages) == on_the_page(text) == expected, text
        newer = list(api_pages(pages[-1]["previous"], "previous"))
        assert ids_of([*reversed(newer), pages[-1]]) == expected, text
        if newer:
            turned = ids_of([*reversed(newer), next(api_pages(newer[0]["next"]))])
            assert turned == expected[: len(turned)], text
        fruitful += bool(expected)
    assert fruitful > 25
