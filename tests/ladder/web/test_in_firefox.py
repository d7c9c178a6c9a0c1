"""The viewer and a seat in Firefox. Playwright drives only a patched build, hence Selenium."""

import os
import shutil
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Firefox, FirefoxOptions, FirefoxService, Keys
from selenium.webdriver.support.select import Select

from engines import game_ids
from tests.ladder.web.viewer import IN_SIGHT, lines_of, result_of
from tests.support.browser import DESKTOP, PHONE, greedy_replay, shown
from tests.support.site import wait_for

TOOLS = f"{os.environ['PATH']}{os.pathsep}{Path(__file__).parents[3] / '.tools' / 'bin'}"
# The middle of each ring lies on the thing that it marks.
RINGS_FIT = """return [...document.querySelectorAll(".mark[data-marks]")].every((ring) => {
    const { x, y, width, height } = ring.getBoundingClientRect();
    return [...document.querySelectorAll(`[data-thing="${ring.dataset.marks}"]`)].some((thing) => {
        const box = thing.getBoundingClientRect();
        const across = box.x + box.width / 2 - x - width / 2;
        return Math.hypot(across, box.y + box.height / 2 - y - height / 2) < 2;
    });
})"""


@pytest.fixture(scope="module")
def firefox():
    driver = shutil.which("geckodriver", path=TOOLS)
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not (driver and program):
        pytest.skip("Firefox and geckodriver are not both installed")
    options = FirefoxOptions()
    options.binary_location, options.enable_bidi = program, True
    options.add_argument("--headless")
    with Firefox(options, FirefoxService(driver)) as browser:
        browser.implicitly_wait(60)
        yield browser


@pytest.mark.parametrize("game_id", game_ids())
def test_a_replay_is_stepped_through_from_a_seats_side_and_played_on(firefox, game_id):
    replay, errors = greedy_replay(game_id, 2), []
    firefox.script.add_javascript_error_handler(errors.append)

    def find(selector):
        return firefox.find_element("css selector", selector)

    def press(*keys):
        ActionChains(firefox).send_keys(*keys).perform()

    def resize(screen):
        firefox.browsing_context.set_viewport(firefox.current_window_handle, screen)
        wait_for(lambda: firefox.execute_script(f"return ({IN_SIGHT})()"), "it to fit")

    with shown(game_id, replay) as address:
        firefox.get(f"{address}#move=40")
        find(".counter")
        resize(DESKTOP)
        find("[aria-label='Next turn']").click()
        move = int(find(".counter").text.split()[0])
        find(".mark.changed")
        assert move > 40 and firefox.execute_script(RINGS_FIT)
        # Firefox clicks a focused button when the space bar comes up.
        press(Keys.SPACE, Keys.SPACE, Keys.END)
        assert find(".counter").text.split()[0] == str(len(lines_of(replay, "decision")))
        assert result_of(replay) in find(".verdict").text
        resize(PHONE)
        resize(DESKTOP)

        press(Keys.HOME)
        seat = lines_of(replay, "decision")[0]["seat"]
        Select(find("[aria-label='Whose view']")).select_by_value(str(seat))
        find(".had .chosen")
        firefox.find_element("link text", "Play from here").click()
        find(".moves button")
        at = find(".viewer").get_attribute("data-at")
        ActionChains(firefox).move_to_element(find(".mark.legal")).click().perform()
        if find(".menu").is_displayed():
            find(".menu button").click()
        wait_for(lambda: find(".viewer").get_attribute("data-at") != at, "the move")
        assert "cannot be drawn" not in find(".viewer").text
    assert errors == []
