"""A worker's key, and a challenge that its maker cancels, in Chromium on a real `ladder up`."""

import json
import os

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, chromium, open_page
from tests.support.site import wait_for

GAME = "manhattan-project"
DAWDLER = b"""import time
from ladder.sdk import run
run(lambda turn: time.sleep(0.09 * (turn.start.options["round_cap"] > 200)) or turn.moves[0])
"""


def log_in(page, site, user):
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{site.url}/account/login/")
    page.locator("[name=login]").fill(user["name"])
    page.locator("[name=password]").fill(user["password"])
    page.get_by_role("button", name="Log in", exact=True).click()


def shows(page, text, picture):
    expect(page.locator("main")).to_contain_text(text, timeout=60_000)
    page.wait_for_load_state()
    page.screenshot(path=picture.with_suffix(".png"), full_page=True)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_an_organiser_makes_a_key_and_revokes_it(site, screen, tmp_path):
    name = f"lab{screen['width']}"
    with chromium() as browser, open_page(browser, viewport=screen) as page:
        log_in(page, site, site.add_user(f"olive{screen['width']}", organiser=True))
        page.goto(f"{site.url}/operations/")
        shows(page, "shared token", tmp_path / "operations")
        page.get_by_role("link", name="Workers’ keys").click()  # noqa: RUF001
        page.locator("[name=name]").fill(name)
        shows(page, "A new key", tmp_path / "keys")
        page.get_by_role("button", name="Make the key").dblclick()
        secret = page.locator("#secret").inner_text()
        page.reload()
        shows(page, secret, tmp_path / "key")
        page.get_by_role("link", name="Done").click()
        stale = page.context.new_page()
        stale.on("dialog", lambda dialog: dialog.accept())
        stale.goto(page.url)
        page.locator("[name=reason]").fill("It was <b>stolen</b>.")
        shows(page, "Revoke the key", tmp_path / "worker")
        page.get_by_role("button", name="Revoke, and play").dblclick()
        shows(page, "It was <b>stolen</b>.", tmp_path / "revoked")
        stale.get_by_role("button", name="Revoke the key").click()
        shows(stale, f"The key of {name} is revoked.", tmp_path / "stale")
    assert json.loads(site.ladder("worker", "list", "--json").stdout)[0]["revoked_at"]


def test_an_upload_validates_beside_endless_challenges_and_their_maker_cancels_them(site, tmp_path):
    user = site.add_user("hog")
    api = site.api(user["token"])

    def validated(api, name):
        api.post("bots/", json={"name": name, "game": GAME, "kind": "hosted"}).raise_for_status()
        api.post(f"bots/{name}/versions/", files={"file": ("bot.py", DAWDLER)}).raise_for_status()
        wait_for(lambda: api.get(f"bots/{name}/").json()["version"], "the validation")

    validated(api, "slow")
    # Version 2 would end these matches as stalled.
    endless = {"options": {"round_cap": 10_000}, "rules_version": 1}
    asked = {"game": GAME, "bots": ["slow"] * 2} | endless
    first, *_, last = (
        api.post("matches/", json=asked).json()["id"] for _ in range(os.cpu_count() + 1)
    )
    wait_for(lambda: api.get(f"matches/{first}/").json()["status"] == "running", "a challenge")
    validated(site.first_login(), "honest")
    assert api.get(f"matches/{first}/").json()["status"] == "running"
    with chromium() as browser, open_page(browser, viewport=PHONE) as page:
        log_in(page, site, user)
        page.goto(f"{site.url}/matches/{last}/")
        shows(page, "in the queue", tmp_path / "queued")
        page.get_by_role("button", name="Cancel this match").dblclick()
        shows(page, "Its maker cancelled it.", tmp_path / "cancelled")
        trial = api.get("matches/?bot=slow&purpose=validation").json()["results"][0]["id"]
        page.goto(f"{site.url}/matches/{trial}/logs/")
        shows(page, "Wall time", tmp_path / "usage")
