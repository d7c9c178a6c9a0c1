"""The match list's form in Chromium, on a real `ladder up`."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, chromium, open_page

GREEDY, RANDOM = "manila-greedy", "manila-random"


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_form_keeps_every_filter_of_a_link(site, viewport, tmp_path):
    with site.first_login() as api:
        challenge = {"game": "manila", "bots": [GREEDY, RANDOM, RANDOM]}
        match = api.post("matches/", json=challenge).json()["id"]
    with chromium() as browser, open_page(browser, viewport=viewport) as page:
        page.goto(f"{site.url}/matches/?bot={GREEDY}&bot={RANDOM}&forfeited=off&game=MANILA")
        page.get_by_label("Opponent").fill(RANDOM)
        page.get_by_role("button", name="Filter").click()
        page.wait_for_url(f"**/?bot={GREEDY}&bot={RANDOM}&opponent={RANDOM}&*")
        assert "forfeited=false" in page.url and "game=manila" in page.url
        expect(page.get_by_role("link", name=f"Match {match}", exact=True)).to_be_visible()
        page.screenshot(path=tmp_path / "found.png")

        ladder = page.get_by_label("Ladder", exact=True)
        assert "Manila" in ladder.evaluate("input => [...input.list.options].map(o => o.label)")
        ladder.fill("Manilla" * 10)
        ladder.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("There is no ladder called Manilla")
        page.wait_for_load_state()
        assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]

        page.get_by_role("link", name="Clear").click()
        expect(page.get_by_label("Bot", exact=True)).to_have_value("")
