"""Only a browser holds a form to the content security policy."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, chromium, open_page
from tests.support.rows import PASSWORD, make_user


@pytest.fixture
def url(live_server, transactional_db, provider, settings):
    settings.SITE_URL = live_server.url
    return live_server.url


@pytest.mark.parametrize(("screen", "start"), [(DESKTOP, "login"), (PHONE, "signup")])
def test_the_button_leads_through_the_provider_to_next(url, provider, screen, start):
    with chromium() as browser, open_page(browser, viewport=screen) as page:
        page.goto(f"{url}/account/{start}/?next=/account/notices/")
        assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]
        page.get_by_role("button", name="Continue with Campus").dblclick()
        page.wait_for_url(f"{url}/account/notices/")
        expect(page.locator("body")).to_contain_text("hopper")


def test_connecting_goes_on_after_the_password(url):
    make_user("ada")
    with chromium() as browser, open_page(browser, viewport=PHONE) as page:
        page.goto(f"{url}/account/login/")
        page.fill("[name=login]", "ada")
        page.fill("[name=password]", PASSWORD)
        page.get_by_role("button", name="Log in").click()
        page.get_by_role("button", name="Connect").click()
        page.fill("[name=password]", PASSWORD)
        page.get_by_role("button", name="Confirm").click()
        expect(page.locator("main")).to_contain_text("Campus is connected", timeout=60_000)
