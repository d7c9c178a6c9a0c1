"""A sitting on this machine: people move from a browser, and a thread asks the bots."""

import threading
from collections.abc import Iterable, Mapping

from engines.faults import Cause
from engines.match import Plan
from workers.referee import Result
from workers.seats.base import PlatformFault, Seat
from workers.sitting import Asking, Guest, Sight, Sitting
from workers.tickets import Step

# A move's answer waits this long for the bots, so that quick ones need no second request.
QUICK_SECONDS = 0.2


class LocalSitting:
    def __init__(self, plan: Plan, bots: Mapping[int, Seat], opening: Iterable[Step] = ()) -> None:
        self.plan = plan
        # One of these two is set when it is over.
        self.result: Result | None = None
        self.failure = ""
        self._sitting = Sitting(plan, opening)
        self._guests = {seat: Guest(bot) for seat, bot in bots.items()}
        self._resigned: set[int] = set()
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def sight(self, seat: int, since: int) -> Sight:
        with self._changed:
            self._changed.wait_for(self._is_at_rest, QUICK_SECONDS)
            # The page links to the replay as soon as it sees an outcome.
            self._changed.wait_for(lambda: self._sitting.to_act is not None or self._is_over())
            sight = self._sitting.sight(seat, since)
            sight.note, sight.stopped = self.failure, bool(self.failure)
            return sight

    def choose(self, seat: int, asking: Asking) -> None:
        with self._changed:
            self._sitting.choose(seat, asking)
            self._changed.notify_all()

    def hint(self, seat: int, at: int) -> int:
        with self._changed:
            return self._sitting.hint(seat, at)

    def resign(self, seat: int) -> None:
        with self._changed:
            self._resigned.add(seat)
            self._changed.notify_all()

    def wait(self) -> None:
        """Until it is over. In short waits, as Ctrl-C ends no other on Windows."""
        while self._thread.is_alive():
            self._thread.join(QUICK_SECONDS)

    def close(self) -> None:
        for guest in self._guests.values():
            guest.seat.close()

    def _is_over(self) -> bool:
        return bool(self.result or self.failure)

    def _waits_for_a_person(self) -> bool:
        return self._sitting.to_act not in (None, *self._guests, *self._resigned)

    def _is_at_rest(self) -> bool:
        return self._is_over() or self._waits_for_a_person()

    def _run(self) -> None:
        try:
            while self._step():
                pass
            for seat, guest in self._guests.items():
                guest.seat.end(self._sitting.farewell(seat, guest.heard))
            self.close()
            result = self._sitting.result
            for seat, guest in self._guests.items():
                result.logs[seat] = guest.seat.log()
            self.result = result
        except Exception as error:
            cause = error if isinstance(error, PlatformFault) else repr(error)
            self.failure = f"The game cannot go on: {cause}"
            self.close()
        with self._changed:
            self._changed.notify_all()

    def _step(self) -> bool:
        sitting = self._sitting
        with self._changed:
            self._changed.notify_all()
            self._changed.wait_for(lambda: not self._waits_for_a_person())
            if (seat := sitting.to_act) is None:
                return False
            if seat in self._resigned:
                sitting.take(Step(fault=Cause.DISCONNECTED))
                return True
            guest = self._guests[seat]
            start, question = sitting.match.start_message(seat), sitting.question(guest.heard)
        step = guest.answer(start, question)
        with self._changed:
            sitting.take(step)
        return True
