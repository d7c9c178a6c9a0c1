"""Keeps an attempt alive while the referee plays it."""

import threading
import time
from collections import deque
from contextlib import suppress
from typing import Self
from uuid import UUID

from engines import State
from engines.records import Event
from workers.service import Refused, Service, Unreachable
from workers.tickets import Live

# More than passes between two of a spectator's polls, unless the bots answer at once.
LIVE_EVENTS = 400
PULSE_SECONDS = 0.25
# A thread that wakes this late was not just waiting its turn: the whole process stood still.
STALL_SECONDS = 2.0


class Lease:
    def __init__(self, service: Service, attempt: UUID, heartbeat_seconds: float) -> None:
        self._service, self._attempt = service, attempt
        self._heartbeat_seconds = heartbeat_seconds
        self._over = threading.Event()
        self._refusal: Refused | None = None
        self._live: Live | None = None
        self._events: deque[Event] = deque(maxlen=LIVE_EVENTS)
        self._told = 0
        self.decisions = -1
        self._last_pulse = time.monotonic()
        self._stalled = False

    def __enter__(self) -> Self:
        for job in (self._send_heartbeats, self._feel_for_stalls):
            threading.Thread(target=job, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._over.set()

    @property
    def stalled(self) -> bool:
        """Whether this process was frozen at some time, with a bot's clock running on."""
        return time.monotonic() - self._last_pulse > STALL_SECONDS or self._stalled

    def watch(self, state: State) -> None:
        """For the referee to call after each decision. It builds one view per heartbeat."""
        if self._refusal:
            raise self._refusal
        self.decisions += 1
        self._events.extend(events := state.events(None))
        self._told += len(events)
        if self._live is None:
            text = [event.text() for event in self._events]
            scores = state.outcome().scores
            self._live = Live(state.view(None), scores, self.decisions, text, self._told)

    def _send_heartbeats(self) -> None:
        while not self._over.wait(self._heartbeat_seconds):
            live, self._live = self._live, None
            try:
                # The match goes on through the service's downtime.
                with suppress(Unreachable):
                    self._service.heartbeat(self._attempt, live)
            except Refused as refusal:
                self._refusal = refusal
                return

    def _feel_for_stalls(self) -> None:
        while not self._over.wait(PULSE_SECONDS):
            self._stalled = self.stalled
            self._last_pulse = time.monotonic()
