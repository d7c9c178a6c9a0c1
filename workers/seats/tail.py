"""The end of what a program printed, within a fixed size."""

LOG_BYTES = 64 * 1024


class Tail:
    def __init__(self) -> None:
        self._kept = bytearray()
        self._total = 0

    def add(self, data: bytes) -> None:
        self._total += len(data)
        self._kept += data
        del self._kept[:-LOG_BYTES]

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
