"""The words that components, moves, events and views share."""

from typing import Literal, get_args

from engines.records import counted

# [x, y], counted from the frame's north-west corner.
Cell = tuple[int, int]

Action = Literal["sail", "field", "warehouse", "sandbags", "fish", "trade", "manila"]
Ship = Literal["own", "black"]
Payment = Literal["coin", "fish"]
Side = Literal["north_frame", "east_frame", "south_frame", "west_frame"]
Direction = Literal[
    "north", "east", "south", "west", "north_east", "south_east", "south_west", "north_west"
]
Course = Literal[Direction, Side]
Phase = Literal["opening", "round", "typhoon", "warehouse_scoring", "over"]
Timing = Literal["permanent", "instant", "any_time", "end_game"]
TileName = Literal[
    "sandbags_ap",
    "fish_ap",
    "trade_ap",
    "field_ap",
    "sail_ap",
    "manila_ap",
    "warehouse_ap",
    "fish_for_finishing",
    "better_fish_price",
    "stocked_storage",
    "tile_bonus",
    "typhoon_action",
    "fish_as_coins",
    "coin_per_post",
    "point_per_field",
    "diagonal_sailing",
    "stronger_typhoon",
    "direct_delivery",
    "black_ship",
    "fill_storage",
    "six_coins",
    "eight_points",
    "large_field",
    "four_fish",
    "island_income",
    "extra_action",
    "free_post",
    "copy_instant",
    "copy_end_game",
    "free_plant",
    "storage_points",
    "fish_points",
    "coin_points",
    "sandbag_points",
    "plant_points",
    "warehouse_island_points",
    "extra_island",
]

ACTIONS: tuple[Action, ...] = get_args(Action)
SIDES: tuple[Side, ...] = get_args(Side)
TILE_NAMES: tuple[TileName, ...] = get_args(TileName)


def goods_text(count: int, goods: str) -> str:
    return f"{count} fish" if goods == "fish" else counted(count, goods)
