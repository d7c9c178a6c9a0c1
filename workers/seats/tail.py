"""The end of what a program printed, within a fixed size."""

from workers.tickets import MOST_LOGGED_DECISIONS, LogLines

LOG_BYTES = 64 * 1024


class Tail:
    def __init__(self) -> None:
        self._kept = bytearray()
        self._total = self._lines = 0
        # For each decision that has any, its first line and the one after its last.
        self._spans: LogLines = {}
        # The one that new lines come of.
        self.decision: int | None = None

    def add(self, data: bytes) -> None:
        self._total += len(data)
        self._kept += data
        del self._kept[:-LOG_BYTES]
        before, self._lines = self._lines, self._lines + data.count(b"\n")
        if self.decision is not None and self._lines > before:
            first, _ = self._spans.get(self.decision, (before, 0))
            self._spans[self.decision] = first, self._lines

    def lines_by_decision(self) -> LogLines:
        """Counted in `text`, whose first line may be a note."""
        has_note = self._total > len(self._kept)
        lost = self._lines - self._kept.count(b"\n")
        return {
            decision: (max(first - lost, 0) + has_note, end - lost + has_note)
            for decision, (first, end) in [*self._spans.items()][-MOST_LOGGED_DECISIONS:]
            if end > lost
        }

    def text(self) -> str:
        dropped = self._total - len(self._kept)
        note = f"[{dropped:,} earlier bytes dropped]\n" if dropped else ""
        # PostgreSQL cannot store NUL.
        text = self._kept.decode(errors="replace").replace("\0", "\N{REPLACEMENT CHARACTER}")
        return note + text.replace("\r\n", "\n")

    def last_lines(self, count: int = 12, width: int = 200) -> str:
        """For a fault's detail, which terminals show: no control characters."""
        lines = self.text().rstrip().splitlines()[-count:]
        return "\n".join(printable(line.expandtabs(4)[:width]) for line in lines)


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
