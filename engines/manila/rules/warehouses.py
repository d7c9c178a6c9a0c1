"""Build a warehouse: a column, then a field."""

from msgspec.structs import replace

from engines.manila.grid import CELLS, spot_of, spots_in
from engines.manila.moves import STOP, BuildWarehouse, ChooseColumn
from engines.manila.position import Player, Position, Prompt
from engines.manila.rules.fields import linked
from engines.manila.rules.gains import gain_coins
from engines.records import Move


def sites(position: Position, player: Player) -> int:
    return linked(position, player) & position.empty_fields


def offer_columns(position: Position, prompt: Prompt) -> list[Move]:
    player = position.seats[prompt.seat]
    if not sites(position, player):
        return [STOP]
    costs = position.components.warehouse_costs
    moves = [
        ChooseColumn(plant)
        for plant, row in player.built.items()
        if row < len(costs) and costs[row] <= prompt.ap
    ]
    return [*moves, STOP]


def choose_column(position: Position, prompt: Prompt, move: ChooseColumn) -> None:
    position.pending.append(replace(prompt, kind="warehouse_site", plant=move.plant))


def offer_sites(position: Position, prompt: Prompt) -> list[Move]:
    spots = spots_in(sites(position, position.seats[prompt.seat]))
    return [BuildWarehouse(CELLS[spot]) for spot in spots]


def build_warehouse(position: Position, prompt: Prompt, move: BuildWarehouse) -> None:
    assert prompt.plant is not None
    player, costs = position.seats[prompt.seat], position.components.warehouse_costs
    site, row = 1 << spot_of(move.cell), player.built[prompt.plant]
    player.built[prompt.plant] += 1
    player.warehouses |= site
    position.empty_fields ^= site
    if row == len(costs) - 1:
        gain_coins(position, prompt.seat, 1)
    position.resume("warehouse", prompt, spent=costs[row])
