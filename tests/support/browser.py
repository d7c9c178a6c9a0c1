"""Playwright on the system's Chromium."""

import shutil
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from engines.messages import Clock, Limits
from engines.replay import SeatInfo
from ladder.web.local_pages import viewer_server
from workers.referee import Plan, play_match
from workers.seats.house import HouseSeat

DESKTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 720}
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
RUN_AXE = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map((at) => `${id}: ${at.html} ${at.failureSummary}`))"""

expect.set_options(timeout=120_000)


@contextmanager
def chromium():
    # The shell is the same engine without the browser's own windows, and takes half the CPU.
    found = map(shutil.which, ("chromium-headless-shell", "chromium"))
    program = next(filter(None, found), None) or pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=["--disable-quic", "--disable-gpu"]
        )
        yield browser
        browser.close()


def serious_faults(page):
    """What axe-core finds, in the page as it stands."""
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run `make node_modules`")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    # Or a colour might be caught half-way through its transition.
    page.evaluate("document.getAnimations().forEach((each) => each.cancel())")
    return page.evaluate(RUN_AXE)


@contextmanager
def open_page(browser, **context_options):
    """A page on which any console error fails the test."""
    context = browser.new_context(**{"viewport": DESKTOP} | context_options)
    page, errors = context.new_page(), []
    page.set_default_timeout(60_000)
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error.stack))
    try:
        yield page
    finally:
        context.close()
    assert errors == [], errors


def greedy_replay(game_id, players, options=None, seed="viewer", names=None):
    names = names or ["ada-bot", "greedy", "deep-thought", "random-walk", "mole"][:players]
    seats = [SeatInfo(name, 1, "house") for name in names]
    plan = Plan("1", game_id, options or {}, seed, Clock(), Limits(), seats)
    return play_match(plan, [HouseSeat("greedy", luck=seed) for _ in seats]).replay


@contextmanager
def shown(game_id, replay):
    """The address of the viewer, as `ladder replay show` serves it."""
    server, address = viewer_server("A replay", game_id, replay)
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    with server:
        try:
            yield address
        finally:
            server.shutdown()
