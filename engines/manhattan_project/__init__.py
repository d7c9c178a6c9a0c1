"""The Manhattan Project: a worker-placement race to build bombs, for two to five."""

from engines.manhattan_project.game import GAME

__all__ = ["GAME"]
