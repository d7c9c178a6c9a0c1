"""What one gateway puts up with. `docs/protocol.md` states these to bot authors."""

import time

MAX_BOTS = 5_000
# Bots, relays to them, and callers that have yet to show a key.
MAX_STREAMS = 20_000
MAX_KEYS_AWAITING_CHECK = 2_000
# A replaced stream stays open until the bot has read it to its end.
MAX_STREAMS_PER_BOT = 8
MAX_MATCHES_PER_BOT = 64
MAX_BOT_MESSAGE_BYTES = 16 * 1024
# A worker's largest message carries every event of a match, for a bot that has reconnected.
MAX_MESSAGE_BYTES = 4 * 1024 * 1024
MAX_UNREAD_MESSAGES = 8 * MAX_MATCHES_PER_BOT


class Allowance:
    """A token bucket: `burst` at once, then `per_second`."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst = burst
        self._per_second = per_second
        self._tokens = float(burst)
        self._counted_at = time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._tokens = min(self._burst, self._tokens + (now - self._counted_at) * self._per_second)
        self._counted_at = now
        if self._tokens < 1:
            return False
        self._tokens -= 1
        return True


def connections_per_bot() -> Allowance:
    return Allowance(burst=20, per_second=1)


def unasked_messages() -> Allowance:
    """Offers, and answers that nobody awaits. Answers that are awaited have no limit."""
    return Allowance(burst=200, per_second=20)


def seats_per_key() -> Allowance:
    """With one bot. A seat that is left can strand two answers, which `unasked_messages` covers."""
    return Allowance(burst=MAX_MATCHES_PER_BOT, per_second=8)
