"""Construction: the building market and the bribe pile."""

from engines.manhattan_project.components import Goods
from engines.manhattan_project.events import MarketDealt
from engines.manhattan_project.moves import DECLINE, Buy
from engines.manhattan_project.position import Nation, Position
from engines.manhattan_project.rules import supply
from engines.records import Move


def visit_market(state: Position, nation: Nation) -> None:
    state.decision = "buy"


def building_choices(state: Position, nation: Nation) -> list[Move]:
    by_engineer = state.board[state.site.id][-1].kind == "engineer"
    moves: list[Move] = []
    for card, slot in zip(state.market, state.catalogue.components.market, strict=False):
        price = 0 if by_engineer and slot.free_for_engineer else slot.price
        if price <= nation.money:
            moves.append(Buy(card, price))
    return [*moves, DECLINE]


def construct(state: Position, nation: Nation, move: Buy) -> None:
    place = state.market.index(move.building)
    slot = state.catalogue.components.market[place]
    supply.pay(state, nation, Goods(money=move.price))
    nation.buildings += (move.building,)
    if slot.takes_bribes:
        supply.gain(state, nation, Goods(money=state.bribes))
        supply.set_bribes(state, 0)
    supply.set_bribes(state, state.bribes + slot.bribe)

    drawn, state.building_deck = state.building_deck[:1], state.building_deck[1:]
    state.market = state.market[:place] + state.market[place + 1 :] + drawn
    if drawn:
        state.announce(MarketDealt(drawn))
    state.resume_turn()
