"""A person plays in Chromium, on this machine."""

import gzip
import io
import json
import re
import signal
import subprocess
import sys

import msgspec
import pytest
from playwright.sync_api import expect

from engines import game_ids, get_game
from engines.chance import Chance
from engines.verify import verify
from tests.support.browser import DESKTOP, PHONE, chromium, open_page, serious_faults
from tests.support.seated import make_move, rings, seated, sight_of

# By game: the list in a view that has a part for each seat, and the secrets in that part.
SECRETS = {
    "manhattan-project": ("nations", ["hand"]),
    "manifest": ("companies", ["hand", "contracts"]),
}
OPTIONS = {"manifest": {"length": "short"}}
KEEP_ANSWERS = """window.answers = [];
const plainFetch = fetch;
window.fetch = async (...given) => {
    const response = await plainFetch(...given);
    answers.push(await response.clone().text());
    return response;
};"""
FITS = """() => { const frame = document.querySelector(".frame");
    return frame.scrollHeight <= frame.clientHeight + 1
        && frame.scrollWidth <= frame.clientWidth + 1
        && document.documentElement.scrollHeight <= innerHeight; }"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


def caught_up(page, sitting):
    """The seat's sight, once it is to act or the game is over, and the page shows that."""
    while not ((sight := sight_of(sitting))["asked"] or sight["outcome"]):
        pass
    shows = "(at) => document.querySelector(`[data-at='${at}']:not([aria-busy=true])`)"
    page.wait_for_function(shows, arg=sight["at"], polling=10)
    return sight


def greedy_index(game, sight, chance):
    moves = [msgspec.convert(offer["move"], game.move_type) for offer in sight["asked"]["moves"]]
    return moves.index(game.greedy(msgspec.convert(sight["view"], game.view_type), moves, chance))


def assert_nothing_hidden_came(game_id, answers, replay):
    """Each answer has the seat's own view, and only the events that the seat was to be told."""
    found = verify(replay)
    state = get_game(game_id).start(2, found.header.seed, found.header.options)
    lines = [json.loads(line) for line in gzip.decompress(replay.getvalue()).splitlines()]
    moves = [line["move"] for line in lines if line["type"] == "decision"]
    views, kept_back = [plain(state.view(0))], 0
    records = [plain([getattr(event, "move", event) for event in state.events(0)])]
    for move in moves:
        state.apply(msgspec.convert(move, get_game(game_id).move_type))
        views.append(plain(state.view(0)))
        records.append(plain([getattr(event, "move", event) for event in state.events(0)]))
        kept_back += state.events(0) != state.all_events()
    for answer in map(json.loads, answers):
        at, told = answer["at"], answer["told"]
        assert answer["view"] == views[at - 1]
        assert [[line["record"] for line in each["lines"]] for each in told] == records[
            at - len(told) : at
        ]
        seats, secrets = SECRETS.get(game_id, ("players", []))
        assert all(answer["view"][seats][1][secret] is None for secret in secrets)
    assert found.header.seed not in "".join(answers)
    assert bool(kept_back) == (game_id in SECRETS)


def plain(value):
    return json.loads(msgspec.json.encode(value))


@pytest.mark.timeout(900)
@pytest.mark.parametrize("game_id", game_ids())
def test_a_game_is_played_to_its_end_by_pointing_and_no_hidden_card_reaches_the_page(
    browser, game_id
):
    game, chance, pointed = get_game(game_id), Chance("pointing", "moves"), []
    playing = seated(game_id, options=OPTIONS.get(game_id), seed="a-secret-deal")
    with playing as (address, sitting), open_page(browser) as page:
        page.add_init_script(KEEP_ANSWERS)
        page.goto(address)
        while (sight := caught_up(page, sitting))["asked"]:
            if len(pointed) == 30:
                assert page.evaluate(FITS) and serious_faults(page) == []
                page.set_viewport_size(PHONE)
                page.emulate_media(color_scheme="dark")
                page.wait_for_selector(".boards.narrow")
                assert serious_faults(page) == []
            elif len(pointed) == 50:
                page.set_viewport_size(DESKTOP)
                page.wait_for_selector(".boards:not(.narrow)")
            pointed.append(make_move(page, game_id, sight, greedy_index(game, sight, chance)))
            while sight_of(sitting)["at"] == sight["at"]:
                page.wait_for_timeout(5)
        expect(page.locator(".verdict")).to_contain_text(re.compile("wins|share"))
        answers = page.evaluate("answers")
    assert sum(pointed) > 0.7 * len(pointed) > 40 and not any(sitting.result.faults)
    assert_nothing_hidden_came(game_id, answers, io.BytesIO(sitting.result.replay))


def test_a_finger_sees_a_field_before_it_is_laid(browser):
    game, chance = get_game("manila"), Chance("field", "moves")
    state, opening = game.start(2, "seated"), []
    while (state.to_act, state.legal_moves()[0].type) != (0, "place_field"):
        move = game.greedy(state.view(state.to_act), state.legal_moves(), chance)
        opening.append(state.legal_moves().index(move))
        state.apply(move)
    with (
        seated("manila", opening=opening) as (address, sitting),
        open_page(browser, viewport=PHONE, has_touch=True) as page,
    ):
        page.goto(address)
        at = caught_up(page, sitting)["at"]
        ghosts = page.locator("[data-previews] > *")
        expect(ghosts).to_have_count(0)
        page.touchscreen.tap(*rings(page, "legal")[0][1:])
        expect(ghosts).to_have_count(1)
        assert sight_of(sitting)["at"] == at
        page.locator(".menu button").first.tap()
        expect(page.locator(".viewer")).not_to_have_attribute("data-at", str(at))


def test_a_game_with_no_renderer_is_played_by_keyboard(browser, shelf):
    (shelf.add("duel") / "web" / "board.js").unlink()
    with seated("duel") as (address, sitting), open_page(browser) as page:
        page.goto(address)
        caught_up(page, sitting)
        page.get_by_role("button", name="Hint").press("Enter")
        expect(page.locator(".hinted")).to_be_focused()
        while (sight := caught_up(page, sitting))["asked"]:
            page.keyboard.press("Enter")
            expect(page.locator(".viewer")).not_to_have_attribute("data-at", str(sight["at"]))
        assert serious_faults(page) == [] and sitting.result.faults == [None, None]


def test_ladder_play_seats_a_human_against_a_bot_on_this_machine(browser, tmp_path):
    (tmp_path / "bot.py").write_text("from ladder.sdk import run\nrun(lambda turn: turn.moves[-1])")
    command = [sys.executable, "-m", "ladder", "play", "manila", "human", tmp_path / "bot.py"]
    command += ["--seed=s", "--no-browser", "--json", "--replay", tmp_path / "game.gz"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process, browser.new_context() as tabs:
        try:
            address = next(line for line in process.stderr if "http" in line).split()[-1]
            page, stale = tabs.new_page(), tabs.new_page()
            stale.add_init_script("addEventListener('focus', (e) => e.stopImmediatePropagation())")
            for each in (stale, page):
                each.goto(address)
                expect(each.locator(".story h2")).to_have_text("Your move")
            at = page.locator(".viewer").get_attribute("data-at")
            page.locator(".moves button").first.dblclick()
            expect(page.locator(".viewer")).not_to_have_attribute("data-at", at)
            expect(page.locator(".narration")).to_contain_text("human")
            stale.locator(".moves button").last.click()
            expect(stale.get_by_role("alert")).to_contain_text("moved on")
            page.reload()
            page.on("dialog", lambda dialog: dialog.accept())
            page.get_by_role("button", name="Resign").click()
            page.get_by_role("link", name="Watch the replay").click()
            expect(page.locator(".counter")).to_be_visible()
            (game,) = json.loads(process.stdout.readline())["games"]
            process.stderr.readline()
        finally:
            process.send_signal(signal.SIGINT)
    assert (game["decisions"][0], game["places"]) == (1, [2, 1])
    assert verify(tmp_path / "game.gz").header.seats[0].kind == "human"
