"""Where greedy's estimate goes wrong. `evaluate` adds this, and `greedy` must play on without it.

The figures are points, fitted to what followed each turn in games of `greedy` against itself.
"""

from engines.manila import grid
from engines.manila.components import BONUS_ROUND
from engines.manila.names import TileName
from engines.manila.position import Player, Position
from engines.manila.prospects import turns_left
from engines.manila.rules.sailing import open_anchors

# With the whole game ahead. They shrink with the turns left.
TILES: dict[TileName, float] = {
    "coin_per_post": 7.5,
    "diagonal_sailing": -3.0,
    "direct_delivery": 11.5,
    "fish_ap": 9.0,
    "fish_as_coins": -7.5,
    "fish_points": -4.5,
    "sail_ap": 6.0,
    "sandbag_points": -5.0,
    "sandbags_ap": -6.5,
    "stocked_storage": -3.0,
    "trade_ap": -6.5,
    "warehouse_ap": -8.5,
}
# Over so many last turns, the estimate becomes the score and every correction fades.
LAST_TURNS = 4


def correction(position: Position, seat: int) -> float:
    player, turns = position.seats[seat], turns_left(position, seat)
    early = turns / BONUS_ROUND
    late = (1 - early) * min(1, turns / LAST_TURNS)
    plants = [count + player.holding[plant] for plant, count in player.columns.items()]
    one_move_away, within_two = _new_islands_near(position, player)
    # How many the seat has of a thing, and the correction for each, early and late in the game.
    counted = (
        (player.coins, 0.4, -1.5),
        (min(player.coins, 2), 1.3, 1.0),
        (player.fish, 1.5, -2.1),
        (player.sandbags, -1.9, -1.0),
        (player.warehouses.bit_count(), -2.4, 0.2),
        (sum(player.holding.values()), -1.5, -0.9),
        (sum(player.columns.values()), -4.0, -0.9),
        (sum(map(bool, plants)), -0.3, 2.7),
        (min(plants), 3.8, 2.2),
        (min(one_move_away, 2), 3.6, 1.5),
        (min(within_two, 2), 3.8, -0.6),
    )
    worth = sum(count * (at_first * early + later * late) for count, at_first, later in counted)
    return worth + early * sum(TILES.get(tile, 0) for tile in player.tiles)


def _new_islands_near(position: Position, player: Player) -> tuple[int, int]:
    """How many islands one move could give the seat its first post on, and how many two could."""
    if not player.posts_left:
        return 0, 0
    landscape, diagonal = position.landscape, "diagonal_sailing" in player.tiles
    anchors = open_anchors(position, grid.mask_at(position.ship_spots()))

    def new_islands(reach: int) -> int:
        lands = {landscape.land_at_anchor[anchor] for anchor in grid.spots_in(reach & anchors)}
        return sum(not land & player.posts for land in lands)

    near = landscape.one_move_from(grid.mask_at(player.ships.values()), diagonal)
    return new_islands(near), new_islands(landscape.one_move_from(near, diagonal))
