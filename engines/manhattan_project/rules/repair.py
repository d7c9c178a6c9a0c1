"""The repair round: the placer repairs at no further cost, then each rival at rising prices."""

from engines.manhattan_project.components import Goods
from engines.manhattan_project.events import DamageChanged
from engines.manhattan_project.moves import DONE_REPAIRING, Repair
from engines.manhattan_project.position import Nation, Position
from engines.manhattan_project.rules import supply
from engines.records import Move


def open_repairs(state: Position, nation: Nation) -> None:
    _ask_first_who_can(state, [nation, *state.rivals(nation)])


def _ask_first_who_can(state: Position, waiting: list[Nation]) -> None:
    state.progress.repairs_made = 0
    for nation in waiting:
        if _possible_repairs(state, nation):
            state.ask(nation, "repair")
            return
    state.resume_turn()


def _possible_repairs(state: Position, nation: Nation) -> list[Move]:
    prices, made = state.catalogue.components.repair_prices, state.progress.repairs_made
    if not nation.damage or made == len(prices):
        return []
    price = 0 if nation.seat == state.progress.owner else prices[made]
    if price > nation.money:
        return []
    return [Repair(card, price) for card in nation.buildings if card in nation.damage]


def repair_choices(state: Position, nation: Nation) -> list[Move]:
    return [*_possible_repairs(state, nation), DONE_REPAIRING]


def repair(state: Position, nation: Nation, move: Repair) -> None:
    supply.pay(state, nation, Goods(money=move.price))
    if left := nation.damage.pop(move.building) - 1:
        nation.damage[move.building] = left
    state.announce(DamageChanged(nation.seat, move.building, left))
    state.progress.repairs_made += 1


def stop_repairing(state: Position, nation: Nation) -> None:
    still_waiting = (state.progress.owner - nation.seat - 1) % state.players
    _ask_first_who_can(state, state.rivals(nation)[:still_waiting])
