"""The board in a browser: what can be pointed at, and what pointing shows."""

from collections import Counter
from typing import get_args

import msgspec
import pytest

from engines.manifest import GAME
from engines.manifest.components import Ability
from tests.engines.manifest.support import varied_positions
from tests.support.browser import DESKTOP, PHONE, chromium, open_page
from tests.support.seated import seated

LIST_ONLY = {"accept", "decline_loot", "done", "end_turn", "keep"}
# The types of the moves that have no target, and the moves whose targets are not drawn.
CHECK_TARGETS = """async (given) => {
    const { draw, targets, about } = await import("/static/games/manifest/board.js");
    const [components, decisions] = JSON.parse(given);
    const [listed, lost] = [new Set(), []];
    for (const [view, moves] of decisions) {
        const table = { view, moves, components, names: [..."abcde"] };
        const things = [...draw(table).querySelectorAll("[data-thing]")];
        const drawn = new Set(things.flatMap((thing) => thing.dataset.thing.split(" ")));
        for (const move of moves) {
            const aims = targets(move, table);
            if (!aims.length) listed.add(move.type);
            if (!aims.every((aim) => drawn.has(aim))) lost.push(move);
            about(move, table, view.seat);
        }
    }
    return [[...listed], lost];
}"""
IN_SIGHT = """(elements) => elements.map((element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const corners = [[left + 6, top + 6], [right - 6, bottom - 6]];
    return corners.every(([x, y]) => element.contains(document.elementFromPoint(x, y)));
})"""


@pytest.fixture(scope="module")
def page():
    with (
        chromium() as browser,
        seated("manifest", 5) as (address, _),
        open_page(browser) as opened,
    ):
        opened.goto(address)
        opened.wait_for_selector(".moves button")
        yield opened


def test_every_move_that_does_something_has_a_target_that_is_drawn(page):
    seen, decisions = Counter(), []
    for state in varied_positions():
        moves = state.legal_moves()
        kinds = [(state.prompts[-1].type, move.type) for move in moves]
        if any(seen[kind] < 2 for kind in kinds):
            seen.update(set(kinds))
            decisions.append((state.view(state.to_act), moves))
    given = msgspec.json.encode([GAME.components, decisions]).decode()
    listed, lost = page.evaluate(CHECK_TARGETS, given)
    assert (set(listed), lost) == (LIST_ONLY, [])


def test_every_ability_has_its_words(page):
    words = "async () => (await import('/static/games/manifest/abilities.js')).ABILITIES"
    assert set(page.evaluate(words)) == set(get_args(Ability))


def test_a_seat_sees_its_cards_and_a_contract_lights_its_ports(page):
    page.set_viewport_size(DESKTOP)
    own = page.locator("[data-sheet=seat-0]")
    assert own.locator(".face").evaluate_all(IN_SIGHT) == [True] * 7
    card = own.locator(".face.contract").first
    contract = GAME.board.contracts[card.get_attribute("title")]
    card.hover()
    ports = {contract.destination, *GAME.board.sources[contract.cargo[0]]}
    assert page.locator(".route circle").count() == len(ports)
    assert all(port in page.locator(".reading").text_content() for port in ports)


def test_a_phone_has_the_whole_map_in_sight(page):
    page.set_viewport_size(PHONE)
    page.get_by_role("button", name="Map").click()
    assert page.locator(".chart").evaluate_all(IN_SIGHT) == [True]
    assert page.locator(".globe").evaluate("(map) => map.scrollWidth <= map.clientWidth")
