"""One seat's time: a bank that each decision draws on and then tops up."""

from engines.messages import Clock


class SeatClock:
    def __init__(self, clock: Clock, remote: bool) -> None:
        self._clock = clock
        self._lag_ms = clock.lag_ms if remote else 0
        self._bank_ms: float = clock.bank_ms
        self.used_ms = 0.0
        # What the bot is told that it has for its next decision.
        self.left_ms = min(clock.bank_ms, clock.total_ms)
        self.slowest_ms = 0.0
        # The least that a decision has left, before its increment.
        self.lowest_ms: float = self.left_ms

    @property
    def seconds_allowed(self) -> float:
        """How long the next answer may take, the allowance for lag included."""
        return (self.left_ms + self._lag_ms) / 1000

    def charge(self, seconds: float) -> int:
        """Take an answer's time off the bank, add the increment, and say what was charged."""
        charged_ms = min(max(seconds * 1000 - self._lag_ms, 0), self.left_ms)
        self.used_ms += charged_ms
        self.slowest_ms = max(self.slowest_ms, charged_ms)
        self.lowest_ms = min(self.lowest_ms, self.left_ms - charged_ms)
        self._bank_ms += self._clock.increment_ms - charged_ms
        self.left_ms = int(min(self._bank_ms, self._clock.total_ms - self.used_ms))
        return round(charged_ms)
