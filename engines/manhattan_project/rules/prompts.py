"""Which function lists the answers to each prompt, and which carries out each move."""

from collections.abc import Callable, Sequence
from typing import Any

from engines.manhattan_project import moves
from engines.manhattan_project.position import Decision, Nation, Position
from engines.manhattan_project.rules import (
    air_strikes,
    bombs,
    construction,
    design,
    negotiations,
    placement,
    production,
    repair,
    retrieval,
    setup,
    turns,
)
from engines.records import Move

# What the nation to act may choose at each decision.
OFFERS: dict[Decision, Callable[[Position, Nation], Sequence[Move]]] = {
    "bonus": setup.bonus_choices,
    "turn": turns.turn_choices,
    "crew": placement.crew_choices,
    "pay": placement.cost_choices,
    "output": production.output_choices,
    "recruit": production.recruit_choices,
    "buy": construction.building_choices,
    "offer": negotiations.offer_choices,
    "answer": negotiations.answer_choices,
    "strike": air_strikes.strike_choices,
    "repair": repair.repair_choices,
    "draft": design.draft_choices,
}

_AFTER_DONE = {
    "offers": negotiations.stop_offering,
    "strikes": air_strikes.stop_striking,
    "repairs": repair.stop_repairing,
}


def _done(state: Position, nation: Nation, move: moves.Done) -> None:
    _AFTER_DONE[move.step](state, nation)


def _decline(state: Position, nation: Nation, move: moves.Decline) -> None:
    if state.decision == "draft":
        design.call_off_draft(state)
    state.resume_turn()


# What each move does.
PLAYS: dict[type[Move], Callable[[Position, Nation, Any], None]] = {
    moves.TakeBonus: setup.take_bonus,
    moves.Retrieve: retrieval.retrieve_workers,
    moves.UseSpace: placement.use_space,
    moves.UseBuilding: placement.use_building,
    moves.BuildBomb: placement.start_bomb,
    moves.LoadBomb: bombs.load_bomb,
    moves.TestBomb: bombs.test_bomb,
    moves.EndTurn: turns.end_turn,
    moves.Assign: placement.assign,
    moves.Pay: placement.pay_cost,
    moves.Take: production.take_output,
    moves.Decline: _decline,
    moves.Recruit: production.recruit,
    moves.Buy: construction.construct,
    moves.OfferTruce: negotiations.offer_truce,
    moves.OfferJointStrike: negotiations.offer_joint_strike,
    moves.Accept: negotiations.accept,
    moves.Reject: negotiations.reject,
    moves.FighterAttack: air_strikes.fighter_attack,
    moves.BombingRun: air_strikes.bombing_run,
    moves.Repair: repair.repair,
    moves.Done: _done,
    moves.DraftBomb: design.draft_bomb,
}
