"""In a browser: each move has a place on the board, whose names are the narration's."""

import msgspec
import pytest

from engines.manila import GAME, labels
from tests.engines.manila.prompts import random_positions
from tests.support.browser import chromium, open_page
from tests.support.seated import rings, seated, sight_of

# The moves for which a click on the middle of a target would not offer that move.
MISSED = """async (given) => {
    const { createBoard } = await import("/static/ladder/viewer/board.js");
    const { components, names, positions } = JSON.parse(given);
    const board = await createBoard("manila", components, names);
    document.querySelector(".boards").replaceWith(board.element);
    return positions.flatMap(({ view, moves }) => {
        board.show({ view, moves });
        return moves.filter((move) => {
            const things = board.targets(move);
            const isTarget = (element) =>
                element?.dataset.thing.split(" ").some((name) => things.includes(name));
            const selector = things.map((name) => `[data-thing~="${name}"]`).join();
            const box = board.frame.querySelector(selector).getBoundingClientRect();
            return !isTarget(board.legalAt(box.x + box.width / 2, box.y + box.height / 2));
        });
    });
}"""
NAMES = """async ([islands, cells, shapes]) => {
    const labels = await import("/static/games/manila/labels.js");
    return [labels.TILE_TITLES, islands.map(labels.islandLabel), cells.map(labels.cellLabel),
        shapes.map(labels.shapeLabel)];
}"""


@pytest.fixture(scope="module")
def page():
    with chromium() as browser, open_page(browser) as opened:
        yield opened


def opening_until(kind):
    """The indexes of first moves up to such a prompt, and the seat that it is put to."""
    state, indexes = GAME.start(2, "seated"), []
    while state.pending[-1].kind != kind:
        moves = state.legal_moves()
        fields = [i for i, move in enumerate(moves) if getattr(move, "action", "") == "field"]
        indexes.append(fields[0] if fields else 0)
        state.apply(moves[indexes[-1]])
    return indexes, state.to_act


def test_a_field_is_previewed_where_it_is_then_laid(page):
    opening, seat = opening_until("placement")
    with seated("manila", opening=opening, seat=seat) as (address, sitting):
        page.goto(address)
        page.wait_for_selector(".mark.legal")
        before = sight_of(sitting, seat)
        spots = rings(page, "legal")
        assert len(spots) == len(before["asked"]["moves"])
        page.mouse.move(*spots[-1][1:])
        previewed = page.locator(".ghost .field path").first.get_attribute("d")
        assert sight_of(sitting, seat)["at"] == before["at"]
        page.mouse.click(*spots[-1][1:])
        page.wait_for_selector(f".mark.changed[data-marks='field-{first_cell(before)}']")
        assert page.locator(f".field[data-thing] path[d='{previewed}']").count() == 1
        page.goto("about:blank")


def first_cell(sight):
    return ",".join(map(str, sight["asked"]["moves"][-1]["move"]["cells"][0]))


def test_every_kind_of_move_has_a_target_and_the_names_agree(page):
    positions = {}
    for state in random_positions(3, "words"):
        for move in state.legal_moves():
            positions[move.type] = {"view": state.view(state.to_act), "moves": [move]}
    assert len(positions) == len(GAME.move_types)
    given = {
        "components": GAME.components,
        "names": list("abc"),
        "positions": [*positions.values()],
    }
    islands, cells, shapes = list(range(30)), [(0, 0), (25, 9), (26, 33)], [*GAME.components.shapes]
    with seated("manila") as (address, _):
        page.goto(address)
        page.wait_for_selector(".mark.legal")
        assert page.evaluate(MISSED, msgspec.json.encode(given).decode()) == []
        assert page.evaluate(NAMES, [islands, [list(cell) for cell in cells], shapes]) == [
            labels.TILE_TITLES,
            [*map(labels.island_label, islands)],
            [*map(labels.cell_label, cells)],
            [*map(labels.shape_label, shapes)],
        ]
        page.goto("about:blank")
