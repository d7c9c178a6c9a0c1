"""A form from a page that no longer tells the truth is refused, with what has changed."""

import pytest

from ladder.bots import services as bots
from ladder.bots.models import Bot
from ladder.ladders.models import Ladder
from ladder.matches.challenges import challenge
from ladder.tournaments.models import Tournament
from tests.ladder.ladders import running
from tests.ladder.ladders.running import URL
from tests.ladder.tournaments.playing import entrants, later, schedule, tick
from tests.ladder.web.pages import words
from tests.ladder.web.tabs import Tab
from tests.support.rows import GAME, client_of, hosted_bot, house_bot, remote_bot

CUP = "/api/v1/tournaments/cup/"


@pytest.fixture
def api(organiser):
    return client_of(organiser)


@pytest.mark.parametrize("step", ["close", "freeze"])
def test_a_tab_that_shows_season_1_does_nothing_to_season_2(api, organiser, step):
    running.new_ladder()
    tab = Tab(organiser, "/ladders/main/")
    api.post(f"{URL}close/")
    api.post(f"{URL}open/")
    answer = words(tab.send(f"/ladders/main/{step}/"))
    assert api.get(URL).json()["season"]["status"] == "open"
    assert "was “season 1, open” and is now “season 2, open”" in answer


def test_an_old_ladder_form_does_not_unpause_it_and_loses_nothing_typed(api, organiser):
    running.new_ladder()
    tab = Tab(organiser, "/ladders/main/edit/")
    api.patch(URL, {"paused": True})
    tab.shown = tab.send(title="Mine")
    assert Ladder.objects.values_list("paused", "title").get() == (True, "")
    assert "paused was “no” and is now “yes”" in words(tab.shown)
    assert "is saved" in words(tab.send())
    assert Ladder.objects.values_list("paused", "title").get() == (True, "Mine")


def test_a_mistake_on_the_way_does_not_make_an_old_form_current(api, organiser):
    running.new_ladder()
    tab = Tab(organiser, "/ladders/main/edit/")
    api.patch(URL, {"paused": True})
    tab.shown = tab.send(max_waiting="0")
    assert "Nothing was done" in words(tab.send(max_waiting="5"))


def test_the_admins_old_ladder_form_is_refused_too(api, organiser):
    ladder = running.new_ladder()
    tab = Tab(organiser, f"/admin/ladders/ladder/{ladder.pk}/change/")
    api.patch(URL, {"paused": True})
    assert "paused was “no”" in words(tab.send(title="Mine"))
    assert Ladder.objects.get().paused


@pytest.mark.parametrize(
    "page", ["/tournaments/cup/edit/", "/admin/tournaments/tournament/{}/change/"]
)
def test_an_edit_saved_just_after_the_start_is_refused(organiser, page):
    cup = schedule(entrants(2))
    tab = Tab(organiser, page.format(cup.pk))
    tick(cup)
    answer = words(tab.send(deals_per_table="3"))
    assert "stage was “not drawn” and is now “under way”" in answer and "is saved" not in answer


def test_changing_only_the_zone_does_not_move_the_start_into_the_past(organiser):
    cup = schedule()
    answer = words(Tab(organiser, "/tournaments/cup/edit/").send(time_zone="Asia/Tokyo"))
    assert Tournament.objects.get().starts_at == cup.starts_at
    assert "With the zone changed from UTC to Asia/Tokyo" in answer


def test_an_edit_leaves_the_times_that_it_did_not_touch_to_the_second(organiser):
    cup = schedule(starts_at=later(hours=1).replace(second=42), time_zone="Europe/Paris")
    Tab(organiser, "/tournaments/cup/edit/").send(title="The cup")
    assert Tournament.objects.values_list("title", "starts_at").get() == ("The cup", cup.starts_at)


def test_a_form_does_not_move_a_start_into_the_past_where_that_would_cancel_it(organiser):
    schedule(entrants(1))
    answer = Tab(organiser, "/tournaments/cup/edit/").send(starts_at="2020-01-01T09:00")
    assert "That time has passed" in words(answer)


def test_an_old_tab_does_not_lift_a_bench_that_was_ruled_since(api, ada, organiser):
    bots.bench(hosted_bot(ada, "own"), "It forfeited.")
    tab = Tab(organiser, "/bots/own/")
    api.post("/api/v1/bots/own/bench/", {"reason": "It cheats."})
    assert "Nothing was done" in words(tab.send("/bots/own/unbench/"))
    assert Bot.objects.get().benched == "It cheats."


def test_a_withdrawal_that_has_become_final_is_not_made_unasked(api):
    bot, _ = field = entrants(2)
    cup = schedule(field)
    tab = Tab(bot.owner, "/tournaments/cup/")
    tick(cup)
    assert "Nothing was done" in words(tab.send("/tournaments/cup/withdraw/"))
    assert api.get(f"{CUP}entries/b1/").json()["status"] == "active"


def test_a_description_that_another_has_changed_is_not_overwritten_nor_is_the_new_one_lost(
    api, ada
):
    hosted_bot(ada, "own")
    tab = Tab(ada, "/bots/own/")
    api.patch("/api/v1/bots/own/", {"description": "Theirs."})
    answer = words(tab.send("/bots/own/describe/", description="Mine."))
    assert Bot.objects.get().description == "Theirs."
    assert "description is different" in answer and "Mine." in answer


def test_replacing_a_key_in_mid_match_is_warned_of_at_every_door(ada):
    far = remote_bot(ada, "far", capacity=1)
    before = Tab(ada, "/bots/far/")
    challenge(ada, GAME, [far, house_bot("random")])
    assert "in a match was “no” and is now “yes”" in words(before.send("/bots/far/key/"))
    assert Bot.objects.get(name="far").key_hash == far.key_hash

    during = Tab(ada, "/bots/far/")
    assert 'data-confirm="far is in a match.' in during.shown.text
    assert "The key of far" in words(during.send("/bots/far/key/"))
    assert "it forfeits" in client_of(ada).post("/api/v1/bots/far/key/").json()["warning"]
