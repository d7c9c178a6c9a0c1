"""The API and the pages give the same answer to the same act."""

import pytest

from tests.ladder.web.pages import post, visitor, words
from tests.support.rows import client_of

CONTESTS = ["ladders/main", "tournaments/coming"]


def entered(contest):
    rows = client_of(None).get(f"/api/v1/{contest}/entries/").json()["results"]
    return [row["bot"] for row in rows if row["status"] == "active"].count("own")


@pytest.mark.parametrize("contest", CONTESTS)
def test_entering_or_withdrawing_twice_is_no_error_at_either_door(world, ada, contest):
    api, browser = client_of(ada), visitor(ada)
    for _ in range(2):
        assert api.delete(f"/api/v1/{contest}/entries/own/").status_code == 204
        assert "own is withdrawn" in post(browser, f"/{contest}/withdraw/", bot="own")
        assert entered(contest) == 0
    for _ in range(2):
        page = browser.post(f"/{contest}/enter/", {"bot": "own"}, follow=True)
        assert "flash-success" in page.text and "flash-error" not in page.text
        assert api.post(f"/api/v1/{contest}/entries/", {"bot": "own"}).status_code == 201
        assert entered(contest) == 1


def test_a_bot_that_left_before_the_draw_is_shown_nowhere(world, ada):
    api = client_of(ada)
    api.delete("/api/v1/tournaments/coming/entries/own/")
    assert api.get("/api/v1/tournaments/coming/entries/own/").status_code == 404
    assert "No bot is entered" in words(visitor().get("/tournaments/coming/"))
    assert api.delete("/api/v1/tournaments/coming/entries/far/").status_code == 404


@pytest.mark.parametrize("door", ["/", "/api/v1/"])
def test_a_name_is_found_in_any_letter_case(world, client, door):
    for route in ["bots/OWN/", "ladders/Main/", "tournaments/CUP/"]:
        assert client.get(door + route).status_code == 200, route
    assert "rival" in client.get(f"{door}bots/?owner=BOB").text


@pytest.mark.parametrize("contest", CONTESTS)
def test_a_bot_is_entered_and_withdrawn_by_its_name_in_any_case(world, ada, contest):
    api = client_of(ada)
    assert api.delete(f"/api/v1/{contest}/entries/OWN/").status_code == 204
    assert api.post(f"/api/v1/{contest}/entries/", {"bot": "Own"}).json()["bot"] == "own"
