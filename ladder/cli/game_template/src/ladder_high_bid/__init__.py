"""High Bid, a complete game in miniature: the model for a new one, and quick in tests.

Its own modules are imported relatively, so that a copy of the folder works under any name.
"""

from pathlib import Path

from engines.components import load_components

from .components import Components
from .game import HighBid

GAME = HighBid(load_components(Path(__file__).with_name("components.toml"), Components))
