"""What the house bots make of things. Each version keeps its own, so that old ratings hold."""

from msgspec import Struct

from engines.manila.names import Action


class Weights(Struct, frozen=True, kw_only=True, cache_hash=True):
    # In points: the tile that waits at the next path, a coin to spend and a fish to sell.
    next_tile: float
    coin: float
    fish: float
    # More fish than these are unlikely to be sold.
    most_fish: int
    # What a plant in holding is worth, as a share of one in its column.
    held_plant: float
    # The actions that greedy also weighs with the whole boost paid beforehand.
    boosted_first: tuple[Action, ...]


WEIGHTS_1 = Weights(
    next_tile=7.0,
    coin=1.3,
    fish=1.9,
    most_fish=4,
    held_plant=0.55,
    boosted_first=("sail", "field", "warehouse", "sandbags", "manila"),
)
# A fish is two coins less the trade that sells it. Trades and steps are boosted as they go.
WEIGHTS_2 = Weights(
    next_tile=8.0,
    coin=1.8,
    fish=3.6,
    most_fish=6,
    held_plant=0.35,
    boosted_first=("sail", "field", "warehouse", "sandbags", "fish"),
)
