"""The final scoring, and the Manila tiles that count in it."""

from bisect import bisect_right
from collections.abc import Callable

from engines.manila.components import Track
from engines.manila.events import Reason
from engines.manila.names import TileName
from engines.manila.position import Player, Position
from engines.manila.rules.gains import score

POINTS_PER_PLANT_SET = 20
MOST_FISH_SCORED = 5
MOST_COINS_HANDED_IN = 6

Cause = tuple[Reason, TileName | None]


def storage_points(position: Position, player: Player) -> int:
    return 3 * (position.storage(player) // 2)


def fish_points(position: Position, player: Player) -> int:
    return 4 * min(player.fish, MOST_FISH_SCORED)


def coin_points(position: Position, player: Player) -> int:
    """The only one of these tiles that takes what it scores."""
    coins = min(player.coins, MOST_COINS_HANDED_IN)
    fish = min(player.spendable_fish, MOST_COINS_HANDED_IN - coins)
    player.coins -= coins
    player.fish -= fish
    return 4 * (coins + fish)


def sandbag_points(position: Position, player: Player) -> int:
    return 2 * player.sandbags


def plant_points(position: Position, player: Player) -> int:
    return sum(player.columns.values())


def warehouse_island_points(position: Position, player: Player) -> int:
    return 3 * position.landscape.count_islands(player.warehouses)


def extra_island(position: Position, player: Player) -> int:
    table, count = position.components.island_points, position.landscape.count_islands(player.posts)
    return table[count + 1] - table[count]


END_GAME_TILES: dict[TileName, Callable[[Position, Player], int]] = {
    "storage_points": storage_points,
    "fish_points": fish_points,
    "coin_points": coin_points,
    "sandbag_points": sandbag_points,
    "plant_points": plant_points,
    "warehouse_island_points": warehouse_island_points,
    "extra_island": extra_island,
}
_END_GAME_NAMES = frozenset(END_GAME_TILES)


def final_awards(position: Position, player: Player) -> dict[Cause, int]:
    """What the final scoring would give now."""
    components, islands = position.components, position.landscape.count_islands(player.posts)
    return {
        ("islands", None): components.island_points[islands],
        ("track", None): track_points(components.track, player.track),
        ("plant_sets", None): POINTS_PER_PLANT_SET * min(player.columns.values()),
        **awards_for_goods(position, player),
    }


def track_points(track: Track, pawn: int) -> int:
    paths = bisect_right(track.paths, pawn)
    return track.points[paths - 1] if paths else 0


def awards_for_goods(position: Position, player: Player) -> dict[Cause, int]:
    """The end-game tiles and the coins. Each coin and each fish counts once."""
    awards: dict[Cause, int] = {}
    purse = player
    if not _END_GAME_NAMES.isdisjoint(player.tiles):
        purse = player.clone()
        for tile, points_for in END_GAME_TILES.items():
            if tile in player.tiles:
                awards["tile", tile] = points_for(position, purse)
                if tile == "fish_points":
                    purse.fish -= min(purse.fish, MOST_FISH_SCORED)
    awards["coins", None] = purse.coins + purse.spendable_fish
    return awards


def score_game(position: Position) -> None:
    for seat, player in enumerate(position.seats):
        for (reason, tile), points in final_awards(position, player).items():
            score(position, seat, points, reason, tile)
