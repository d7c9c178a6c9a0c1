"""Renaming, removing, deleting and erasing in Chromium, on a real `ladder up`."""

import io

from playwright.sync_api import expect

from engines.verify import verify
from tests.support.browser import PHONE, chromium, open_page
from tests.support.forms import go_by
from tests.support.site import wait_for

GAME = "manhattan-project"
BOT = b"from ladder.sdk import run\nrun(lambda turn: turn.moves[0])\n"


def test_an_author_tidies_up_and_leaves(site, tmp_path):
    screen = PHONE
    user = site.add_user(f"grace{screen['width']}")
    api, name = site.api(user["token"]), f"{user['name']}-bot"
    api.post("bots/", json={"name": name, "game": GAME, "kind": "hosted"}).raise_for_status()
    for _ in range(2):
        api.post(f"bots/{name}/versions/", files={"file": ("bot.py", BOT)}).raise_for_status()
    wait_for(lambda: "validating" not in api.get(f"bots/{name}/versions/").text, "the validations")
    match = api.get(f"matches/?bot={name}").json()["results"][0]["id"]
    with chromium() as browser, open_page(browser, viewport=screen) as page:
        questions = []
        page.on("dialog", lambda dialog: questions.append(dialog.message) or dialog.accept())

        def submit(button, shows, **fields):
            for field, value in fields.items():
                page.locator(f"[name={field}]:visible").fill(value)
            page.screenshot(path=tmp_path / f"{button}.png", full_page=True)
            go_by(page.get_by_role("button", name=button, exact=True))
            expect(page.locator("main")).to_contain_text(shows, timeout=60_000)
            assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]

        page.goto(f"{site.url}/account/login/")
        submit("Log in", "Your bots", login=user["name"], password=user["password"])
        page.goto(f"{site.url}/bots/{name}/")
        submit("Rename", f"Formerly {name}", name=f"{name}-2")
        submit("Remove", "Version 1 is removed")
        submit("Delete this bot", "is deleted")
        go_by(page.get_by_role("link", name="Erase"))
        submit("Erase my account", "Your account is erased", password=user["password"])
        assert len(questions) == 3
        page.goto(f"{site.url}/matches/{match}/")
        expect(page.locator(".viewer")).to_contain_text("_deleted-", timeout=60_000)
        assert user["name"] not in page.content()
    replay = site.api().get(f"matches/{match}/replay/").content
    assert verify(io.BytesIO(replay)).header.seats[0].bot.startswith("_deleted-")
    wait_for(lambda: not any((site.folder / "data/files/bots").iterdir()), "the sources to go")
