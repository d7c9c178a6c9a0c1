"""Each board shows the pieces that a view holds, and fits the screen."""

import gzip
import json
import re
from collections import Counter

import msgspec
import pytest
from playwright.sync_api import expect

from engines.chance import Chance
from engines.manhattan_project.names import name_of
from engines.registry import get_game
from tests.support.browser import DESKTOP, PHONE, chromium, greedy_replay, open_page, shown

HOSTILE = "<img src=x onerror=alert(1)>"
NAMES = [HOSTILE, "w" * 40, "third", "fourth", "fifth"]

# Draws a view as the viewer does, for the positions that no greedy replay holds.
DRAW = """async ([game, table]) => {
    const { draw } = await import(`/static/games/${game}/board.js`);
    document.querySelector(".board").replaceChildren(draw(JSON.parse(table)));
}"""
# A piece is known by its tooltip or its accessible name.
LABELS = """(selectors) => selectors.map((selector) =>
    [...document.querySelectorAll(`.board ${selector}`)].map((piece) =>
        piece.ariaLabel ?? piece.title ?? piece.querySelector("title")?.textContent ?? ""))"""
# What a misread field, or a name taken for markup, leaves behind.
SLIPS = r"(board) => board.querySelector('img') ?? board.innerHTML.match(/undefined|NaN|\[object/)"


def panel(seat):
    return f".player:nth-child({seat + 1})"


def manifest_pieces(view, components):
    on_both_edges = {
        place["id"] for place in components["places"] if abs(place["longitude"]) == 180
    }
    ships = [
        f"{NAMES[seat]}: ship {'AB'[number]} at {ship['at']}"
        for seat, company in enumerate(view["companies"])
        for number, ship in enumerate(company["ships"])
        if ship["at"]
        for _ in range(2 if ship["at"] in on_both_edges else 1)
    ]
    yield ".world .ship", ships
    yield ".pile .face", [contract for pile in view["display"] for contract in pile]
    yield ".market .face", [card for card in view["market"] if card]
    yield ".die", [f"Die: {face}" for face in view["dice"] or []]
    yield ".supply .amount", [f"{count} {cargo}" for cargo, count in view["supply"].items()]
    for seat, company in enumerate(view["companies"]):
        stowed = [
            f"{cargo} in hold {number}"
            for ship in company["ships"]
            for number, hold in enumerate(ship["holds"], 1)
            for cargo in hold
        ]
        hand, contracts = company["hand"], company["contracts"]
        face_up = company["known_contracts"] if contracts is None else contracts
        donated = [company["donation"]] if company["donation"] else []
        face_down = len(company["contract_prices"]) + bool(company["donation_price"])
        own = f"[data-sheet=seat-{seat}]"
        yield f"{own} .stowed", stowed
        yield f"{own} .face.action", (hand or []) + company["played"]
        yield f"{own} .back.action", company["hand_size"] - len(hand or [])
        yield f"{own} .face.contract", face_up + donated + company["completed"]
        yield f"{own} .back.contract", face_down - len(face_up + donated)


def manila_pieces(view, components):
    covered = {tuple(cell) for field in view["fields"] for cell in field["cells"]}
    growing = [
        components["plants"][int(mark) - 1]
        for y, row in enumerate(view["map"])
        for x, mark in enumerate(row)
        if mark.isdigit() and (x, y) not in covered
    ]
    yield ".archipelago .plant", growing
    yield ".archipelago .field", len(view["fields"])
    yield ".island", len(view["islands"])
    yield ".island.finished", len(view["finished_islands"])
    yield ".offer .cube", view["action_space"]
    yield ".tower .cube", view["tower"]
    yield ".cube", 49
    yield ".city .tile", sum(map(len, view["tile_slots"]))
    pieces = []
    for seat, player in enumerate(view["players"]):
        sites = {kind: player[f"{kind}s"] for kind in ("post", "warehouse")}
        sites["ship"] = player["ships"].values()
        pieces += [
            f"{NAMES[seat]}: {kind} at {chr(ord('A') + x)}{y + 1}"
            for kind in sites
            for x, y in sites[kind]
        ]
        yield f".step:nth-child({player['track'] + 1}) .marker:has([fill*='seat-{seat}'])", 1
        yield f"{panel(seat)} .held", list(Counter(player["holding"]).elements())
        yield f"{panel(seat)} .sandbag", player["sandbags"]
        yield f"{panel(seat)} .vacated", len(player["warehouses"])
        yield f"{panel(seat)} .tile", len(player["tiles"])
    yield ".archipelago .piece", pieces


def crew(workers):
    return [
        f"{'Contractor' if worker['owner'] is None else NAMES[worker['owner']]}: {worker['kind']}"
        for worker in workers
    ]


def manhattan_pieces(view, components):
    for space in components["spaces"]:
        workers = view["board"].get(space["id"], [])
        yield f".space[title='{name_of(space['id'])}'] .worker", crew(workers)
    yield ".stall .building", [*map(name_of, view["market"])]
    drafting = view["prompt"] and view["prompt"]["decision"] == "draft"
    row = view["drafts"][-1]["row"] if drafting else view["bomb_row"]
    yield ".designs .face", [*map(name_of, row)]
    for seat, nation in enumerate(view["nations"]):
        stocks = ("yellowcake", "uranium", "plutonium", "fighters", "bombers", "spies")
        yield f"{panel(seat)} .goods .amount", [f"{nation[name]} {name}" for name in stocks]
        for building in nation["buildings"]:
            card, damage = f"{panel(seat)} [title='{name_of(building['id'])}']", building["damage"]
            yield card, 1
            yield f"{card} .worker", crew(building["workers"])
            yield f"{card} .damage > *", [f"{damage} damage"] if damage else []
        at_home = sum(nation["workers"].values()) + sum(nation["contractors"].values())
        yield f"{panel(seat)} .barracks .worker", at_home
        yield f"{panel(seat)} .bomb.built", [name_of(bomb["id"]) for bomb in nation["bombs"]]
        yield f"{panel(seat)} .test-counter", int(nation["test"] is not None)
        yield f"{panel(seat)} .bomb.design", [*map(name_of, nation["hand"] or [])]
        hidden = nation["hand_size"] - len(nation["hand"] or [])
        yield f"{panel(seat)} .back", [f"Secret designs: {hidden}"] if hidden else []


# Each gives selectors, with the labels or else the number of the pieces that they should find.
PIECES = {
    "manifest": manifest_pieces,
    "manila": manila_pieces,
    "manhattan-project": manhattan_pieces,
}
TABLES = {
    "manifest-standard": ("manifest", 5, {"mode": "standard"}),
    "manifest-expert": ("manifest", 5, {"mode": "expert"}),
    "manila": ("manila", 4, {}),
    "manhattan-project": ("manhattan-project", 5, {}),
}


def assert_shows(page, game_id, view, components):
    selectors, expected = zip(*PIECES[game_id](view, components), strict=True)
    found = page.evaluate(LABELS, selectors)
    for selector, wanted, labels in zip(selectors, expected, found, strict=True):
        if isinstance(wanted, int):
            assert len(labels) == wanted, selector
        else:
            assert sorted(labels) == sorted(wanted), selector
    assert page.locator(".board").evaluate(SLIPS) is None
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def spectator_views(game_id, players, options):
    """From a game of random moves, which stops mid-turn and does what greedy avoids."""
    state, chance = get_game(game_id).start(players, "boards", options), Chance("boards", "moves")
    for moves_made in range(1201):
        if moves_made in (2, 1200) or state.to_act is None:
            yield json.loads(msgspec.json.encode(state.view(None)))
        if state.to_act is None:
            return
        moves = state.legal_moves()
        state.apply(moves[chance.below(len(moves))])


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.mark.parametrize("table", TABLES)
def test_a_board_shows_its_pieces_to_replays_and_spectators(browser, table):
    game_id, players, options = TABLES[table]
    names = NAMES[:players]
    replay = greedy_replay(game_id, players, options, names=names)
    header, *lines = map(json.loads, gzip.decompress(replay).splitlines())
    snapshots = [line["state"] for line in lines if line["type"] == "snapshot"]
    components, last = header["components"], len(snapshots) - 1

    with shown(game_id, replay) as address, open_page(browser) as page:
        page.goto(address)
        for turn, screen in [(0, DESKTOP), (last // 2, PHONE), (last, PHONE)]:
            page.set_viewport_size(screen)
            page.goto(f"{address}#turn={turn}")
            expect(page).to_have_url(re.compile("#move="))
            assert_shows(page, game_id, snapshots[turn], components)
        for view in spectator_views(game_id, players, options):
            # As text, which Playwright carries many times faster than nested values.
            seen = json.dumps({"view": view, "components": components, "names": names})
            page.evaluate(DRAW, [game_id, seen])
            assert_shows(page, game_id, view, components)
