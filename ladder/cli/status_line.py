"""The progress of a long command: one live line on a terminal, and a line now and then in a log."""

from time import monotonic
from typing import Self

from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from ladder.cli.local_play import console

LIVE_SECONDS, LOGGED_SECONDS = 0.5, 15


class StatusLine:
    def __init__(self, text: str) -> None:
        self.notes = console(stderr=True)
        self._live = self.notes.is_terminal
        words = TextColumn("{task.description}", markup=False)
        columns = SpinnerColumn(), TimeElapsedColumn(), words
        self._progress = Progress(
            *columns, console=self.notes, transient=True, disable=not self._live
        )
        self._task = self._progress.add_task(text)
        self._shown = monotonic()

    def __enter__(self) -> Self:
        self._progress.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._progress.stop()

    def due(self) -> bool:
        return monotonic() - self._shown > (LIVE_SECONDS if self._live else LOGGED_SECONDS)

    def show(self, text: str) -> None:
        self._shown = monotonic()
        self._progress.update(self._task, description=text)
        if not self._live:
            self.notes.print(text)
