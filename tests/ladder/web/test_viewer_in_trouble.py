"""The viewer when a part is missing, late or broken."""

import gzip
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.ladder.web.viewer import GAME, HOSTILE, button, lines_of, position
from tests.support.browser import PHONE, chromium, greedy_replay, open_page, shown


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def replay():
    return greedy_replay(GAME, 2, {"round_cap": 6}, names=[HOSTILE, "rival"])


@pytest.mark.parametrize("renderer", ["export const draw = () => null.x;", "not JavaScript"])
def test_a_faulty_renderer_leaves_the_rest(browser, replay, shelf, renderer):
    web = shelf.add("duel") / "web"
    (web / "board.js").write_text(renderer)
    (web / "board.css").unlink()
    with shown("duel", replay) as address, browser.new_page() as page:
        page.goto(address)
        assert "The board cannot be drawn." in page.get_by_role("alert").inner_text()
        button(page, "Forward").click()
        assert position(page) == 1 and page.locator(".scores tr").count() == 2


def test_a_game_that_is_not_installed_is_shown_turn_by_turn(browser, replay):
    lines = gzip.decompress(replay).replace(f'"game":"{GAME}"'.encode(), b'"game":"gone"')
    with shown("gone", gzip.compress(lines)) as address, browser.new_page() as page:
        page.goto(f"{address}#turn=2")
        expect(page.locator(".notice")).to_contain_text("Shown turn by turn")
        narration = page.locator(".narration").inner_text()
        assert HOSTILE in narration and "Seat 0" not in narration
        assert page.locator("img, .board").count() == 0
        button(page, "End").click()
        assert position(page) == len(lines_of(replay, "snapshot")) - 1
        expect(page.locator(".verdict")).to_contain_text("First place")


def test_a_proxys_502_is_explained_and_tried_again(browser, replay):
    with shown(GAME, replay) as address, browser.new_page() as page:
        page.route("**/positions/", lambda route: route.fulfill(status=502, body="<html>"))
        page.goto(address)
        expect(page.get_by_role("alert")).to_contain_text("not answering (502). Trying again")
        page.unroute("**/positions/")
        expect(page.locator(".counter")).to_be_visible()


def test_a_live_match_keeps_its_lines_and_its_scroll_and_says_when_it_is_cut_off(browser, replay):
    (header,), view = lines_of(replay, "header"), lines_of(replay, "snapshot")[3]["state"]
    match = {"game": GAME, "rules_version": 2, "seats": header["seats"]}
    live = {"status": "running"}

    def advance(told):
        text = [f"Line {number}" for number in range(told)][-400:]
        facts = {"view": view, "scores": [0, 0], "decisions": told, "told": told, "text": text}
        live["position"] = facts
        expect(page.locator(".story h2")).to_have_text(f"Live, after {told} moves")

    def page_that_is(route):
        source = 'data-replay="replay.jsonl.gz"'
        finished = live["status"] == "finished"
        body = route.fetch().text().replace(source, source if finished else 'data-live="/a/m/1/"')
        route.fulfill(body=body, content_type="text/html")

    with shown(GAME, replay) as address, browser.new_page() as page:
        page.route(address, page_that_is)
        page.route("**/a/m/1/", lambda route: route.fulfill(json=match))
        page.route("**/a/games/**", lambda route: route.fulfill(json=header))
        page.route("**/live/", lambda r: r.fulfill(json=live) if live else r.abort())
        page.goto(address)
        advance(300)
        narration = page.locator(".narration")
        narration.evaluate("(log) => (log.scrollTop = 50)")
        advance(600)
        assert narration.locator("p").all_text_contents() == [f"Line {n}" for n in range(600)]
        assert narration.evaluate("(log) => log.scrollTop") == 50
        live.clear()
        expect(page.locator(".story h2")).to_contain_text("Not connected")
        live["status"] = "finished"
        expect(page.locator(".story h2")).to_have_text("The end")


def test_replay_show_serves_a_file_that_a_browser_has_unzipped(browser, replay, tmp_path):
    file = tmp_path / "match.jsonl"
    file.write_bytes(gzip.decompress(replay).replace(b"\n", b"\r\n"))
    command = [sys.executable, "-m", "ladder", "replay", "show", file, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            with open_page(browser, viewport=PHONE) as page:
                page.goto(process.stdout.readline().split()[3])
                with page.expect_download() as download:
                    page.get_by_role("link", name="Download").click()
                assert gzip.decompress(download.value.path().read_bytes()) == file.read_bytes()
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
