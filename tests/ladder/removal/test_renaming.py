import pytest

from tests.ladder.removal.steps import call, read, send_source, uploaded_bot
from tests.ladder.web.pages import post, visitor
from tests.support.rows import GAME, house_bot


@pytest.fixture
def renamed(ada):
    uploaded_bot(ada, "first")
    assert call(ada, "PATCH bots/first/", name="second").json()["name"] == "second"


def test_an_old_name_leads_to_the_bot_at_every_door(renamed, ada):
    assert (read("bots/FIRST/")["name"], read("bots/second/")["former_names"]) == (
        "second",
        ["first"],
    )
    assert visitor().get("/bots/first/?page=2").url == "/bots/second/?page=2"
    assert send_source(ada, "first").json()["bot"] == "second"
    match = call(ada, "POST matches/", game=GAME, bots=["first", "second"]).json()
    assert [found["id"] for found in read("matches/?bot=first")] == [match["id"]]


def test_an_old_name_is_kept_for_its_bot(renamed, ada, bob):
    uploaded_bot(bob, "rival")
    assert call(bob, "POST bots/", name="First", game=GAME, kind="remote").status_code == 400
    assert "still leads there" in call(bob, "PATCH bots/rival/", name="first").json()["detail"]
    assert read("bots/rival/")["former_names"] == []
    assert call(ada, "PATCH bots/second/", name="first").json()["name"] == "first"


@pytest.mark.parametrize("name", ["", "a b", "_deleted-9", "x" * 61, "RIVAL", f"{GAME}-Random"])
def test_a_name_that_cannot_be_registered_cannot_be_taken(ada, bob, name):
    uploaded_bot(ada, "mine"), uploaded_bot(bob, "rival")
    assert call(ada, "PATCH bots/mine/", name=name, description="New.").status_code == 400
    assert read("bots/mine/")["description"] != "New."


def test_renames_are_limited_and_house_bots_have_none(ada, organiser):
    uploaded_bot(ada, "mine")
    statuses = [call(ada, "PATCH bots/mine/", name=f"n{n}").status_code for n in range(11)]
    assert statuses == [200] * 10 + [429]
    assert call(organiser, f"PATCH bots/{house_bot('random')}/", name="x").status_code == 409


def test_the_page_and_the_admin_rename_too(ada, organiser):
    bot = uploaded_bot(ada, "mine")
    assert "Formerly mine." in post(visitor(ada), "/bots/mine/rename/", name="paged")
    chosen = {"action": "rename", "_selected_action": bot.pk, "new_name": "ruled"}
    post(visitor(organiser), "/admin/bots/bot/", **chosen)
    assert read("bots/mine/")["name"] == "ruled"
