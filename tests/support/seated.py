"""A person's seat in the browser, against house bots on this machine."""

import json
import threading
from contextlib import closing, contextmanager

import msgspec

from engines.messages import Clock, Limits
from engines.replay import SeatInfo
from ladder.web.local_pages import SeatPages
from ladder.web.standalone import LocalServer
from workers.local_sitting import LocalSitting
from workers.referee import Plan
from workers.seats.house import HouseSeat
from workers.tickets import Step

TARGETS = """async ([game, given]) =>
    (await import(`/static/games/${game}/board.js`)).targets(...JSON.parse(given)) ?? []"""
# Where to point for each ring of a kind.
RINGS = """(kind) => [...document.querySelectorAll(`.mark.${kind}`)].map((ring) => {
    const box = ring.getBoundingClientRect();
    return [ring.dataset.marks, box.left + box.width / 2, box.top + box.height / 2];
})"""


def sight_of(sitting, seat=0):
    """What a page that is opened now would be sent."""
    return json.loads(msgspec.json.encode(sitting.sight(seat, 0)))


@contextmanager
def seated(game_id, players=2, options=None, seed="seated", opening=(), seat=0):
    """The seat's address, and the sitting. `opening` has the indexes of the moves made so far."""
    seats = [SeatInfo(f"greedy-{n}", None, "house") for n in range(players)]
    seats[seat] = SeatInfo("ada", None, "human")
    plan = Plan("1", game_id, options or {}, seed, Clock(), Limits(), seats)
    bots = {n: HouseSeat("greedy", luck=seed) for n in range(players) if n != seat}
    sitting = LocalSitting(plan, bots, map(Step, opening))
    with LocalServer(game_id) as server, closing(sitting):
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server.add(SeatPages(server, sitting, seat)), sitting
        finally:
            server.shutdown()


def rings(page, kind):
    """The things that have such a ring, each with the point at its middle."""
    return page.evaluate(RINGS, kind)


def make_move(page, game_id, sight, index):
    """By pointing if the move has a target, and then True. Else from the list."""
    offer = sight["asked"]["moves"][index]
    button = page.locator(f".moves [data-index='{index}']")
    # As pointing at it in the list does, this turns to its sheet and scrolls to it.
    button.dispatch_event("pointerenter")
    text = button.text_content()
    table = {"view": sight["view"], "names": sight["names"], "components": sight["components"]}
    table["moves"] = [each["move"] for each in sight["asked"]["moves"]]
    things = page.evaluate(TARGETS, [game_id, json.dumps([offer["move"], table])])
    if not things:
        button.click()
        return False
    spots = [(x, y) for names, x, y in rings(page, "legal") if {*names.split()} & {*things}]
    assert spots, f"Nothing is lit for {offer}, whose targets are {things}."
    page.mouse.click(*spots[0])
    if page.locator(".menu").is_visible():
        page.locator(".menu").get_by_role("button", name=text, exact=True).first.click()
    return True
