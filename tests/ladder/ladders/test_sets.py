"""A ladder with shared deals: its sets, and that no deal gets out before its set has ended."""

import json
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from ladder.access import SITE
from ladder.ladders import fitting, rulings, services
from ladder.ladders.models import PLACEMENT_MATCHES, Entry, Ladder
from ladder.matches import attempts
from ladder.matches import services as matches
from ladder.matches.models import Match
from tests.ladder.ladders.running import (
    URL,
    entrants,
    entry_of,
    new_ladder,
    seated,
    tick,
    unfinished,
)
from tests.ladder.matches.test_data_folders import Playing, held, put
from tests.ladder.web.pages import words
from tests.ladder.web.tabs import Tab
from tests.support.rows import begin, client_of, finish, remote_bot
from workers.hosting.data_folder import unpack

pytestmark = pytest.mark.django_db


def pause():
    Ladder.objects.update(paused=True)


def withheld():
    return list(Match.objects.order_by("pk").values_list("withheld", flat=True))


@pytest.fixture
def one_set():
    """Of three matches, the first of which has been played and rated."""
    ladder = new_ladder(3, shared_deals=True, kinds=["hosted"])
    entrants(ladder, "abc")
    tick()
    pause()
    games = unfinished()
    finish(games[0], [1, 2, 3])
    tick()
    return ladder, games


def test_a_table_plays_one_deal_from_every_seating(one_set):
    _, games = one_set
    assert len({match.seed for match in games}) == 1
    by_seat = zip(*map(seated, games), strict=True)
    assert [sorted(names) for names in by_seat] == [list("abc")] * 3
    shown = client_of(None).get(f"/api/v1/matches/{games[1].pk}/").json()
    assert shown["series"] == [match.pk for match in games]
    assert {entry.placements_left for entry in Entry.objects.all()} == {PLACEMENT_MATCHES - 3}


def test_a_deal_is_withheld_from_all_until_its_last_match_has_ended(one_set, organiser):
    _, (first, second, third) = one_set

    def answers():
        routes = (f"/api/v1/matches/{first.pk}/{part}/" for part in ("replay", "logs"))
        return [client_of(organiser).get(route).status_code for route in routes]

    finish(second, [1, 2, 3])
    attempts.abort(begin(third), "Its worker was lost.")
    tick()
    assert answers() == [403, 403]
    assert {entry.games for entry in Entry.objects.all()} == {2}
    finish(third, [1, 2, 3])
    tick()
    assert answers() == [200, 200]


def test_the_page_of_a_withheld_match_reloads_when_its_status_changes(one_set, client):
    _, (_, second, _) = one_set
    address = second.get_absolute_url()

    def reloads(page):
        sent = json.loads(re.search("hx-vals='(.*?)'", page.text)[1])
        return "HX-Refresh" in client.get(address, sent, headers={"HX-Request": "true"})

    queued = client.get(address)
    assert not reloads(queued)
    begin(second)
    running = client.get(address)
    assert (reloads(queued), reloads(running)) == (True, False)
    matches.cancel(SITE, second)
    assert reloads(running)


def test_a_set_is_published_while_another_goes_on():
    entrants(new_ladder(shared_deals=True, kinds=["hosted"]), "ab")
    tick()
    pause()
    games = unfinished()
    assert games[0].seed == games[1].seed != games[2].seed
    for match in games[:3]:
        finish(match, [1, 2])
    tick()
    assert withheld() == [False, False, True, True]


def test_a_failed_or_cancelled_match_leaves_the_rest_of_its_set_to_count(one_set):
    _, (_, second, third) = one_set
    matches.cancel(SITE, second)
    tick()
    assert withheld() == [True] * 3
    for _ in range(10):
        if unfinished():
            attempts.abort(begin(third), "Its worker was lost.")
    tick()
    assert Match.objects.get(pk=third.pk).status == "failed"
    assert withheld() == [False] * 3
    assert Ladder.objects.get().season.rated_matches == 1


def test_withdrawing_voiding_and_switching_off_give_no_deal_away(one_set, organiser):
    ladder, (first, *rest) = one_set
    again = rulings.play_again(organiser, ladder, first, "Its worker is in doubt.")
    assert (again.seed != first.seed, again.series) == (True, None)
    services.withdraw(SITE, Entry.objects.first())
    services.change_ladder(SITE, ladder, shared_deals=False)
    tick()
    assert withheld() == [True, True, True, False]
    for match in rest:
        finish(match, [1, 2, 3])
    tick()
    assert withheld() == [False] * 4
    assert Ladder.objects.get().season.rated_matches == 2


@pytest.mark.parametrize("ending", ["closing", "disqualifying"])
def test_a_set_that_is_called_off_is_published(one_set, organiser, ending):
    ladder, _ = one_set
    if ending == "closing":
        services.close_season(SITE, ladder)
    else:
        rulings.disqualify(organiser, Entry.objects.first(), "A copy.")
    assert (unfinished(), withheld()) == ([], [False] * 3)


def test_a_remote_bots_table_is_dealt_afresh_for_each_match(ada):
    ladder = new_ladder(shared_deals=True, kinds=["hosted", "remote"])
    entrants(ladder, "a")
    services.enter(SITE, ladder, remote_bot(ada, "far", capacity=5))
    tick()
    assert len({match.seed for match in unfinished()}) == 3
    assert withheld() == [False] * 3


def test_house_bots_join_a_set_but_play_none_alone():
    ladder = new_ladder(shared_deals=True, idle_matches_per_hour=12, max_waiting=2)
    tick()
    entrants(ladder, "a")
    tick()
    assert withheld() == [False, True, True]


def test_every_match_of_a_set_counts_towards_the_pace():
    ladder = new_ladder(shared_deals=True, matches_per_hour=60, max_waiting=50, matches_per_bot=50)
    entrants(ladder, "ab")
    Entry.objects.update(placements_left=0)
    start = timezone.now()
    for seconds in range(0, 360, 30):
        services.tick(start + timedelta(seconds=seconds))
    assert Match.objects.count() == 6


def test_the_fit_is_told_which_matches_shared_a_deal(one_set, monkeypatch):
    ladder, (first, _, third) = one_set
    finish(third, [1, 2, 3])
    alone = matches.create_match(ladder, [e.version for e in Entry.objects.all()], "ladder")
    finish(alone, [1, 2, 3])
    told, real_fit = [], fitting.fit_results
    monkeypatch.setattr(fitting, "fit_results", lambda rows: told.extend(rows) or real_fit(told))
    tick(600)
    assert [result.deal for result in told] == [first.pk, first.pk, alone.pk]


def test_a_set_reads_one_copy_of_a_data_folder_and_keeps_nothing():
    terms = {"data_folders": True, "options": {"round_cap": 1}, "kinds": ["hosted"]}
    mine, _ = entrants(new_ladder(shared_deals=True, matches_per_bot=2, **terms), ["mine", "other"])

    def play_next():
        match = unfinished()[0]
        playing = Playing(match, match.seats.get(bot=mine).number)
        lent = unpack(playing.lent().content)
        playing.end({"at": b"cards"})
        tick()
        return lent["at"]

    put(mine, {"at": b"before"})
    tick()
    put(mine, {"at": b"after"})
    assert [play_next() for _ in range(4)] == [b"before", b"before", b"after", b"after"]
    assert held(mine) == {"at": b"after"}
    assert entry_of(mine).games == 4


def test_it_is_off_until_an_organiser_switches_it_on(ladder, organiser):
    api = client_of(organiser)
    assert api.get(URL).json()["shared_deals"] is False
    assert "every seating" in words(Tab(organiser, "/ladders/main/edit/").send(shared_deals="on"))
    assert api.get(URL).json()["shared_deals"] is True
    assert api.patch(URL, {"shared_deals": False}).json()["shared_deals"] is False
    Tab(organiser, f"/admin/ladders/ladder/{ladder.pk}/change/").send(shared_deals="on")
    assert Ladder.objects.get().shared_deals
