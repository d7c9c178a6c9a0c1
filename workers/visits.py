"""A worker's part in friendlies: it answers for their bots, and holds no thread in between."""

import logging
import threading
import time
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, cast

import msgspec

from engines import get_game
from engines.messages import Decide
from workers.hosting.host import Host
from workers.seats.base import PlatformFault, Seat
from workers.seats.house import HouseSeat
from workers.service import Refused, Service, Unreachable
from workers.sitting import Guest
from workers.tickets import Question, Visit

logger = logging.getLogger(__name__)

# They take CPU beside the matches, which have a core each.
VISITS_AT_ONCE = 2
# After this long a visit makes room for others, and one that has found no room gives up.
VISIT_SECONDS = 5.0
# A bot is kept, frozen, while a person thinks. If it has been let go, it is started afresh.
MOST_BOTS_KEPT = 8
KEPT_SECONDS = 600.0

Guests = dict[int, Guest]


class _Kept(NamedTuple):
    guests: Guests
    expiry: threading.Timer


class Visitor:
    def __init__(self, service: Service, host: Host) -> None:
        self._service, self._host = service, host
        self._room = threading.Semaphore(VISITS_AT_ONCE)
        self._lock = threading.Lock()
        self._visiting: set[int] = set()
        # The longest kept comes first.
        self._kept: dict[int, _Kept] = {}

    def visit(self, friendly: int) -> None:
        with self._lock:
            if friendly in self._visiting:
                return
            self._visiting.add(friendly)
        guests = self._take(friendly)
        try:
            if self._room.acquire(timeout=VISIT_SECONDS):
                try:
                    self._answer(friendly, guests)
                finally:
                    self._room.release()
        except Exception as error:
            foreseen = isinstance(error, PlatformFault)
            logger.warning("Friendly %s waits: %s", friendly, error, exc_info=not foreseen)
            _close(guests)
            if not isinstance(error, Refused | Unreachable):
                with suppress(PlatformFault):
                    self._service.visit(friendly, Visit(failed=True))
        finally:
            self._keep(friendly, guests)
            self._visiting.remove(friendly)

    def _answer(self, friendly: int, guests: Guests) -> None:
        said, deadline = Visit(), time.monotonic() + VISIT_SECONDS
        while True:
            said.heard = {seat: guest.heard for seat, guest in guests.items()}
            if not (question := self._service.visit(friendly, said)):
                return
            start, seat = question.start, question.start.seat
            game = get_game(start.game, start.rules_version)
            types = cast(Any, Decide)[game.view_type, game.move_type, game.event_type]
            decide = msgspec.json.decode(question.decide, type=types)
            if seat not in guests:
                guests[seat] = Guest(self._seat(friendly, question))
            said = Visit(at=decide.id)
            said.answer = guests[seat].answer(start, decide)
            said.answer.detail, said.leaving = "", time.monotonic() > deadline
            if said.answer.fault:
                guests.pop(seat).seat.close()

    def _seat(self, friendly: int, question: Question) -> Seat:
        if question.bot.kind == "house":
            return HouseSeat(question.bot.program)
        fetch = partial(self._service.fetch_friendly_archive, friendly)
        return self._host.seat(self._host.build(question.bot.program, fetch), question.start.game)

    def _take(self, friendly: int) -> Guests:
        with self._lock:
            kept = self._kept.pop(friendly, None)
        if kept is None:
            return {}
        kept.expiry.cancel()
        return kept.guests

    def _keep(self, friendly: int, guests: Guests) -> None:
        if not guests:
            return
        expiry = threading.Timer(KEPT_SECONDS, lambda: _close(self._take(friendly)))
        expiry.daemon = True
        with self._lock:
            self._kept[friendly] = _Kept(guests, expiry)
        expiry.start()
        while (oldest := self._one_too_many()) is not None:
            _close(self._take(oldest))

    def _one_too_many(self) -> int | None:
        with self._lock:
            bots = sum(len(kept.guests) for kept in self._kept.values())
            return next(iter(self._kept)) if bots > MOST_BOTS_KEPT else None


def _close(guests: Guests) -> None:
    while guests:
        guests.popitem()[1].seat.close()
