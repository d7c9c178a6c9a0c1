"""What a Python bot imports. It needs only `engines` and msgspec, until it connects.

from ladder.sdk import run

def choose(turn):
    return turn.moves[0]

run(choose)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from engines import get_game
from ladder.sdk.session import Session, Turn
from ladder.sdk.stdio import run

if TYPE_CHECKING:
    from ladder.sdk.remote import connect
    from ladder.sdk.training import ReplayError, read_replay

__all__ = ["ReplayError", "Session", "Turn", "connect", "get_game", "read_replay", "run"]

# Imported on first use, since a bot starts afresh for every match.
_LAZY = {"connect": "remote", "read_replay": "training", "ReplayError": "training"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
