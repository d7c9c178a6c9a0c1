"""The renderer, in a browser: what can be pointed at, what is marked, and what the draft shows."""

import msgspec
import pytest

from engines.manhattan_project import GAME
from engines.manhattan_project import moves as m
from engines.manhattan_project.names import name_of
from tests.engines.manhattan_project.support import V1, V2, go, play, position, wander, work
from tests.support.browser import chromium, open_page
from tests.support.seated import seated

IN_THE_LIST_ALONE = {"end_turn", "decline", "done", "accept", "reject"}
# Runs a function's body for each case, with `draw(view, moves)` and the viewer's own marks at hand.
HARNESS = """async (given) => {
    const [components, cases] = JSON.parse(given);
    const board = await import("/static/games/manhattan-project/board.js");
    const { changedSince, findThings } = await import("/static/ladder/viewer/marks.js");
    const { nameOf } = await import("/static/games/manhattan-project/words.js");
    const names = ["ada", "bo", "cy", "di", "ed"];
    const draw = (view, moves) => board.draw({ view, components, names, moves });
    return cases.map((each) => { BODY });
}"""
# Each move's type, and how many elements it points at. Previews must not fail either.
POINTABLE = """
    const [view, moves] = each, drawing = draw(view, moves);
    return moves.map((move) => {
        board.preview(move, { view, components });
        return [move.type, findThings(drawing, board.targets(move)).length];
    });"""


@pytest.fixture(scope="module")
def page():
    with chromium() as browser, seated(GAME.id) as (address, _), open_page(browser) as opened:
        opened.goto(address)
        yield opened


def run(page, body, cases):
    given = msgspec.json.encode([GAME.components, cases]).decode()
    return page.evaluate(HARNESS.replace("BODY", body), given)


def texts(page, selector, *views):
    body = f"return [...draw(each).querySelectorAll('{selector}')].map((e) => e.textContent);"
    return run(page, body, views)


def decision(state):
    return state.view(state.to_act), state.legal_moves()


def test_every_move_with_a_place_has_one_thing_to_point_at(page):
    paying = position(buildings=["reactor-2"], workers="S", uranium=1, yellowcake=2)
    go(paying, "reactor-2")
    cases, seen = [decision(paying), decision(position(bombs=["P01"]))], set()
    for players in (3, 5):
        for state in wander(players, "wording"):
            if fresh := {move.type for move in state.legal_moves()} - seen:
                seen |= fresh
                cases.append(decision(state))
    found = {tuple(pair) for case in run(page, POINTABLE, cases) for pair in case}
    kinds = [kind.__struct_config__.tag for kind in GAME.move_types]
    assert found == {(kind, int(kind not in IN_THE_LIST_ALONE)) for kind in kinds}


def test_the_board_and_the_narration_use_the_same_names(page):
    sites = [*GAME.catalogue.sites]
    assert run(page, "return nameOf(each);", sites) == [*map(name_of, sites)]


def test_what_an_action_changed_is_marked_and_is_what_its_lines_are_about(page):
    state = position()
    before = state.view(0)
    work(state, "mine-middle")
    body = """
        const [before, after, records] = each, drawing = draw(after);
        const about = records.flatMap((record) => board.about(record, {}, 0));
        return [changedSince(draw(before), drawing), findThings(drawing, about)]
            .map((things) => things.map((thing) => thing.dataset.thing));"""
    rival_share = {"type": "gained", "seat": 1, "goods": {"yellowcake": 1}}
    records = [m.UseSpace("mine-middle"), m.Assign("laborer", False), rival_share]
    records += state.all_events()[-1:]
    [(marked, lit)] = run(page, body, [[before, state.view(0), records]])
    assert marked == ["site-mine-middle", "yellowcake-of-0", "workers-of-0", "yellowcake-of-1"]
    assert lit == marked


def test_a_draft_shows_each_seat_what_it_knows(page):
    state = position(3, workers="ES")
    first, *_ = state.bomb_row
    go(state, "design-bomb")
    play(state, m.DraftBomb(first))
    views = [state.view(seat) for seat in (0, 1, 2, None)]
    assert texts(page, ".drafting .caption .remark", *views) == [
        ["kept", *["passed on"] * 3],
        ["taken", *["in packet"] * 3],
        ["unseen"] * 4,
        ["unseen"] * 4,
    ]
    assert texts(page, ".picker", views[-1]) == [["adapicked", "bopicks", "cywaits"]]


def test_offers_and_deals_are_shown(page):
    state = position(3)
    go(state, "air-strike-left")
    play(state, m.OfferJointStrike(1, 2))
    assert texts(page, ".doing > span", state.view(None)) == [["ada offers a joint strike on cy"]]
    play(state, m.ACCEPT)
    assert texts(page, ".deals .flag", state.view(None)) == [
        ["Truce: bo", "Must strike cy", "Truce: ada", "Must strike cy"]
    ]


def test_the_counters_follow_the_rules_version(page):
    views = [position(game=game, place_streak=3).view(0) for game in (V1, V2)]
    longest, rounds = V2.ruleset.longest_place_streak, V2.ruleset.rounds_to_stall
    assert texts(page, ".stall-count, .streak", *views) == [
        [],
        [f"Stalls in {rounds - 1} rounds", f"Streak 3/{longest}", f"Streak 0/{longest}"],
    ]
