"""The bots connected to this gateway, and the one loop that keeps the database in step.

Whatever piles up between two rounds of that loop goes in one query of each kind. So a flood of
connections or of bad keys costs the database a few queries a second, and locks nobody out.
"""

import asyncio
import itertools
import logging
import secrets
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any, TypeVar

from django.db import Error as DatabaseError
from django.db import close_old_connections
from django.utils import timezone

from ladder.bots import presence
from ladder.bots.presence import KeyHolder, Offer
from ladder.bots.services import hash_key
from ladder.gateway import connection as endings
from ladder.gateway import limits, news
from ladder.gateway.checks import DATABASE_PATIENCE_SECONDS, Checks
from ladder.gateway.connection import Connection, Ending
from ladder.matches import passes
from ladder.matches.models import Match, Seat
from ladder.matches.passes import Pass
from protos.tabletop.v1.bot_pb2 import PlayResponse

REVIEW_EVERY_SECONDS = 2.0
BETWEEN_ROUNDS_SECONDS = 0.05
AFTER_FAILURE_SECONDS = 0.5

logger = logging.getLogger(__name__)
T = TypeVar("T")


class Roster:
    def __init__(self, address: str) -> None:
        self._address = address
        self._prefix = f"{secrets.token_hex(8)}-"
        self._serials = itertools.count()
        self._connections: dict[int, Connection] = {}
        # Every bot that has been here. If it is not here now, that is its own doing.
        self._seen: defaultdict[int, limits.Allowance] = defaultdict(limits.connections_per_bot)
        self._open_streams: Counter[int] = Counter()
        self._bot_keys: Checks[str, KeyHolder] = Checks(
            partial(self._query, presence.key_holders), endings.BAD_KEY, self.note_change
        )
        self._passes = Checks(self._valid_passes, endings.NO_PASS, self.note_change)
        # What the database has been told, by connection id.
        self._recorded: dict[str, Offer] = {}
        self._drained_before: set[Connection] = set()
        self._changed = asyncio.Event()
        self._database = ThreadPoolExecutor(1, thread_name_prefix="database")
        self._accepting_since: datetime | None = None
        self._stopping = False

    def find(self, bot_id: int) -> Connection | None:
        connection = self._connections.get(bot_id)
        return None if connection is None or connection.ending.done() else connection

    def saw_leave(self, bot_id: int) -> bool:
        return bot_id in self._seen and not self._stopping

    async def admit(self, key: str) -> Connection | Ending:
        key_hash = hash_key(key)
        bot = await self._bot_keys.ask(key_hash)
        if isinstance(bot, Ending):
            return bot
        if self._stopping:
            return endings.STOPPING
        older = self._connections.get(bot.bot_id)
        if older is None and len(self._connections) >= limits.MAX_BOTS:
            return endings.FULL
        if self._open_streams[bot.bot_id] >= limits.MAX_STREAMS_PER_BOT:
            return endings.TOO_OFTEN
        if not self._seen[bot.bot_id].take():
            return endings.TOO_OFTEN
        if older is not None:
            older.end(endings.REPLACED)
        connection = Connection(f"{self._prefix}{next(self._serials)}", bot, key_hash)
        self._connections[bot.bot_id] = connection
        self._open_streams[bot.bot_id] += 1
        connection.ending.add_done_callback(lambda _: self._remove(connection))
        self.note_change()
        return connection

    async def why_not_relay(self, shown: Pass) -> Ending | None:
        return await self._passes.ask(shown)

    def hang_up(self, connection: Connection) -> None:
        """The stream of an admitted bot is over."""
        connection.end(endings.LEFT)
        self._open_streams[connection.bot.bot_id] -= 1

    def _remove(self, connection: Connection) -> None:
        # The bots that we send away keep their rows, which excuse their absence.
        if self._connections.get(connection.bot.bot_id) is connection and not self._stopping:
            del self._connections[connection.bot.bot_id]
            self.note_change()

    def note_change(self) -> None:
        self._changed.set()

    async def keep_in_step(self, report_health: Callable[[bool], Awaitable[None]]) -> None:
        review_at = 0.0
        failing = False
        while True:
            self._changed.clear()
            try:
                await self._bot_keys.answer_all()
                await self._passes.answer_all()
                await self._record_changes()
                if time.monotonic() >= review_at:
                    await self._review()
                    review_at = time.monotonic() + REVIEW_EVERY_SECONDS
                    await report_health(True)
            except DatabaseError as error:
                if not failing:
                    logger.warning("The database is away; matches go on: %s", error)
                failing, review_at, self._accepting_since = True, 0.0, None
                self._turn_away(endings.CANNOT_CHECK)
                await report_health(False)
                await asyncio.sleep(AFTER_FAILURE_SECONDS)
                continue
            failing = False
            await asyncio.sleep(BETWEEN_ROUNDS_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(review_at - time.monotonic()):
                    await self._changed.wait()

    async def stop(self) -> None:
        """Send every bot away. Call it once `keep_in_step` has been cancelled."""
        self._stopping = True
        self._turn_away(endings.STOPPING)
        for connection in self._connections.values():
            connection.end(endings.STOPPING)
        with suppress(DatabaseError, TimeoutError):
            async with asyncio.timeout(DATABASE_PATIENCE_SECONDS):
                await self._record_changes()
                await self._query(presence.expire, self._prefix, timezone.now())

    def _turn_away(self, ending: Ending) -> None:
        for checks in (self._bot_keys, self._passes):
            checks.turn_all_away(ending)

    async def _valid_passes(self, shown: set[Pass]) -> dict[Pass, None]:
        return dict.fromkeys(await self._query(passes.valid_among, shown))

    async def _record_changes(self) -> None:
        offers = {connection.id: connection.offer for connection in self._connections.values()}
        recorded = self._recorded
        if arrivals := [offer for id, offer in offers.items() if id not in recorded]:
            await self._query(presence.arrive, self._address, arrivals, timezone.now())
            recorded |= {offer.connection: offer for offer in arrivals}
        if changed := [offer for id, offer in offers.items() if offer != recorded[id]]:
            await self._query(presence.change_offers, changed)
        if departures := recorded.keys() - offers.keys():
            await self._query(presence.depart, departures, timezone.now())
        self._recorded = offers

    async def _review(self) -> None:
        now = timezone.now()
        self._accepting_since = self._accepting_since or now
        if recorded := [each for each in self._connections.values() if each.id in self._recorded]:
            await self._query(presence.renew, self._prefix, now)
            await self._drop_superseded(recorded)
            await self._cut_lapsed_passes(recorded)
            await self._tell_news(recorded)
            await self._release_drained(recorded)
        await self._query(presence.note_gateway, self._address, self._accepting_since, now)
        await self._query(presence.forget_lost, self._accepting_since, now)

    async def _drop_superseded(self, connections: list[Connection]) -> None:
        admissions = await self._query(
            presence.admissions, [each.bot.bot_id for each in connections]
        )
        for connection in connections:
            admission = admissions.get(connection.bot.bot_id)
            if admission is None or admission.key_hash != connection.key_hash:
                connection.end(endings.KEY_REVOKED)
            elif admission.connection is None:
                del self._recorded[connection.id]
                self.note_change()
            elif admission.connection != connection.id:
                connection.end(endings.REPLACED)

    async def _cut_lapsed_passes(self, connections: list[Connection]) -> None:
        """The worker's key was revoked, or the match has moved on without it."""
        lines = [(each, line) for each in connections for line in each.lines.values() if line.shown]
        if lines:
            valid = await self._valid_passes({line.shown for _, line in lines if line.shown})
            for connection, line in lines:
                if line.shown not in valid:
                    connection.release(line)
                    line.detach(by_bot=False)

    async def _tell_news(self, connections: list[Connection]) -> None:
        here = {each.bot.bot_id: each for each in connections if not each.ending.done()}
        seen_to_end = {bot_id: list(each.seen_to_end) for bot_id, each in here.items()}
        for bot_id, notices in (await self._query(news.take_results, seen_to_end)).items():
            for notice in notices:
                here[bot_id].send(PlayResponse(notice=notice))
        for bot_id, standing in (await self._query(news.standings, list(here))).items():
            here[bot_id].tell_standing(standing)

    async def _release_drained(self, connections: list[Connection]) -> None:
        idle = [each for each in connections if each.offered == 0 and not each.lines]
        owing = await self._query(_with_matches_to_play, idle) if idle else set()
        drained = {each for each in idle if each.offered == 0 and each.bot.bot_id not in owing}
        # Twice running, since the scheduler may have been pairing it as its offer changed.
        for connection in drained & self._drained_before:
            connection.end(endings.DRAINED)
        self._drained_before = drained

    async def _query(self, function: Callable[..., T], *arguments: Any) -> T:
        def work() -> T:
            # Outside a request, nothing else replaces a connection that has broken.
            close_old_connections()
            return function(*arguments)

        return await asyncio.get_running_loop().run_in_executor(self._database, work)


def _with_matches_to_play(connections: list[Connection]) -> set[int]:
    seats = Seat.objects.filter(
        match__in=Match.objects.open().filter(paused=False),
        bot__in=[connection.bot.bot_id for connection in connections],
    )
    return set(seats.values_list("bot_id", flat=True))
