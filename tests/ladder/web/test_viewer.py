"""The viewer of replays, in Chromium."""

import io
import re

import pytest
from playwright.sync_api import expect

from engines.verify import Rerun
from tests.ladder.web.viewer import GAME, HOSTILE, IN_SIGHT, button, lines_of, position, result_of
from tests.support.browser import (
    DESKTOP,
    PHONE,
    chromium,
    greedy_replay,
    open_page,
    shown,
)
from tests.support.seated import rings


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def replay():
    return greedy_replay(GAME, 2, names=[HOSTILE, "rival"])


@pytest.fixture
def page(browser, replay):
    with shown(GAME, replay) as address, open_page(browser) as opened:
        opened.goto(address)
        opened.wait_for_selector(".counter")
        yield opened


def go_to(page, fragment):
    page.evaluate("(fragment) => (location.hash = fragment)", fragment)


def test_it_steps_by_move_and_by_turn_and_the_keys_outlast_the_mouse(page, replay):
    button(page, "Forward").click()
    page.keyboard.press("ArrowRight")
    button(page, "Back").click()
    assert position(page) == 1
    mover = lines_of(replay, "decision")[0]["seat"]
    expect(page.locator(".scores tr").nth(mover)).to_contain_text("moved")
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("Shift+ArrowRight")
    expect(page.locator(".story h2")).to_contain_text(re.compile("Turn [23],"))
    assert rings(page, "changed")
    page.get_by_role("slider").click()
    middle = position(page)
    page.keyboard.press("ArrowLeft")
    assert position(page) == middle - 1
    expect(page).to_have_url(re.compile(f"#move={middle - 1}$"))
    page.reload()
    expect(page.locator(".counter")).to_contain_text(f"{middle - 1} /")

    page.get_by_label("Speed").select_option("8")
    button(page, "Start").click()
    page.keyboard.press(" ")
    page.wait_for_function("document.querySelector('[type=range]').value > 2")
    page.keyboard.press(" ")
    expect(button(page, "Play")).to_be_visible()
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Next turn")
    button(page, "Close").click()

    page.keyboard.press("End")
    (outcome,) = lines_of(replay, "outcome")
    assert position(page) == len(lines_of(replay, "decision"))
    expect(page.locator(".scores .points")).to_have_text([*map(str, outcome["scores"])])
    expect(page.locator(".verdict")).to_contain_text(result_of(replay))
    assert page.locator("img").count() == 0 and "to move" not in page.inner_text(".viewer")
    for screen in (DESKTOP, PHONE):
        page.set_viewport_size(screen)
        page.wait_for_function(IN_SIGHT)


def test_a_seats_side_shows_its_moves_hides_the_other_hand_and_can_be_played_on(page, replay):
    move, seat = next(
        (move, each.seat)
        for move, each in enumerate(Rerun(io.BytesIO(replay)).questions())
        if each.chosen.type == "build_bomb" and each.message.view.nations[1 - each.seat].hand_size
    )
    go_to(page, f"move={move}")
    rivals_hand = page.locator(".player").nth(1 - seat).locator(".bomb.design")
    expect(rivals_hand.first).to_be_attached()
    page.get_by_label("Whose view").select_option(str(seat))
    expect(page.locator(".had .chosen")).to_contain_text("Build")
    expect(rivals_hand).to_have_count(0)
    page.locator(".had .chosen").hover()
    assert rings(page, "lit")
    had = page.locator(".had li").count()

    page.get_by_role("link", name="Play from here").click()
    expect(page.locator(".moves button")).to_have_count(had)


def test_the_chart_leads_to_the_biggest_swings_and_old_links_still_open_their_turn(page):
    expect(page.locator(".score-chart:not([hidden]) polyline")).to_have_count(2)
    swing = page.locator(".swings button").first
    turn = re.match(r"Turn (\d+)", swing.inner_text())[1]
    swing.click()
    expect(page.locator(".story h2")).to_contain_text(f"Turn {turn},")
    go_to(page, "turn=7")
    expect(page.locator(".story h2")).to_contain_text("Turn 7,")
    page.evaluate("navigator.clipboard.writeText = async (text) => { window.copied = text; }; 0")
    button(page, "Link").click()
    assert page.evaluate("window.copied").endswith(f"/#move={position(page)}")
