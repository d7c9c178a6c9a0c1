"""axe-core on every page, in Chromium. `test_viewer.py` has it on the boards."""

import re
from urllib.parse import urlsplit

import pytest
from django.contrib.staticfiles import finders

from engines import game_ids
from tests.ladder.access import competition
from tests.ladder.access.pages import PAGES
from tests.ladder.api.world import build
from tests.ladder.web.pages import visitor
from tests.support.browser import DESKTOP, PHONE, chromium, serious_faults

SITE = "http://127.0.0.1:1"
CONTRAST = """(answer) => [answer, ...answer.querySelectorAll("code")]
    .map((part) => getComputedStyle(part).backgroundColor)"""


def rendered(world):
    """Each page that an address leads to, for the first of these who gets one."""
    lines = [*PAGES, *competition.PAGES, *(f"GET /games/{game}/" for game in game_ids())]
    paths = [line.format(**world.names)[4:] for line in lines if line.startswith("GET")]
    paths += [
        "/api/docs/",
        "/nowhere/",
        "/admin/bots/bot/",
        f"/admin/bots/bot/{world.names['bot_id']}/change/",
    ]
    clients = [visitor(world.users.get(name)) for name in ("host", "organiser", "stranger")]
    pages = {}
    for path in paths:
        answers = (client.get(path) for client in clients)
        found = next(
            (a for a in answers if a.status_code == (404 if "nowhere" in path else 200)), None
        )
        if found and found["Content-Type"].startswith("text/html"):
            pages[path] = found.text
    return pages


@pytest.mark.timeout(900)
def test_no_page_has_a_serious_fault_in_light_on_a_laptop_or_in_dark_on_a_phone(db):
    pages = rendered(competition.add_to(build()))
    assert len(pages) > 60
    data = {
        path: visitor().get(path).text for path in ("/api/v1/schema/?format=json", "/api/v1/bots/")
    }

    def serve(route):
        address = route.request.url.removeprefix(SITE)
        path = urlsplit(address).path
        if address in pages:
            route.fulfill(body=pages[address], content_type="text/html")
        elif address in data:
            route.fulfill(body=data[address], content_type="application/json")
        elif path.startswith("/static/") and (file := finders.find(path.removeprefix("/static/"))):
            route.fulfill(path=file)
        else:
            route.fulfill(status=404, json={"detail": "Not among these pages."})

    faults = {}
    with chromium() as browser, browser.new_page() as page:
        page.route("**/*", serve)
        for path in pages:
            page.goto(SITE + path)
            if path == "/api/docs/":
                page.locator(".opblock-summary-control").first.click()
                page.get_by_role("button", name="Try it out").click()
                page.get_by_role("button", name="Execute").click()
                answer = page.locator(".live-responses-table pre.microlight").first
                assert answer.evaluate(CONTRAST)[1:] == ["rgba(0, 0, 0, 0)"]
            page.evaluate("document.querySelectorAll('details').forEach((d) => (d.open = true))")
            for scheme, screen in [("light", DESKTOP), ("dark", PHONE)]:
                page.emulate_media(color_scheme=scheme)
                page.set_viewport_size(screen)
                faults |= {(path, scheme, fault): None for fault in serious_faults(page)}
    assert not faults, "\n".join(map(str, faults))


@pytest.mark.parametrize("game", game_ids())
def test_a_rules_page_opens_with_pictures_of_how_to_play_and_has_no_dead_link(db, game):
    article = (
        visitor().get(f"/games/{game}/").text.partition("<article")[2].partition("</article")[0]
    )
    assert re.search("<h2[^>]*>(.*?)</h2>", article)[1] == "How to play"
    pictures = re.findall(r'<img src="/static/([^"]+)" alt="[^"]+"', article)
    assert pictures and all(map(finders.find, pictures))
    assert "<a>" not in article
    assert {*re.findall('href="#([^"]*)"', article)} <= {*re.findall(' id="([^"]*)"', article)}
