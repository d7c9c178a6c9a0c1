import gzip
import json
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, chromium, greedy_replay, open_page, shown

GAME = "manhattan-project"
HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def replay():
    return greedy_replay(GAME, 2, names=[HOSTILE, "rival"])


@pytest.fixture
def page(browser, replay):
    """The viewer as a game with no renderer gets it."""
    with shown("undrawn", replay) as address, open_page(browser) as opened:
        opened.goto(address)
        opened.wait_for_selector(".counter")
        yield opened


def lines_of(replay, kind):
    lines = map(json.loads, gzip.decompress(replay).splitlines())
    return [line for line in lines if line["type"] == kind]


def turn(page):
    return int(page.locator(".counter").inner_text().split("/")[0])


@pytest.mark.parametrize("renderer", ["export const draw = () => null.x;", "not JavaScript"])
def test_a_faulty_renderer_leaves_the_scores_and_the_narration(browser, replay, shelf, renderer):
    web = shelf.add("duel") / "web"
    (web / "board.js").write_text(renderer)
    (web / "board.css").unlink()
    with shown("duel", replay) as address, browser.new_page() as page:
        page.goto(address)
        assert "The board cannot be drawn." in page.get_by_role("alert").inner_text()
        page.get_by_label("Forward").click()
        assert turn(page) == 1 and page.locator(".scores tr").count() == 2


def test_buttons_keys_and_the_scrubber_move_through_the_turns(page, replay):
    page.get_by_label("Forward").click()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    page.get_by_label("Back").click()
    assert turn(page) == 2
    page.get_by_role("slider").fill("9")
    assert turn(page) == 9
    page.get_by_label("End", exact=True).click()
    assert turn(page) == len(lines_of(replay, "snapshot")) - 1
    (outcome,) = lines_of(replay, "outcome")
    expect(page.locator(".scores .points")).to_have_text([*map(str, outcome["scores"])])


def test_it_plays_and_pauses(page):
    page.get_by_label("Speed").select_option("8")
    page.get_by_label("Play").click()
    page.wait_for_function("document.querySelector('[type=range]').value > 2")
    page.get_by_label("Pause").click()
    paused_at = turn(page)
    page.wait_for_timeout(500)
    assert turn(page) == paused_at


def test_a_link_opens_the_same_position(page):
    page.get_by_role("slider").fill("7")
    page.get_by_role("link", name="Link").click()
    page.reload()
    assert (page.url.endswith("#turn=7"), turn(page)) == (True, 7)


def test_without_a_renderer_there_is_narration_and_a_chart_and_names_stay_text(page):
    page.get_by_role("slider").fill("2")
    narration = page.locator(".narration").inner_text()
    assert HOSTILE in narration
    assert "Seat 0" not in narration
    assert page.locator("img").count() == 0
    expect(page.locator(".score-chart polyline")).to_have_count(2)
    expect(page.locator(".board")).to_be_hidden()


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
