"""From a click on a move to the drawn answer, against `greedy`, in Chromium on a quiet site."""

import statistics
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

from benchmarks.speed import site
from benchmarks.speed.figures import Figure, Scale
from engines import game_ids
from engines.chance import Chance
from ladder.accounts.services import create_user
from ladder.bots.models import Bot
from ladder.bots.services import ensure_house_bots
from ladder.friendlies import opening
from tests.support.browser import DESKTOP, chromium

# Clicks a move, and gives the milliseconds until the frame after the answer was drawn.
TIME_A_MOVE = """(share) => new Promise((resolve) => {
    const buttons = document.querySelectorAll(".moves button");
    if (!buttons.length) return resolve(null);
    const began = performance.now();
    const painted = () => setTimeout(() => resolve(performance.now() - began));
    new MutationObserver((_, observer) => {
        observer.disconnect();
        requestAnimationFrame(painted);
    }).observe(document.querySelector(".viewer"), { attributeFilter: ["data-at"] });
    buttons[Math.floor(share * buttons.length)].click();
})"""


def measure(scale: Scale) -> Iterator[Figure]:
    ensure_house_bots()
    user = create_user("ada", "correct horse battery")
    seats = {
        game: opening.start(
            user, game, [opening.Person.YOU, Bot.objects.get(name=f"{game}-greedy")]
        )
        for game in game_ids()
    }
    port = urlsplit(settings.SITE_URL).port
    with site.running("ladder", "serve", "web", f"--port={port}", port=port), chromium() as browser:
        for game, chair in seats.items():
            page = browser.new_page(viewport=DESKTOP)
            page.goto(settings.SITE_URL + chair.get_absolute_url())
            times = sorted(_times(page, scale.pick(120, quick=3)))
            page.close()
            slow = times[int(0.95 * len(times))]
            yield Figure(f"95% of moves are answered within, {game}", slow, "ms", at_most=300)
            yield Figure("… half of them within", statistics.median(times), "ms")
            yield Figure("… all of them within", times[-1], "ms")


def _times(page: Any, moves: int) -> Iterator[float]:
    chance = Chance("friendly", "moves")
    page.wait_for_selector(".moves button")
    for _ in range(moves):
        if (ms := page.evaluate(TIME_A_MOVE, chance.below(1000) / 1000)) is None:
            return
        yield ms
