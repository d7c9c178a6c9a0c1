"""Manila: sail, plant fields and build warehouses, with a cube tower choosing the actions."""

from engines.manila.game import GAME

__all__ = ["GAME"]
