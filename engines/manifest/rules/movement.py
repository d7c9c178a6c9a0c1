"""Sailing a leg at a time, paying for it, and the cards that speed a ship up or push it about."""

from msgspec import UNSET

from engines.manifest.components import WINDS, Card
from engines.manifest.hands import MOVE, Hand
from engines.manifest.moves import ChooseShip, Pay, Push, Sail
from engines.manifest.position import Position, Ship, merged, without
from engines.manifest.prompts import PayingMove, Pushing, Targeting
from engines.manifest.rules.cards import as_hand, note_payment, play_card
from engines.records import Move


def move_cards(state: Position, seat: int) -> Hand:
    """The hand, and any Double Whammies whose Move is waiting."""
    return as_hand(state, (state.current.whammies or ()) + state.companies[seat].hand)


def utmost_reach(state: Position, seat: int, ship: Ship) -> int:
    """No less than the ship can sail with the cards in hand, winds yet to be played included."""
    cards = move_cards(state, seat)
    windy = ship.wind or any(role.ability in WINDS for role in cards.roles)
    return ship.move + ship.doubled_move + cards.totals[MOVE] * (2 if windy else 1)


def sailings(state: Position, number: int, ship: Ship, cards: Hand) -> list[Move]:
    """The legs that the ship's Move and the cards can pay in full. Do not change the list."""
    assert ship.at is not None
    reach = ship.move + ship.doubled_move + cards.totals[MOVE]
    if ship.wind:
        reach += cards.totals[MOVE] if ship.wind == "tail_wind" else cards.best_move
    by_reach = state.board.sail_moves[number][ship.at]
    return by_reach[reach if reach < len(by_reach) else -1]


def sail(state: Position, seat: int, move: Sail) -> None:
    ship, current = state.companies[seat].ships[move.ship], state.current
    assert ship.at is not None
    leg = state.board.legs[ship.at][move.to]
    cost = leg.cost
    if ship.move + ship.doubled_move < cost:
        state.prompts.append(PayingMove(seat, move, cost))
        return
    if ship.doubled_move:
        doubled = min(cost, ship.doubled_move)
        ship.doubled_move -= doubled
        cost -= doubled
    ship.move -= cost
    ship.at = move.to
    ship.double_stacked = False
    note_payment(state, move)
    if leg.red and any(ship.holds):
        current.voyage = move.ship
        current.rolls_owed += 1


def move_payments(state: Position, prompt: PayingMove) -> list[Move]:
    ship = state.companies[prompt.seat].ships[prompt.sail.ship]
    owed = prompt.cost - ship.move - ship.doubled_move
    this_card, later_cards = 2 if ship.wind else 1, 2 if ship.wind == "tail_wind" else 1
    return move_cards(state, prompt.seat).payments(MOVE, owed, this_card, later_cards)


def pay_move(state: Position, prompt: PayingMove, move: Pay) -> None:
    ship, waiting = state.companies[prompt.seat].ships[prompt.sail.ship], state.current.whammies
    # A waiting Double Whammy goes before its twin in the hand, which has both values still.
    if waiting and move.card in waiting:
        state.current.whammies = without(waiting, move.card) or UNSET
        add_move(ship, state.board.cards[move.card])
    else:
        add_move(ship, play_card(state, prompt.seat, move.card, move.rented))
    sail(state, prompt.seat, prompt.sail)


def add_move(ship: Ship, card: Card) -> None:
    if ship.wind is None:
        ship.move += card.move
        return
    ship.doubled_move += 2 * card.move
    if ship.wind == "putting_on_the_ritz":
        ship.wind = None


def lose_wind(ship: Ship) -> None:
    ship.move += ship.doubled_move // 2
    ship.doubled_move = 0
    ship.wind = None


def raise_wind(state: Position, seat: int, card: Card, target: ChooseShip) -> None:
    """Tail Wind and Putting on the Ritz."""
    state.companies[seat].ships[target.ship].wind = card.ability


def double_whammy(state: Position, seat: int, card: Card) -> None:
    current = state.current
    if state.ruleset.whammy_move_waits:
        current.whammies = merged(current.whammies or (), [card.id])
        current.purse += card.money
    else:
        state.prompts.append(Targeting(seat, card.id))


def aim_whammy(state: Position, seat: int, card: Card, target: ChooseShip) -> None:
    add_move(state.companies[seat].ships[target.ship], card)
    state.current.purse += card.money


def pushes(state: Position, prompt: Pushing) -> list[Move]:
    at = state.companies[prompt.owner].ships[prompt.ship].at
    assert at is not None
    return [Push(to) for to in state.board.pushes[prompt.ability][at]]


def push(state: Position, prompt: Pushing, move: Push) -> None:
    ship = state.companies[prompt.owner].ships[prompt.ship]
    ship.at = move.to
    ship.double_stacked = False
    ship.stop()
