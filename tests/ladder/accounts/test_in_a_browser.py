"""The account pages in Chromium, on a real `ladder up` with a real mail server."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, chromium, open_page
from tests.support.forms import go_by
from tests.support.mail import mail_server
from tests.support.site import new_site

pytestmark = pytest.mark.service


@pytest.fixture(scope="module")
def mailing(tmp_path_factory, empty_database):
    with mail_server() as smtp:
        url = f"smtp://127.0.0.1:{smtp.port}"
        with new_site(tmp_path_factory.mktemp("site"), EMAIL_URL=url) as site:
            site.start_quietly(empty_database)
            yield site, smtp


def test_an_address_a_token_and_a_reset(mailing):
    (site, smtp), screen = mailing, PHONE
    user = site.add_user(f"grace{screen['width']}")
    address = f"{user['name']}.{'long' * 12}@example.org"
    with chromium() as browser, open_page(browser, viewport=screen) as page:

        def submit(button, shows, **fields):
            for name, value in fields.items():
                page.locator(f"[name={name}]:visible").fill(value)
            go_by(page.get_by_role("button", name=button, exact=True))
            expect(page.locator("main")).to_contain_text(shows, timeout=60_000)
            assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]

        page.goto(f"{site.url}/account/login/")
        submit("Log in", "No use recorded", login=user["name"], password=user["password"])
        submit("New token", "Copy it now", name="W" * 60)
        script = site.api(page.locator("#secret").inner_text())
        assert script.get("me/").is_success
        page.goto(f"{site.url}/account/email/")
        smtp.trouble = "refuses RCPT"
        submit("Change address", "Enter your password", email=address)
        submit("Confirm", "refused that address", password=user["password"])
        smtp.trouble = ""
        submit("Change address", "Waiting to be confirmed")
        submit("Send again", "Confirmation email sent")
        page.goto(smtp.link(address))
        submit("Confirm", re.compile("W{60}.*Last used", re.DOTALL))
        submit("Log out", "logged out")
        page.goto(f"{site.url}/account/password/reset/")
        submit("Send a link", "on its way", email=address)
        page.goto(smtp.link(address))
        page.get_by_label("Also revoke").check()
        new = {"password1": "a new phrase", "password2": "a new phrase"}
        submit("Change Password", "2 API tokens are revoked", **new)
        assert script.get("me/").status_code == 401
