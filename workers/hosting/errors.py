"""Why a bot cannot be hosted, in words for its author."""

from collections.abc import Iterable

from workers.seats.tail import printable


class BadBot(Exception):
    """The files are not a bot that we can take."""


class BuildFailed(Exception):
    """The bot did not compile. `log` is the end of what the build printed."""

    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(message)
        self.log = log

    def after(self, notes: Iterable[str]) -> "BuildFailed":
        return BuildFailed(" ".join([*notes, str(self)]), self.log)


def listing(names: Iterable[str], most: int = 12) -> str:
    """File names for a message."""
    ordered = sorted(names, key=lambda name: (name.count("/"), name))
    shown = ", ".join(printable(name) for name in ordered[:most])
    return shown + (f" and {len(ordered) - most:,} more" if len(ordered) > most else "")
