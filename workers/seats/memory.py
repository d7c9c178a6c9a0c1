"""The most memory that a program outside the sandbox has held, where the system tells."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_FIGURES = re.compile(rb"^VmHWM:\s+(\d+).*^RssFile:\s+(\d+)", re.MULTILINE | re.DOTALL)


def peak_kb(pids: Iterable[int]) -> int | None:
    """The peaks of the processes that still live, less mapped files, as the sandbox omits those."""
    peaks = []
    for pid in pids:
        with suppress(OSError):
            if found := _FIGURES.search(Path(f"/proc/{pid}/status").read_bytes()):
                peaks.append(int(found[1]) - int(found[2]))
    return sum(peaks) if peaks else None
