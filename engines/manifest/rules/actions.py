"""Taking a turn. An action is listed if the hand can pay for it, and is paid for afterwards."""

from collections.abc import Callable
from typing import Any

from engines.manifest.hands import MONEY, MOVE
from engines.manifest.moves import (
    BUY_CONTRACT,
    END_TURN,
    BuyCard,
    BuyContract,
    Cycle,
    Deliver,
    DeliverHalf,
    Dump,
    EndTurn,
    Load,
    Pay,
    Redeploy,
    Sail,
    Upgrade,
    UseAbility,
)
from engines.manifest.position import Position
from engines.manifest.prompts import Acting, Defending, PayingMoney, Placing, Purchase, RollsOwed
from engines.manifest.rules import abilities, cargo, contracts, hazards, market, movement, turns
from engines.manifest.rules.cards import as_hand, note_payment, play_card
from engines.records import Move

Action = Callable[[Position, int, Any], None]


def actions(state: Position, prompt: Acting) -> list[Move]:
    seat, board, current = prompt.seat, state.board, state.current
    company = state.companies[seat]
    hand = as_hand(state, company.hand)
    move_cards = movement.move_cards(state, seat) if current.whammies else hand
    budget = 0 if company.cash_crisis else current.purse + hand.totals[MONEY]
    moves: list[Move] = [END_TURN]
    laden_in_port = False
    for number, ship in enumerate(company.ships):
        if ship.at is None:
            if number not in current.sunk:
                moves.append(Redeploy(number))
            continue
        moves += movement.sailings(state, number, ship, move_cards)
        if ship.at not in board.ports:
            continue
        laden = any(ship.holds)
        laden_in_port |= laden
        if budget >= cargo.TOKEN_PRICE:
            if () in ship.holds or ship.open_holds():
                for load in board.load_moves[number][ship.at]:
                    if state.supply[load.cargo]:
                        moves.append(load)
            if laden:
                moves.append(board.dump_moves[number])
    if laden_in_port or current.halves:
        moves += contracts.deliveries(state, seat)
    if budget and contracts.may_take_contract(state, seat) and budget >= contracts.price(state):
        moves.append(BUY_CONTRACT)
    if company.hand:
        moves += abilities.usable(state, seat, hand, abilities.USES)
    if state.expert and budget:
        moves += market.purchases(state, company, budget)
    if company.hand and current.paid_for:
        moves += hand.payments(MOVE if type(current.paid_for) is Sail else MONEY, 0)
    return moves


def act(state: Position, prompt: Acting, move: Move) -> None:
    ACTIONS[type(move)](state, prompt.seat, move)


def voyage_actions(state: Position, prompt: RollsOwed) -> list[Move]:
    company = state.companies[prompt.seat]
    hand, move_cards = as_hand(state, company.hand), movement.move_cards(state, prompt.seat)
    return [
        *hazards.responses(state, Defending(prompt.seat, "red_water", prompt.ship)),
        *movement.sailings(state, prompt.ship, company.ships[prompt.ship], move_cards),
        *abilities.usable(state, prompt.seat, hand, abilities.VOYAGE_USES),
    ]


def act_on_voyage(state: Position, prompt: RollsOwed, move: Move) -> None:
    if type(move) in ACTIONS:
        ACTIONS[type(move)](state, prompt.seat, move)
    else:
        state.current.rolls_owed -= 1
        hazards.respond(state, Defending(prompt.seat, "red_water", prompt.ship), move)


def redeploy(state: Position, seat: int, move: Redeploy) -> None:
    state.prompts.append(Placing(seat, move.ship))


def overpay(state: Position, seat: int, move: Pay) -> None:
    """One more card for the latest leg or purchase. It is change, to be used or lost."""
    card, paid_for = play_card(state, seat, move.card, move.rented), state.current.paid_for
    if type(paid_for) is not Sail:
        state.current.purse += card.money
    elif (ship := state.companies[seat].ships[paid_for.ship]).at:
        movement.add_move(ship, card)


# Spending money.


def _price(state: Position, purchase: Purchase) -> int:
    if type(purchase) is BuyContract:
        return contracts.price(state)
    return PRICES[type(purchase)]


def buy(state: Position, seat: int, purchase: Purchase) -> None:
    current, price = state.current, _price(state, purchase)
    if current.purse < price:
        state.prompts.append(PayingMoney(seat, purchase, price))
    else:
        current.purse -= price
        note_payment(state, purchase)
        PURCHASES[type(purchase)](state, seat, purchase)


def buy_upgrade(state: Position, seat: int, move: Upgrade) -> None:
    market.retire_starter(state, seat, move.card)
    buy(state, seat, move)


def money_payments(state: Position, prompt: PayingMoney) -> list[Move]:
    hand = as_hand(state, state.companies[prompt.seat].hand)
    return hand.payments(MONEY, prompt.cost - state.current.purse)


def pay_money(state: Position, prompt: PayingMoney, move: Pay) -> None:
    state.current.purse += play_card(state, prompt.seat, move.card, move.rented).money
    buy(state, prompt.seat, prompt.purchase)


PRICES: dict[type[Move], int] = {
    Load: cargo.TOKEN_PRICE,
    Dump: cargo.TOKEN_PRICE,
    BuyCard: market.CARD_PRICE,
    Cycle: market.CYCLE_PRICE,
    Upgrade: market.UPGRADE_PRICE,
}
# What each purchase does once it is paid for.
PURCHASES: dict[type[Move], Action] = {
    Load: cargo.load,
    Dump: cargo.dump,
    BuyContract: contracts.take_contract,
    BuyCard: market.buy_card,
    Cycle: market.cycle,
    Upgrade: market.upgrade,
}
ACTIONS: dict[type[Move], Action] = {
    Sail: movement.sail,
    Load: buy,
    Dump: buy,
    Deliver: contracts.deliver,
    DeliverHalf: contracts.deliver_half,
    BuyContract: buy,
    Redeploy: redeploy,
    UseAbility: abilities.use_ability,
    BuyCard: buy,
    Cycle: buy,
    Upgrade: buy_upgrade,
    Pay: overpay,
    EndTurn: turns.end_turn,
}
