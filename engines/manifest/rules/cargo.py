"""Loading and dumping cargo, and the cards that restow or exchange it."""

from engines.manifest.components import HOLDS, Card
from engines.manifest.moves import DONE, ChooseShip, Done, Dump, GiveUp, Load, Stow, Trade, Unload
from engines.manifest.position import EMPTY_HOLDS, Position, Ship
from engines.manifest.prompts import Crashing, Dumping, Hedging, Prompt, Stowing, Trading
from engines.records import Move

TOKEN_PRICE = 1


def on_offer(state: Position, ship: Ship) -> list[str]:
    """The cargo that the ship's port supplies and has not run out of."""
    return [cargo for cargo in state.board.ports.get(ship.at or "", ()) if state.supply[cargo]]


def _take_to_quay(state: Position, ship: Ship, cargo: str) -> None:
    ship.stop()
    state.supply[cargo] -= 1
    state.current.quay += (cargo,)


def load(state: Position, seat: int, move: Load) -> None:
    _take_to_quay(state, state.companies[seat].ships[move.ship], move.cargo)
    state.prompts.append(Stowing(seat, move.ship))


def holds_to_fill(state: Position, prompt: Stowing) -> list[Move]:
    ship, cargo = state.companies[prompt.seat].ships[prompt.ship], state.current.quay[0]
    return [Stow(prompt.ship, hold, cargo) for hold in ship.open_holds(prompt.hedging)]


def stow(state: Position, prompt: Prompt, move: Stow) -> None:
    state.current.quay = state.current.quay[1:]
    state.companies[prompt.seat].ships[move.ship].stow(move.hold, move.cargo)


def dump(state: Position, seat: int, move: Dump) -> None:
    state.prompts.append(Dumping(seat, move.ship))


def tokens_to_dump(state: Position, prompt: Dumping) -> list[Move]:
    ship = state.companies[prompt.seat].ships[prompt.ship]
    return [Unload(prompt.ship, hold, cargo) for hold, cargo in ship.tokens()]


def unload(state: Position, prompt: Prompt, move: Unload) -> None:
    state.companies[prompt.seat].ships[move.ship].stop()
    return_token(state, prompt, move)


def return_token(state: Position, prompt: Prompt, move: Unload | GiveUp) -> None:
    state.companies[prompt.seat].ships[move.ship].remove(move.hold, move.cargo)
    state.supply[move.cargo] += 1


# Double Stacked.


def may_double_stack(state: Position, ship: Ship) -> bool:
    return ship.at in state.board.ports and not ship.double_stacked


def double_stacked(state: Position, seat: int, card: Card, target: ChooseShip) -> None:
    ship = state.companies[seat].ships[target.ship]
    ship.stop()
    ship.double_stacked = True


# Free Trade.


def may_trade(state: Position, ship: Ship) -> bool:
    return any(ship.holds) and any(
        give != take for take in on_offer(state, ship) for give in ship.cargo
    )


def free_trade(state: Position, seat: int, card: Card, target: ChooseShip) -> None:
    state.companies[seat].ships[target.ship].stop()
    state.prompts.append(Trading(seat, target.ship))


def trades(state: Position, prompt: Trading) -> list[Move]:
    ship = state.companies[prompt.seat].ships[prompt.ship]
    moves: list[Move] = [
        Trade(hold, give, take)
        for take in on_offer(state, ship)
        if prompt.cargo in (None, take)
        for hold, give in ship.tokens()
        if give != take
    ]
    return [DONE, *moves] if prompt.cargo else moves


def trade(state: Position, prompt: Trading, move: Trade | Done) -> None:
    if isinstance(move, Trade):
        ship = state.companies[prompt.seat].ships[prompt.ship]
        ship.remove(move.hold, move.give)
        ship.stow(move.hold, move.take)
        state.supply[move.give] += 1
        state.supply[move.take] -= 1
        state.prompts.append(Trading(prompt.seat, prompt.ship, move.take))


# Hedging.


def hedging(state: Position, seat: int, card: Card, target: ChooseShip) -> None:
    current = state.current
    current.purse += card.money
    # A debt may have swallowed some of the card's dollars.
    dollars = 0 if state.companies[seat].cash_crisis else max(0, min(card.money, current.purse))
    state.prompts.append(Hedging(seat, target.ship, dollars))


def hedges(state: Position, prompt: Hedging) -> list[Move]:
    ship = state.companies[prompt.seat].ships[prompt.ship]
    if prompt.dollars < TOKEN_PRICE or len(ship.cargo) + len(state.current.quay) == 2 * HOLDS:
        return [DONE]
    return [DONE, *(Load(prompt.ship, cargo) for cargo in on_offer(state, ship))]


def hedge(state: Position, prompt: Hedging, move: Load | Done) -> None:
    ship, current = state.companies[prompt.seat].ships[prompt.ship], state.current
    if isinstance(move, Load):
        current.purse -= TOKEN_PRICE
        _take_to_quay(state, ship, move.cargo)
        state.prompts.append(Hedging(prompt.seat, prompt.ship, prompt.dollars - TOKEN_PRICE))
    else:
        current.quay += ship.cargo
        ship.holds = EMPTY_HOLDS
        state.prompts += [Stowing(prompt.seat, prompt.ship, hedging=True)] * len(current.quay)


# Stock Market Crash.


def seats_with_cargo(state: Position, first: int) -> list[int]:
    seats = [*range(first, state.players), *range(first)]
    return [seat for seat in seats if any(any(s.holds) for s in state.companies[seat].ships)]


def stock_market_crash(state: Position, seat: int, card: Card) -> None:
    state.prompts += map(Crashing, reversed(seats_with_cargo(state, seat)))


def tokens_to_give_up(state: Position, prompt: Crashing) -> list[Move]:
    return [
        GiveUp(number, hold, cargo)
        for number, ship in enumerate(state.companies[prompt.seat].ships)
        for hold, cargo in ship.tokens()
    ]
