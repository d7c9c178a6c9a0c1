"""A form that is sent twice acts once, and one sent with no session leads back to its page."""

import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from ladder.bots.models import Bot, BotVersion
from ladder.bots.services import hash_key
from ladder.matches.models import Match
from ladder.tournaments.models import Tournament
from tests.ladder.tournaments.playing import schedule
from tests.ladder.web.pages import words
from tests.ladder.web.tabs import Tab
from tests.support.rows import (
    GAME,
    PASSWORD,
    add_workers,
    client_of,
    hosted_bot,
    house_bot,
    remote_bot,
)


def secret(response):
    return re.search(r'id="secret">([^<]+)', response.text)[1]


def upload(tab, source=b"print(1)"):
    return tab.send("/bots/own/versions/", file=SimpleUploadedFile("bot.py", source))


@pytest.fixture
def later_on(monkeypatch):
    """Moves the clock by which a kept answer ages."""
    now = time.time
    return lambda seconds: monkeypatch.setattr(time, "time", lambda: now() + seconds)


@pytest.fixture
def workshop(ada):
    add_workers()
    hosted_bot(ada, "own")
    return Tab(ada, "/bots/own/")


def test_a_double_click_makes_one_version_but_another_file_is_another_upload(workshop):
    upload(workshop)
    upload(workshop)
    assert BotVersion.objects.count() == 2
    upload(workshop, b"print(2)")
    assert BotVersion.objects.count() == 3


@pytest.mark.django_db(transaction=True)
def test_two_clicks_that_arrive_together_make_one_match_and_both_lead_to_it(ada):
    house_bot("random")
    tab, together = Tab(ada, f"/games/{GAME}/challenge/"), threading.Barrier(2)

    def click(_):
        together.wait()
        try:
            return tab.send().redirect_chain
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        chains = list(pool.map(click, range(2)))
    assert chains == [[(f"/matches/{Match.objects.get().pk}/", 302)]] * 2


def test_a_double_click_does_not_hide_a_new_bots_key(ada):
    tab = Tab(ada, "/new/bot/")
    *_, second = (tab.send(name="far", game=GAME, kind="remote") for _ in range(2))
    assert hash_key(secret(second)) == Bot.objects.get().key_hash


def test_reloading_the_key_page_shows_the_same_key_and_later_changes_nothing(ada, later_on):
    remote_bot(ada, "far")
    tab = Tab(ada, "/bots/far/")
    key = secret(tab.send("/bots/far/key/"))
    later_on(60)
    assert secret(tab.send("/bots/far/key/")) == key
    later_on(3600)
    assert "had been sent already" in words(tab.send("/bots/far/key/"))
    assert hash_key(key) == Bot.objects.get().key_hash


def test_reloading_the_token_page_makes_no_second_token_and_none_is_stored_readably(ada):
    tab = Tab(ada, "/account/")
    first, second = (secret(tab.send("/account/tokens/")) for _ in range(2))
    assert first == second and ada.auth_token_set.count() == 1
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM web_receipt")
        assert first not in str(cursor.fetchall())


def test_a_button_pressed_again_after_going_back_says_that_it_did_nothing(organiser, later_on):
    schedule()
    tab = Tab(organiser, "/tournaments/cup/")
    tab.send("/tournaments/cup/pause/")
    client_of(organiser).post("/api/v1/tournaments/cup/resume/")
    later_on(10)
    answer = words(tab.send("/tournaments/cup/pause/"))
    assert "had been sent already" in answer and "is paused" not in answer
    assert Tournament.objects.get().status == "scheduled"


@pytest.mark.parametrize("size", [10, 2_000_000])
def test_an_upload_after_the_session_has_ended_leads_through_the_login_to_the_bot(workshop, size):
    del workshop.client.cookies["sessionid"]
    workshop.shown = upload(workshop, b"#" * size)
    assert "nothing was done" in words(workshop.shown)
    answer = workshop.send("/account/login/", login="ada", password=PASSWORD)
    assert (answer.status_code, answer.request["PATH_INFO"]) == (200, "/bots/own/")


def test_with_no_referrer_the_login_leads_to_the_page_above(client, workshop):
    answer = client.post("/bots/own/versions/1/activate/")
    assert answer.url == "/account/login/?next=/bots/own/"


def test_opening_a_buttons_address_explains_itself(workshop):
    answer = workshop.client.get("/bots/own/versions/")
    assert answer.status_code == 405 and 'href="/bots/own/"' in answer.text


def test_a_token_is_not_shown_again_after_logging_out(ada):
    tab = Tab(ada, "/account/")
    token = secret(tab.send("/account/tokens/"))
    tab.send("/account/logout/")
    assert token not in tab.send("/account/tokens/").text
