"""Negotiations before an air strike. Deals bind: a move that would break one is never listed."""

from engines.manhattan_project.events import DealEnded, Released
from engines.manhattan_project.moves import (
    ACCEPT,
    DONE_OFFERING,
    REJECT,
    Accept,
    OfferJointStrike,
    OfferTruce,
    Reject,
)
from engines.manhattan_project.position import Deal, Nation, Position
from engines.manhattan_project.rules.air_strikes import free_spaces, in_truce, strikes_on
from engines.records import Move


def open_talks(state: Position, nation: Nation) -> None:
    state.decision = "offer"


def offer_choices(state: Position, nation: Nation) -> list[Move]:
    rivals = state.rivals(nation)
    targets = []
    if nation.owes_strike_on is None and free_spaces(state):
        targets = [rival for rival in rivals if strikes_on(state, nation, rival)]
    moves: list[Move] = []
    for rival in rivals:
        if rival.seat in state.progress.offered_to:
            continue
        if nation.owes_strike_on != rival.seat and rival.owes_strike_on != nation.seat:
            moves.append(OfferTruce(rival.seat))
        if targets and rival.owes_strike_on is None:
            moves += [
                OfferJointStrike(rival.seat, target.seat)
                for target in targets
                if target is not rival and not in_truce(state, rival, target)
            ]
    return [*moves, DONE_OFFERING]


def offer_truce(state: Position, nation: Nation, move: OfferTruce) -> None:
    _propose(state, Deal(nation.seat, move.rival))


def offer_joint_strike(state: Position, nation: Nation, move: OfferJointStrike) -> None:
    _propose(state, Deal(nation.seat, move.rival, move.target))


def _propose(state: Position, deal: Deal) -> None:
    state.progress.offer = deal
    state.progress.offered_to += (deal.partner,)
    state.ask(state.nations[deal.partner], "answer")


def answer_choices(state: Position, nation: Nation) -> list[Move]:
    return [ACCEPT, REJECT]


def accept(state: Position, nation: Nation, move: Accept) -> None:
    deal = state.progress.offer
    assert deal is not None
    state.deals += (deal,)
    if deal.target is not None:
        state.nations[deal.dealer].owes_strike_on = nation.owes_strike_on = deal.target
    _back_to_offers(state)


def reject(state: Position, nation: Nation, move: Reject) -> None:
    _back_to_offers(state)


def _back_to_offers(state: Position) -> None:
    state.progress.offer = None
    state.ask(state.nations[state.progress.owner], "offer")


def stop_offering(state: Position, nation: Nation) -> None:
    state.progress.offered_to = ()
    state.decision = "strike"


def review_deals(state: Position, nation: Nation) -> None:
    """As a turn begins: its owner's deals end, and a strike that it cannot make is forgiven."""
    for deal in state.deals:
        if deal.dealer == nation.seat:
            state.announce(DealEnded(deal.dealer, deal.partner))
    state.deals = tuple([deal for deal in state.deals if deal.dealer != nation.seat])
    target = nation.owes_strike_on
    if target is None:
        return
    has_worker = any(nation.workers.values()) or any(nation.contractors.values())
    can_place = has_worker and not state.must_retrieve(nation)
    if not (can_place and free_spaces(state) and strikes_on(state, nation, state.nations[target])):
        nation.owes_strike_on = None
        state.announce(Released(nation.seat, target))
