"""What the house bots make of things. Each version keeps its own, so that old ratings hold."""

from msgspec import Struct

from engines.manila.names import TileName


class Weights(Struct, frozen=True, kw_only=True, cache_hash=True):
    # In points: the tile that waits at the next path, a coin to spend and a fish to sell.
    next_tile: float
    coin: float
    fish: float
    # More fish than these are unlikely to be sold.
    most_fish: int
    # What a plant in holding is worth, as a share of one in its column.
    held_plant: float
    # Where they differ from `TILE_INCOME` in `prospects.py`.
    tile_incomes: tuple[tuple[TileName, float], ...] = ()


WEIGHTS_1 = Weights(
    next_tile=7.0,
    coin=1.3,
    fish=1.9,
    most_fish=4,
    held_plant=0.55,
)
# A fish is two coins less the trade that sells it.
WEIGHTS_2 = Weights(
    next_tile=8.0,
    coin=1.8,
    fish=3.6,
    most_fish=6,
    held_plant=0.35,
    tile_incomes=(
        ("coin_per_post", 0.85),
        ("direct_delivery", 1.2),
        ("fish_ap", 0.75),
        ("fish_as_coins", 0.0),
        ("sail_ap", 0.85),
        ("sandbags_ap", 0.1),
        ("trade_ap", 0.25),
        ("warehouse_ap", 0.15),
    ),
)
