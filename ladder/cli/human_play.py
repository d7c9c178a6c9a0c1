"""`ladder play GAME human BOT`: a seat in the browser, with no site."""

import threading
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from ladder.cli import local_play as local
from ladder.cli.errors import Refusal
from ladder.web.local_pages import SeatPages
from ladder.web.standalone import LocalServer
from workers.local_sitting import LocalSitting
from workers.referee import Result


def play(
    terms: local.Terms,
    seated: Sequence[local.Contender],
    browser: bool,
    report: Callable[[Result], None],
) -> None:
    """Reports as soon as the game ends, and serves its last position and replay until Ctrl-C."""
    seed = terms.deal(0)
    bots = {seat: each.seat(seed) for seat, each in enumerate(seated) if not each.is_human}
    sitting = LocalSitting(terms.plan(seated, seed), bots)
    with LocalServer(terms.game) as server, closing(sitting):
        addresses = {
            seat: server.add(SeatPages(server, sitting, seat))
            for seat in range(len(seated))
            if seat not in bots
        }
        serving = threading.Thread(target=server.serve_forever, daemon=True)
        serving.start()
        local.tell(*(f"Seat {seat} is at {address}" for seat, address in addresses.items()))
        if browser:
            webbrowser.open(addresses[min(addresses)])
        sitting.wait()
        if sitting.result is None:
            raise Refusal(sitting.failure)
        report(sitting.result)
        local.tell("The page has the replay until Ctrl-C.")
        with suppress(KeyboardInterrupt):
            while serving.is_alive():
                serving.join(1)
        server.shutdown()
