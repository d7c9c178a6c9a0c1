"""The ways through the site that matter most, in Chromium, on a real `ladder up`."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from engines import game_ids
from tests.support.browser import PHONE, chromium, open_page
from tests.support.forms import go_by, send_twice
from tests.support.site import wait_for

GAME = "manifest"
HOSTILE = "<img src=x onerror=alert(1)>"
BOT = """
import json, os, sys, time
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print({greeting!r}, file=sys.stderr, flush=True)
        print(json.dumps(dict(type="ready")), flush=True)
    elif message["type"] == "decide":
        while message["id"] > 3 and os.path.exists({hold!r}):
            time.sleep(0.1)
        print(json.dumps(dict(type="move", id=message["id"], index=0)), flush=True)
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def olive(site):
    return site.add_user("olive", organiser=True)


def press(page, name):
    go_by(page.get_by_role("button", name=name, exact=True))


def follow(page, name):
    go_by(page.get_by_role("link", name=name, exact=True).first)


def log_in(page, user):
    page.get_by_label("Username").fill(user["name"])
    page.get_by_label("Password").fill(user["password"])
    press(page, "Log in")


def register_and_upload(page, name, folder):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Game", exact=True).select_option(GAME)
    page.get_by_label("Description").fill(HOSTILE)
    press(page, "Register")
    (folder / "bot.py").write_text(BOT.format(greeting=HOSTILE, hold=str(folder / "hold")))
    page.get_by_label("New version").set_input_files(folder / "bot.py")
    press(page, "Upload")
    expect(page.locator("#versions")).to_contain_text("Version 1 active")


def test_from_sign_up_to_a_ranked_match_and_its_replay(site, olive, browser, tmp_path):
    with open_page(browser) as page, site.api() as api:
        page.goto(site.url)
        follow(page, "Sign up")
        page.get_by_label("Username").fill("grace")
        for field in page.locator("[type=password]").all():
            field.fill("correct horse battery")
        press(page, "Create account")
        follow(page, "Register a bot")
        register_and_upload(page, "hopper", tmp_path)
        expect(page.locator("p.written")).to_have_text(HOSTILE)

        entry = f"ladders/{GAME}/entries/hopper/"
        rated = wait_for(lambda: api.get(f"{entry}history/").json()["results"], "a rated match")
        press(page, "Withdraw")
        expect(page.get_by_text("hopper is withdrawn.")).to_be_visible()
        expect(page.locator(".rating-chart")).to_be_visible()

        page.goto(f"{site.url}/matches/{rated[0]['match']}/")
        expect(page.locator("#result")).to_contain_text("Elo")
        press(page, "End")
        expect(page.locator(".viewer")).to_contain_text("The end")
        expect(page.locator(".viewer .board svg").first).to_be_visible()
        follow(page, "Logs")
        expect(page.locator("pre")).to_have_text(HOSTILE)


@pytest.mark.parametrize("game", game_ids())
def test_each_games_replay_is_drawn_on_its_match_page(site, olive, browser, game):
    with open_page(browser) as page, site.api(olive["token"]) as api:
        match = api.post("matches/", json={"game": game, "bots": [f"{game}-greedy"] * 2}).json()
        wait_for(lambda: api.get(f"matches/{match['id']}/").json()["replay"], "the match")
        page.goto(f"{site.url}/matches/{match['id']}/#turn=10")
        expect(page.locator(".viewer")).to_contain_text("Turn 10")
        expect(page.locator(".viewer .board svg").first).to_be_visible()


def test_a_challenge_is_watched_live_and_then_becomes_a_replay(site, olive, browser, tmp_path):
    with open_page(browser, viewport=PHONE) as page:
        page.goto(f"{site.url}/new/bot/")
        log_in(page, olive)
        page.get_by_label("Enter it").uncheck()
        register_and_upload(page, "ponder", tmp_path)
        (tmp_path / "hold").touch()
        follow(page, "Challenge")
        page.locator("[name$=rules_version]").select_option("1")
        with page.expect_response(f"**/api/v1/games/{GAME}/?rules_version=1"):
            press(page, "Play")
        expect(page.locator(".viewer")).to_contain_text("Live, after")
        (tmp_path / "hold").unlink()
        expect(page.get_by_role("link", name="Download")).to_be_visible()
        expect(page.locator("h1")).to_contain_text("finished")
        expect(page.locator(".story h2")).to_have_text("The end")


def test_a_tournament_is_scheduled_and_updates_as_it_runs(site, olive, browser):
    zone = "Asia/Tokyo"
    with open_page(browser, timezone_id=zone, locale="en-GB") as page:
        page.goto(f"{site.url}/new/tournament/")
        log_in(page, olive)
        page.get_by_label("Slug").fill("cup")
        page.get_by_label("Game", exact=True).select_option(GAME)
        expect(page.get_by_label("Round cap").first).to_be_hidden()
        page.get_by_label("Format").select_option("knockout")
        expect(page.locator("#estimate")).to_contain_text("With 8 bots: 14 matches in 3 rounds")
        expect(page.get_by_label("Time zone")).to_have_value(zone)
        page.get_by_label("Start", exact=True).fill("2099-07-01T19:00")
        press(page, "Schedule")
        start = page.locator("strong time")
        expect(start).to_have_attribute("datetime", "2099-07-01T10:00:00+00:00")
        expect(start).to_have_text("1 Jul 2099, 19:00")

        for policy in ["greedy", "random"]:
            page.get_by_label("Bot to enter").select_option(f"{GAME}-{policy}")
            press(page, "Enter")
            expect(page.get_by_text(f"{GAME}-{policy} is entered.")).to_be_visible()
        # Paused, so that it is this open page which sees it run.
        press(page, "Pause")
        expect(page.locator("h1")).to_contain_text("paused")
        follow(page, "Edit")
        now = (datetime.now(UTC) - timedelta(minutes=1)).astimezone(ZoneInfo(zone))
        page.get_by_label("Start", exact=True).fill(f"{now:%Y-%m-%dT%H:%M}")
        press(page, "Save")
        expect(page.get_by_text("cup is saved.")).to_be_visible()
        with site.api(olive["token"]) as api:
            api.post("tournaments/cup/resume/").raise_for_status()
        expect(page.locator(".champion")).to_contain_text(GAME)
        expect(page.locator(".bracket-final")).to_be_visible()
        expect(start).not_to_contain_text("UTC")


def test_pages_fit_a_phone_and_load_nothing_from_elsewhere(site, olive, browser):
    with open_page(browser, viewport=PHONE, color_scheme="dark") as page:
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        page.goto(f"{site.url}/admin/")
        log_in(page, olive)
        expect(page).to_have_url(f"{site.url}/admin/")
        paths = ["", f"ladders/{GAME}/", "matches/", f"games/{GAME}/", "new/ladder/", "api/docs/"]
        for path in paths:
            page.goto(f"{site.url}/{path}")
            assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], path
        expect(page.locator("#api-docs")).to_contain_text("bots")
        page.keyboard.press("Tab")
        expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
    assert all(url.startswith((site.url, "data:")) for url in requested)


def test_double_clicks_reloads_and_refreshes_repeat_nothing_and_lose_nothing(
    site, olive, browser, tmp_path
):
    with open_page(browser, viewport=PHONE) as page, site.api(olive["token"]) as api:
        page.goto(f"{site.url}/new/bot/")
        log_in(page, olive)
        page.get_by_label("Name").fill("twice")
        page.get_by_label("Remote:").check()
        page.get_by_label("Enter it").uncheck()
        send_twice(page.get_by_role("button", name="Register"))
        key = page.locator("#secret").inner_text()
        page.reload()
        expect(page.locator("#secret")).to_have_text(key)

        api.post("bots/", json={"name": "typist", "game": GAME, "kind": "hosted"})
        (tmp_path / "hold").touch()
        (tmp_path / "bot.py").write_text(BOT.format(greeting="", hold=str(tmp_path / "hold")))
        page.goto(f"{site.url}/bots/typist/")
        page.get_by_label("New version").set_input_files(tmp_path / "bot.py")
        send_twice(page.get_by_role("button", name="Upload"))
        expect(page.locator("#versions")).to_contain_text("Version 1 validating")
        page.wait_for_load_state()
        page.get_by_text("Edit the description").click()
        page.get_by_label("Description").fill("Half a thou")
        (tmp_path / "hold").unlink()
        expect(page.locator("#about")).to_contain_text("ready")
        expect(page.get_by_label("Description")).to_have_value("Half a thou")
        expect(page.get_by_label("Description")).to_be_focused()
        assert len(api.get("bots/typist/versions/").json()["results"]) == 1

        page.context.clear_cookies(name="sessionid")
        (tmp_path / "bot.py").write_bytes(b"#" * 20_000_000)
        page.get_by_label("New version").set_input_files(tmp_path / "bot.py")
        press(page, "Upload")
        expect(page.get_by_text("so nothing was done")).to_be_visible()
        log_in(page, olive)
        expect(page).to_have_url(f"{site.url}/bots/typist/")
