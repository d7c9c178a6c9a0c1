"""Two people and an uploaded bot in Chromium, on a real `ladder up` that is restarted meanwhile."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, chromium, serious_faults
from tests.support.forms import send_twice
from tests.support.site import wait_for

GAME = "manifest"
BOT = """
from ladder.sdk import run

def choose(turn):
    print(f"I have {len(turn.moves)} moves.")
    return turn.moves[-1]

run(choose)
"""
IN_SIGHT = """() =>
    document.querySelector(".screen").lastChild.getBoundingClientRect().bottom <= innerHeight"""


def moves_made(pages, count):
    for _ in range(count):
        page = wait_for(
            lambda: next((p for p in pages if p.locator(".moves button").count()), None), "a turn"
        )
        at = page.locator(".viewer").get_attribute("data-at")
        page.locator(".moves button").last.click()
        expect(page.locator(".viewer")).not_to_have_attribute("data-at", at)


@pytest.mark.timeout(900)
def test_a_friend_joins_by_a_link_and_the_game_outlives_a_restart(site):
    ada = site.add_user("ada")
    with site.api(ada["token"]) as api, chromium() as browser:
        api.post("bots/", json={"name": "mine", "game": GAME, "kind": "hosted"}).raise_for_status()
        api.post("bots/mine/versions/", files={"file": ("bot.py", BOT)}).raise_for_status()
        wait_for(lambda: api.get("bots/mine/").json()["version"], "the validation")
        host, friend = browser.new_page(), browser.new_page(viewport=PHONE)
        host.goto(f"{site.url}/bots/mine/")
        host.get_by_role("link", name="Log in").click()
        host.get_by_label("Username").fill(ada["name"])
        host.get_by_label("Password").fill(ada["password"])
        host.get_by_role("button", name="Log in").click()

        (match,) = api.get("matches/?bot=mine&purpose=validation").json()["results"]
        seat = [each["bot"] for each in match["seats"]].index("mine")
        host.goto(f"{site.url}/matches/{match['id']}/#move=0&seat={seat}")
        expect(host.locator(".counter")).to_be_visible()
        wait_for(
            lambda: host.locator(".had").count() or host.keyboard.press("ArrowRight"), "its move"
        )
        expect(host.locator(".printed")).to_have_text(
            f"I have {host.locator('.had li').count()} moves."
        )
        assert host.evaluate(IN_SIGHT) and serious_faults(host) == []

        host.goto(f"{site.url}/bots/mine/")
        host.get_by_role("link", name="Play against it").click()
        host.get_by_label("Seat 2").select_option("A friend, by a link")
        send_twice(host.get_by_role("button", name="Play"))
        friend.goto(host.locator(".invitation code").inner_text())
        send_twice(friend.get_by_role("button", name="Take this seat"))
        moves_made([host, friend], 8)
        expect(friend.locator(".narration")).to_contain_text("mine")
        assert friend.evaluate(IN_SIGHT) and serious_faults(friend) == []

        site.stop()
        site.start("--trust-bots")
        host.reload()
        bots_lines = friend.locator(".narration p", has_text=re.compile("^mine"))
        before = bots_lines.count()
        wait_for(lambda: moves_made([host, friend], 1) or bots_lines.count() > before, "the bot")
        for page in (host, friend):
            page.on("dialog", lambda dialog: dialog.accept())
            page.get_by_role("button", name="Resign").click()
        expect(friend.locator(".verdict")).to_contain_text("mine wins")
        friend.get_by_role("link", name="Watch the replay").click()
        expect(friend.locator(".counter")).to_contain_text(re.compile(r"0 / \d\d"))
        host.goto(f"{site.url}/account/")
        expect(host.get_by_role("link", name="Manifest, begun")).to_have_count(1)
