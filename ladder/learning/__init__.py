"""Our games as PettingZoo and Gymnasium environments. `docs/learning.md` describes them."""

from collections.abc import Mapping, Sequence
from typing import Any

from engines import get_game

try:
    from ladder.learning.all_seats import AllSeats
    from ladder.learning.one_seat import OneSeat, Opponent
except ModuleNotFoundError as error:
    if error.name in ("gymnasium", "pettingzoo"):
        error.add_note("Install the extra `learning`: pip install gymnasium pettingzoo onnxruntime")
    raise

__all__ = ["env", "single"]


def env(
    game: str,
    players: int,
    options: Mapping[str, Any] | None = None,
    *,
    rules_version: int | None = None,
) -> AllSeats:
    """A PettingZoo AEC environment, in which you play every seat."""
    return AllSeats(get_game(game, rules_version), players, options or {})


def single(
    game: str,
    opponents: Opponent | Sequence[Opponent],
    options: Mapping[str, Any] | None = None,
    *,
    rules_version: int | None = None,
) -> OneSeat:
    """A Gymnasium environment. Each opponent is a house bot's name, or a bot's `choose`."""
    rivals = [opponents] if isinstance(opponents, str) or callable(opponents) else list(opponents)
    return OneSeat(get_game(game, rules_version), rivals, options or {})
