"""Air strikes: fighter attacks and bombing runs."""

from engines.manhattan_project.catalogue import Site
from engines.manhattan_project.components import Goods
from engines.manhattan_project.events import DamageChanged, ShotDown
from engines.manhattan_project.moves import DONE_STRIKING, BombingRun, FighterAttack
from engines.manhattan_project.position import Nation, Position
from engines.manhattan_project.rules import supply
from engines.records import Move

AIRCRAFT = {"fighter": Goods(fighters=1), "bomber": Goods(bombers=1)}


def free_spaces(state: Position) -> list[Site]:
    return [site for site in state.catalogue.air_strikes if site.id not in state.board]


def in_truce(state: Position, one: Nation, other: Nation) -> bool:
    pair = (one.seat, other.seat)
    return any(deal.dealer in pair and deal.partner in pair for deal in state.deals)


def strikes_on(state: Position, nation: Nation, rival: Nation) -> list[Move]:
    moves: list[Move] = []
    if state.deals and in_truce(state, nation, rival):
        return moves
    if nation.fighters and rival.fighters:
        moves.append(FighterAttack(rival.seat, "fighter"))
    if nation.fighters and rival.bombers:
        moves.append(FighterAttack(rival.seat, "bomber"))
    if nation.bombers and not rival.fighters:
        moves += [BombingRun(rival.seat, card) for card in rival.buildings]
    return moves


def strike_choices(state: Position, nation: Nation) -> list[Move]:
    if nation.owes_strike_on is not None:
        return strikes_on(state, nation, state.nations[nation.owes_strike_on])
    moves = [move for rival in state.rivals(nation) for move in strikes_on(state, nation, rival)]
    return [*moves, DONE_STRIKING]


def fighter_attack(state: Position, nation: Nation, move: FighterAttack) -> None:
    nation.owes_strike_on = None
    supply.pay(state, nation, AIRCRAFT["fighter"])
    supply.remove(state.nations[move.rival], AIRCRAFT[move.aircraft])
    state.announce(ShotDown(move.rival, AIRCRAFT[move.aircraft]))


def bombing_run(state: Position, nation: Nation, move: BombingRun) -> None:
    nation.owes_strike_on = None
    supply.pay(state, nation, AIRCRAFT["bomber"])
    damage = state.nations[move.rival].damage
    damage[move.building] = damage.get(move.building, 0) + 1
    state.announce(DamageChanged(move.rival, move.building, damage[move.building]))


def stop_striking(state: Position, nation: Nation) -> None:
    state.resume_turn()
