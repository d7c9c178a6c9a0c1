"""Which function lists the answers to each prompt, and which carries out each move.

A move's function is given the prompt that it answers, already off the stack, and pushes
whatever must be decided next.
"""

from collections.abc import Callable
from typing import Any

from engines.manila import moves
from engines.manila.position import Position, Prompt, PromptKind
from engines.manila.rules import (
    actions,
    fields,
    interim_scoring,
    sailing,
    setup,
    tiles,
    trade,
    visits,
    warehouses,
)
from engines.records import Move

OFFERS: dict[PromptKind, actions.Offer] = {
    "start": setup.offer_starts,
    "action": actions.offer_actions,
    "boost": actions.offer_boosts,
    "sail": actions.boostable(sailing.offer_courses),
    "destination": sailing.offer_destinations,
    "field": actions.boostable(fields.offer_islands),
    "shape": fields.offer_shapes,
    "orientation": fields.offer_orientations,
    "placement": fields.offer_placements,
    "warehouse": actions.boostable(warehouses.offer_columns),
    "warehouse_site": warehouses.offer_sites,
    "trade": actions.boostable(trade.offer_trades),
    "manila": actions.boostable(visits.offer_steps),
    "tile": visits.offer_tiles,
    "copy_instant": tiles.offer_instant_tiles,
    "copy_end_game": tiles.offer_end_game_tiles,
    "black_ship_side": sailing.offer_sides,
    "black_ship_cell": sailing.offer_launches,
    "landing_island": sailing.offer_landing_islands,
    "landing_anchor": sailing.offer_landing_anchors,
    "free_plant": tiles.offer_free_plant,
    "lose_post": interim_scoring.offer_posts_to_lose,
}

PLAYS: dict[type[Move], Callable[[Position, Prompt, Any], None]] = {
    moves.ChooseStart: setup.choose_start,
    moves.ChooseAction: actions.choose_action,
    moves.Boost: actions.boost,
    moves.Stop: actions.stop,
    moves.SetCourse: sailing.set_course,
    moves.SailTo: sailing.sail_to,
    moves.ChooseIsland: fields.choose_island,
    moves.ChooseShape: fields.choose_shape,
    moves.ChooseOrientation: fields.choose_orientation,
    moves.PlaceField: fields.place_field,
    moves.ChooseColumn: warehouses.choose_column,
    moves.BuildWarehouse: warehouses.build_warehouse,
    moves.SellFish: trade.sell_fish,
    moves.MovePlants: trade.move_plants,
    moves.ActivateStorage: trade.activate_storage,
    moves.Advance: visits.advance,
    moves.TakeTile: visits.take_tile,
    moves.CopyTile: tiles.copy_tile,
    moves.ChooseSide: sailing.choose_side,
    moves.LaunchBlackShip: sailing.launch_black_ship,
    moves.ChooseLanding: sailing.choose_landing,
    moves.Land: sailing.land,
    moves.TakeFreePlant: tiles.take_free_plant,
    moves.LosePost: interim_scoring.lose_post,
}
