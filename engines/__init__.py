"""The games' rules. Nothing here imports Django, Celery or gRPC."""

from engines.contract import Game, IllegalMove, Outcome, SetupError, State
from engines.registry import game_ids, get_game

__all__ = ["Game", "IllegalMove", "Outcome", "SetupError", "State", "game_ids", "get_game"]
