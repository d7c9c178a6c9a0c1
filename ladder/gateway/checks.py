"""Questions for the database, which wait until the roster's next round answers them together."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Generic, TypeVar

from ladder.gateway import connection as endings
from ladder.gateway import limits
from ladder.gateway.connection import Ending

DATABASE_PATIENCE_SECONDS = 10.0

Shown = TypeVar("Shown")
Found = TypeVar("Found")


class Checks(Generic[Shown, Found]):
    """`look_up` finds those of a batch that are good. The others get the `refusal`."""

    def __init__(
        self,
        look_up: Callable[[set[Shown]], Awaitable[Mapping[Shown, Found]]],
        refusal: Ending,
        wake: Callable[[], None],
    ) -> None:
        self._look_up, self._refusal, self._wake = look_up, refusal, wake
        self._waiting: dict[asyncio.Future[Found | Ending], Shown] = {}

    async def ask(self, shown: Shown) -> Found | Ending:
        if len(self._waiting) >= limits.MAX_KEYS_AWAITING_CHECK:
            return endings.FULL
        verdict: asyncio.Future[Found | Ending] = asyncio.get_running_loop().create_future()
        self._waiting[verdict] = shown
        self._wake()
        try:
            return await asyncio.wait_for(verdict, DATABASE_PATIENCE_SECONDS)
        except TimeoutError:
            return endings.CANNOT_CHECK
        finally:
            self._waiting.pop(verdict, None)

    async def answer_all(self) -> None:
        if batch := dict(self._waiting):
            found = await self._look_up(set(batch.values()))
            for verdict, shown in batch.items():
                self._answer(verdict, found.get(shown, self._refusal))

    def turn_all_away(self, ending: Ending) -> None:
        for verdict in list(self._waiting):
            self._answer(verdict, ending)

    def _answer(self, verdict: asyncio.Future[Found | Ending], answer: Found | Ending) -> None:
        self._waiting.pop(verdict, None)
        if not verdict.done():
            verdict.set_result(answer)
