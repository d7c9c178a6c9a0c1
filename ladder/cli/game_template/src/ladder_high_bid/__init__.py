"""A game for Tabletop Ladder, which finds `GAME` by the entry point in pyproject.toml."""

from pathlib import Path

from engines.components import load_components

from .components import Components
from .game import ThisGame

GAME = ThisGame(load_components(Path(__file__).with_name("components.toml"), Components))
