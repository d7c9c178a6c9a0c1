"""Sailing a leg at a time, paying for it, and the cards that speed a ship up or push it about."""

from engines.manifest.components import Card
from engines.manifest.moves import ChooseShip, Pay, Push, Sail
from engines.manifest.position import Position, Ship
from engines.manifest.prompts import PayingMove, Pushing
from engines.manifest.rules.cards import MOVE, payments, play_card
from engines.records import Move


def sailings(state: Position, number: int, ship: Ship, card_moves: list[int]) -> list[Move]:
    """The legs that the ship's Move and cards worth `card_moves` can pay in full."""
    assert ship.at is not None
    reach = ship.move + ship.doubled_move + sum(card_moves)
    if ship.wind and card_moves:
        reach += sum(card_moves) if ship.wind == "tail_wind" else max(card_moves)
    return [move for cost, move in state.board.sail_moves[number][ship.at] if cost <= reach]


def sail(state: Position, seat: int, move: Sail) -> None:
    ship, current = state.companies[seat].ships[move.ship], state.current
    assert ship.at is not None
    cost, red = state.board.legs[ship.at][move.to]
    if ship.move + ship.doubled_move < cost:
        state.prompts.append(PayingMove(seat, move, cost))
        return
    doubled = min(cost, ship.doubled_move)
    ship.doubled_move -= doubled
    ship.move -= cost - doubled
    ship.at = move.to
    ship.double_stacked = False
    current.idle = False
    if red and any(ship.holds):
        current.voyage = move.ship
        current.rolls_owed += 1


def move_payments(state: Position, prompt: PayingMove) -> list[Move]:
    company = state.companies[prompt.seat]
    ship = company.ships[prompt.sail.ship]
    owed = prompt.cost - ship.move - ship.doubled_move
    this_card, later_cards = 2 if ship.wind else 1, 2 if ship.wind == "tail_wind" else 1
    return payments(state, company, MOVE, owed, this_card, later_cards)


def pay_move(state: Position, prompt: PayingMove, move: Pay) -> None:
    ship = state.companies[prompt.seat].ships[prompt.sail.ship]
    _add_move(ship, play_card(state, prompt.seat, move.card, move.rented))
    sail(state, prompt.seat, prompt.sail)


def _add_move(ship: Ship, card: Card) -> None:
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


def double_whammy(state: Position, seat: int, card: Card, target: ChooseShip) -> None:
    _add_move(state.companies[seat].ships[target.ship], card)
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
