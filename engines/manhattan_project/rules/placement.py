"""Worker placement: choose a site, staff it, pay its cost, and start its action."""

from collections.abc import Callable

from engines.manhattan_project.catalogue import KINDS_FOR
from engines.manhattan_project.components import KINDS
from engines.manhattan_project.moves import Assign, BuildBomb, Pay, UseBuilding, UseSpace
from engines.manhattan_project.position import Nation, Placed, Position, Worker
from engines.manhattan_project.rules import (
    bombs,
    construction,
    design,
    negotiations,
    production,
    repair,
    supply,
)
from engines.records import Move

WORKER_ACTIONS: dict[str, Callable[[Position, Nation], None]] = {
    "produce": production.produce,
    "espionage": production.produce,
    "construction": construction.visit_market,
    "air_strike": negotiations.open_talks,
    "repair": repair.open_repairs,
    "design_bomb": design.design_bombs,
    "build_bomb": bombs.finish_bomb,
}
_ASSIGN_PERMANENT = {kind: Assign(kind, contractor=False) for kind in KINDS}
_ASSIGN_CONTRACTOR = {kind: Assign(kind, contractor=True) for kind in KINDS}


def use_space(state: Position, nation: Nation, move: UseSpace) -> None:
    state.progress.stage = "board_closed"
    _call_for_crew(state, move.space)


def use_building(state: Position, nation: Nation, move: UseBuilding) -> None:
    state.progress.stage = "board_closed"
    if move.building not in nation.buildings:
        state.progress.spy_visits -= 1
    _call_for_crew(state, move.building)


def start_bomb(state: Position, nation: Nation, move: BuildBomb) -> None:
    if state.progress.stage != "board_closed":
        state.progress.stage = "board_open"
    bombs.reveal(nation, move.bomb)
    _call_for_crew(state, move.bomb)


def _call_for_crew(state: Position, site_id: str) -> None:
    site = state.progress.site = state.catalogue.sites[site_id]
    state.progress.needs = site.needs
    state.decision = "crew"


def crew_choices(state: Position, nation: Nation) -> list[Move]:
    moves: list[Move] = []
    for kind in KINDS_FOR[state.progress.needs[0]]:
        if nation.workers[kind]:
            moves.append(_ASSIGN_PERMANENT[kind])
        if nation.contractors[kind]:
            moves.append(_ASSIGN_CONTRACTOR[kind])
    return moves


def assign(state: Position, nation: Nation, move: Assign) -> None:
    if move.contractor:
        nation.contractors[move.worker] -= 1
        worker = Worker(move.worker, None)
    else:
        nation.workers[move.worker] -= 1
        nation.workers_out += 1
        worker = Worker(move.worker, nation.seat)
    site, progress = state.site, state.progress
    placed = _board_holding(state, nation, site.id)
    placed[site.id] = (*placed.get(site.id, ()), worker)
    progress.needs = progress.needs[1:]
    if progress.needs:
        return
    if len(site.costs) > 1:
        state.decision = "pay"
        return
    if site.costs:
        supply.pay(state, nation, site.costs[0])
    _start_action(state, nation)


def _board_holding(state: Position, nation: Nation, site: str) -> Placed:
    if site in state.catalogue.spaces:
        return state.board
    if site in nation.buildings or site in nation.bombs:
        return nation.placed
    return next(rival.placed for rival in state.rivals(nation) if site in rival.buildings)


def cost_choices(state: Position, nation: Nation) -> list[Move]:
    return [Pay(cost) for cost in state.site.costs if supply.can_pay(nation, cost)]


def pay_cost(state: Position, nation: Nation, move: Pay) -> None:
    supply.pay(state, nation, move.goods)
    _start_action(state, nation)


def _start_action(state: Position, nation: Nation) -> None:
    """Bribes and the rivals' share follow from the placement, even if the action is declined."""
    site = state.site
    if space := state.catalogue.spaces.get(site.id):
        if space.bribe:
            supply.set_bribes(state, state.bribes + space.bribe)
        if space.rivals_gain:
            for rival in state.rivals(nation):
                supply.gain(state, rival, space.rivals_gain)
    WORKER_ACTIONS[site.action](state, nation)
