"""Writing a Python bot in the page."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from bs4 import BeautifulSoup
from django.core.files.base import ContentFile
from django.db import connection, transaction
from playwright.sync_api import expect

from ladder.api.zips import zipped
from ladder.bots import services, uploads
from ladder.bots.models import BotVersion
from ladder.matches import recovery
from ladder.web.forms.editor import LONGEST_CODE
from tests.ladder.web.pages import visitor, words
from tests.support.browser import PHONE, chromium, open_page
from tests.support.forms import go_by
from tests.support.rows import PASSWORD, add_workers, hello, hosted_bot, remote_bot
from workers.hosting.archive import unchanged

WRITE = "/bots/own/write/"
CODE = "\nprint('</textarea><b>é')\n"


@pytest.fixture
def bot(ada):
    recovery.greet(hello(languages={"python": "3.11", "javascript": "20"}))
    return hosted_bot(ada, "own")


def upload(bot, files):
    archive = ContentFile(zipped(files), name="bot.zip")
    return uploads.submit_version(bot.owner, bot, archive).number


def fields(response):
    form = BeautifulSoup(response.text, "html.parser").select_one("form[data-drafts]")
    # A browser drops the line end that follows the tag.
    texts = {area["name"]: area.text.removeprefix("\n") for area in form.select("textarea")}
    return texts | {"file_name": form.select_one("[name=file_name]")["value"]}


def test_a_version_is_edited_with_its_name_and_its_manifest(bot):
    manifest, client = 'entry = "mine.py"\n', visitor(bot.owner)
    upload(bot, {"mine.py": b"1\n", "bot.toml": manifest.encode()})
    shown = fields(client.get(WRITE, follow=True))
    assert shown == {"file_name": "mine.py", "code": "1\n", "manifest": manifest}
    sent = shown | {"code": CODE.replace("\n", "\r\n"), "note": "Bolder", "hold": "on"}
    answer = client.post(WRITE, sent, follow=True)
    assert fields(answer) == shown | {"code": CODE}
    version = bot.versions.latest("number")
    assert version.note == "Bolder" and not bot.choices.filter(version=version).exists()
    assert f"Version {version.number} is being validated" in words(answer)
    again = client.post(WRITE, sent, follow=True)
    assert unchanged(version.number) in words(again)


@pytest.mark.parametrize(
    "files",
    [
        {"bot.py": b"1", "more.py": b"2"},
        {"bot.py": b"# \xff"},
        {"bot.py": b"#" * (LONGEST_CODE + 1)},
        {"bot.js": b"1"},
    ],
)
def test_a_version_that_would_lose_something_is_not_opened(bot, files):
    page = visitor(bot.owner).get(WRITE, {"from": upload(bot, files)}, follow=True)
    assert "cannot be opened here" in words(page) and "def choose" in fields(page)["code"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"manifest": "= ="}, "bot.toml"),
        ({"code": "#" * (LONGEST_CODE + 1)}, "at most 100000"),
        ({"file_name": "../bot.py"}, "valid value"),
    ],
)
def test_a_refusal_keeps_the_text(bot, change, reason):
    sent = {"file_name": "bot.py", "code": CODE, "manifest": ""} | change
    page = visitor(bot.owner).post(WRITE, sent | {"note": "Bolder", "hold": "on"})
    errors = BeautifulSoup(page.text, "html.parser").select(".errorlist, .flash-error")
    assert reason in errors[0].text and fields(page) == sent
    assert 'value="Bolder"' in page.text and 'name="hold" checked' in page.text
    assert bot.versions.count() == 1


def test_a_tab_that_has_missed_a_version_is_refused_once_and_keeps_its_text(bot):
    client, sent = visitor(bot.owner), {"file_name": "bot.py", "code": CODE, "manifest": ""}

    def submit(page):
        seen = BeautifulSoup(page.text, "html.parser").select("form[data-drafts] [name=seen]")
        return client.post(WRITE, sent | {"seen": [each["value"] for each in seen]}, follow=True)

    tab = client.get(WRITE, {"from": "starter"})
    upload(bot, {"bot.py": b"print('from a teammate')"})
    refused = submit(tab)
    assert "number of versions was “1” and is now “2”" in words(refused)
    assert fields(refused) == sent and bot.versions.count() == 2
    assert "Version 3 is being validated" in words(submit(refused))


def test_a_remote_bot_has_no_editor(ada):
    remote_bot(ada, "own")
    assert "only a hosted bot does" in words(visitor(ada).get(WRITE, follow=True))


def reject_the_only_version(log):
    """In a thread, since Django refuses the database to one that Playwright runs in."""

    def reject():
        try:
            with transaction.atomic():
                services.reject(BotVersion.objects.get(bot__name="first"), "crashed", log)
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        pool.submit(reject).result()


def test_in_a_browser_the_text_outlasts_a_reload_and_a_login(
    live_server, transactional_db, ada, monkeypatch
):
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", 0)
    add_workers()
    with chromium() as browser, open_page(browser, viewport=PHONE) as page:

        def press(name):
            go_by(page.get_by_role("button", name=name, exact=True))

        def log_in():
            page.fill("[name=login]", ada.username)
            page.fill("[name=password]", PASSWORD)
            press("Log in")

        page.goto(f"{live_server.url}/start/")
        page.get_by_role("link", name="Write a bot in the page").click()
        log_in()
        page.fill("[name=name]", "first")
        page.uncheck("[name=enter]")
        press("Register")
        code = page.locator("[name=code]")
        code.fill("if True:")
        code.press("Enter")
        code.press_sequentially("1 / 0")
        page.fill("[name=note]", "Bold")
        page.reload()
        expect(code).to_have_value("if True:\n    1 / 0")

        page.context.clear_cookies(name="sessionid")
        press("Submit")
        log_in()
        expect(page.locator("[name=note]")).to_have_value("Bold")
        page.get_by_role("button", name="Submit").dblclick()
        expect(page.locator("#verdict")).to_contain_text("being validated", timeout=60_000)
        page.wait_for_load_state()
        reject_the_only_version("<b>ZeroDivisionError")
        expect(page.locator("#verdict")).to_contain_text("<b>ZeroDivisionError", timeout=60_000)
        expect(page.locator("#restored")).to_be_hidden()
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        go_by(page.get_by_role("link", name="Starter"))
        expect(page.locator("#restored")).to_be_hidden()
    assert BotVersion.objects.get(bot__name="first").note == "Bold"
