"""Points, goods and plants changing hands."""

from engines.manila.events import Gained, PlantGained, Reason, Scored
from engines.manila.names import TileName
from engines.manila.position import Position


def score(
    position: Position, seat: int, points: int, reason: Reason, tile: TileName | None = None
) -> None:
    if points:
        position.seats[seat].score += points
        position.announce(Scored(seat, points, reason, tile))


def gain_coins(position: Position, seat: int, count: int) -> None:
    if count:
        position.seats[seat].coins += count
        position.announce(Gained(seat, "coin", count))


def gain_fish(position: Position, seat: int, count: int) -> None:
    if count:
        position.seats[seat].fish += count
        position.announce(Gained(seat, "fish", count))


def gain_sandbags(position: Position, seat: int, count: int) -> None:
    """Those that do not fit are lost."""
    player = position.seats[seat]
    if stored := min(count, position.storage(player) - player.sandbags):
        player.sandbags += stored
        position.announce(Gained(seat, "sandbag", stored))


def gain_plant(position: Position, seat: int, plant: str, to_column: bool = False) -> None:
    if not position.plant_supply[plant]:
        return
    position.plant_supply[plant] -= 1
    player = position.seats[seat]
    if to_column or "direct_delivery" in player.tiles:
        player.columns[plant] += 1
        position.announce(PlantGained(seat, plant, "column"))
    else:
        player.holding[plant] += 1
        position.announce(PlantGained(seat, plant, "holding"))
