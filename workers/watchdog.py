"""Breaks out of a game's code that never returns, which would hold a worker's slot for good."""

import ctypes
import gc
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import FrameType

from engines.messages import Clock
from workers.seats.base import PlatformFault

LOOK_SECONDS = 1.0
SPARE_SECONDS = 60.0

_holding_the_collector = threading.Lock()


class Stuck(PlatformFault):
    def __init__(self) -> None:
        super().__init__("The game's code was stopped, as it seems to be in an endless loop.")


def is_in_a_game(stack: Iterable[tuple[FrameType, int]]) -> bool:
    """Every call of a game's code passes through `engines`."""
    return any(frame.f_globals.get("__package__") == "engines" for frame, _ in stack)


def _frame_of(thread: int) -> FrameType:
    """Before Python 3.11.9, a collection within this call can deadlock the process (gh-106883)."""
    with _holding_the_collector:
        was_enabled = gc.isenabled()
        gc.disable()
        try:
            return sys._current_frames()[thread]
        finally:
            if was_enabled:
                gc.enable()


@contextmanager
def watchdog(clock: Clock, decisions: Callable[[], int]) -> Iterator[None]:
    """Raises Stuck in this thread, if one decision keeps it in the game's code for too long."""
    thread, over = threading.get_ident(), threading.Event()

    def look() -> None:
        last, seconds = decisions(), 0.0
        while not over.wait(LOOK_SECONDS):
            if last != decisions():
                last, seconds = decisions(), 0.0
            if is_in_a_game(traceback.walk_stack(_frame_of(thread))):
                seconds += LOOK_SECONDS
            # A house bot may spend its whole bank there, and a busy machine makes that longer.
            bank_ms = min(clock.bank_ms + last * clock.increment_ms, clock.total_ms)
            if seconds > SPARE_SECONDS + 2 * bank_ms / 1000:
                seconds = 0.0
                raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
                raise_in(ctypes.c_ulong(thread), ctypes.py_object(Stuck))

    looker = threading.Thread(target=look, name="watchdog", daemon=True)
    looker.start()
    try:
        yield
    finally:
        over.set()
        looker.join()
