"""High Bid, a complete game in miniature: the model for a new one, and quick in tests."""

from pathlib import Path

from engines.components import load_components
from tests.tiny_game.components import Components
from tests.tiny_game.game import HighBid

GAME = HighBid(load_components(Path(__file__).with_name("components.toml"), Components))
