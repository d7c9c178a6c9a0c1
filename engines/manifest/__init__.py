"""Manifest: worldwide shipping in the 1920s."""

from engines.manifest.game import GAME

__all__ = ["GAME"]
