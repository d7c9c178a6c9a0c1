"""Where greedy's estimate goes wrong. `evaluate` adds this, and `greedy` plays on without it.

The two tables are in points, as `python -m benchmarks.fit_manila` prints them.
"""

from engines.manila.components import BONUS_ROUND
from engines.manila.landscape import islands_under
from engines.manila.names import TileName
from engines.manila.plans import landfalls, moves_to_reach
from engines.manila.position import Position
from engines.manila.prospects import Outlook, turns_left

# For each one that a seat has, early and late in the game.
COUNTED: dict[str, tuple[float, float]] = {
    "coins": (-0.1, -0.9),
    "first two coins": (1.4, 0.3),
    "fish": (0.0, -0.8),
    "points hoped from typhoons": (-0.6, 0.1),
    "warehouses": (-3.2, -0.3),
    "plants held": (-2.3, -0.6),
    "plants in columns": (-4.9, -0.3),
    "kinds of plant": (-1.2, 1.2),
    "sets of plants": (2.7, 2.4),
    "posts": (0.4, 2.5),
    "islands": (0.8, -2.9),
    "plants to be had": (-1.1, 1.8),
    "new island in one move": (4.7, 0.7),
    "new island in two": (6.0, 4.0),
}
# With the whole game ahead.
TILES: dict[TileName, float] = {
    "fish_ap": -3.4,
    "field_ap": -6.9,
    "sail_ap": -5.7,
    "warehouse_ap": -3.8,
    "better_fish_price": 7.6,
    "stocked_storage": -6.6,
    "tile_bonus": 5.3,
    "coin_per_post": -5.5,
    "fish_points": -5.3,
}
# Over so many last turns, the estimate becomes the score and every correction fades.
LAST_TURNS = 4


def correction(position: Position, seat: int) -> float:
    early, late = stage(position, seat)
    worth = early * sum([TILES.get(tile, 0) for tile in position.seats[seat].tiles])
    for name, count in counts(position, seat).items():
        at_first, later = COUNTED[name]
        worth += count * (at_first * early + later * late)
    return worth


def stage(position: Position, seat: int) -> tuple[float, float]:
    """How far the early corrections apply, and how far the late ones."""
    turns = turns_left(position, seat)
    early = turns / BONUS_ROUND
    return early, (1 - early) * min(1, turns / LAST_TURNS)


def counts(position: Position, seat: int) -> dict[str, float]:
    player, landscape = position.seats[seat], position.landscape
    plants = [count + player.holding[plant] for plant, count in player.columns.items()]
    islands = [landscape.islands[number] for number in islands_under(landscape, player.posts)]
    voyage = moves_to_reach(position, player, landfalls(position, player))
    return {
        "coins": player.coins,
        "first two coins": min(player.coins, 2),
        "fish": player.fish,
        "points hoped from typhoons": Outlook(position, seat).typhoons(position, player),
        "warehouses": player.warehouses.bit_count(),
        "plants held": sum(player.holding.values()),
        "plants in columns": sum(player.columns.values()),
        "kinds of plant": sum(map(bool, plants)),
        "sets of plants": min(plants),
        "posts": player.posts.bit_count(),
        "islands": len(islands),
        "plants to be had": (sum(islands) & position.free & landscape.plant_spaces).bit_count(),
        "new island in one move": voyage == 1,
        "new island in two": voyage <= 2,
    }
