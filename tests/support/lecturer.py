"""What someone with only the installed product does with a game of their own."""

import re
import subprocess
import textwrap
from pathlib import Path

from markdown_it import MarkdownIt
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, open_page
from tests.support.site import wait_for

ROOT = Path(__file__).parents[2]
GAME = "lost-cities"
# It forfeits unless it has the game's own types, and can play on in them.
BOT = """\
from ladder.sdk import run
from ladder_lost_cities.records import Bid

def choose(turn):
    turn.imagine().apply(turn.moves[0])
    return Bid(max(turn.view.hands[turn.seat]))

run(choose)
"""


def documented(language):
    page = (ROOT / "docs" / "adding-a-game.md").read_text(encoding="utf-8")
    return [token.content for token in MarkdownIt().parse(page) if token.info == language]


def run(site, commands):
    """In a shell, with the environment of the site's `ladder` command activated."""
    path = f"{site.command[0].parent}:{site.environment['PATH']}"
    done = subprocess.run(
        ["sh", "-ec", commands],
        env=site.environment | {"PATH": path},
        cwd=site.folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def correct_the_rules(package):
    rulesets, facts, rule = documented("python")
    with (package / "components.py").open("a") as file:
        file.write(rulesets)
    for name, pattern, new in [
        ("game.py", "import ROUNDS", "import RULESETS, ROUNDS"),
        ("game.py", " +rules_version = 1\n", textwrap.indent(facts, " " * 4)),
        ("state.py", " +winner = .*\n", r"\g<0>" + textwrap.indent(rule, " " * 8)),
    ]:
        text, count = re.subn(pattern, new, (package / name).read_text())
        assert count == 1
        (package / name).write_text(text)


def get_a_bot_rated(site):
    """Gives a match that it played. The other ladders are paused, to leave it the cores."""
    token = site.add_user("lecturer", organiser=True)["token"]
    api = site.api(token)
    for ladder in api.get("ladders/").json()["results"]:
        changes = {"paused": ladder["slug"] != GAME}
        api.patch(f"ladders/{ladder['slug']}/", json=changes).raise_for_status()
    run(site, f"ladder login {site.url} --token {token}; ladder new bidder --game {GAME}")
    (site.folder / "bidder" / "bot.py").write_text(BOT)
    run(site, "ladder submit bidder")

    def rated():
        rows = api.get(f"ladders/{GAME}/standings/").json()["results"]
        return next((row for row in rows if row["bot"] == "bidder" and row["elo"] != 1500), None)

    assert wait_for(rated, "a rating")["forfeits"] == 0
    api.patch(f"ladders/{GAME}/", json={"paused": True}).raise_for_status()
    return api.get(f"matches/?ladder={GAME}&bot=bidder&status=finished").json()["results"][0]


def watch(browser, address, pictures):
    """Leaves a screenshot at each width, named after `pictures`."""
    for viewport in (DESKTOP, PHONE):
        with open_page(browser, viewport=viewport) as page:
            page.goto(address)
            expect(page.locator(".board .held")).to_have_count(12, timeout=60_000)
            for _ in range(4):
                page.get_by_label("Forward").click()
            expect(page.locator(".board .bid")).to_have_count(4)
            expect(page.locator(".board .prize").last).to_have_css(
                "background-color", "rgb(238, 188, 63)"
            )
            assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
            page.screenshot(path=f"{pictures}-{viewport['width']}.png", full_page=True)
