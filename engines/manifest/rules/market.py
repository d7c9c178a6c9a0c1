"""The Expert game's deck-building: buying, cycling and upgrading cards."""

from engines.manifest.components import Card
from engines.manifest.events import CardGained, MarketDealt
from engines.manifest.moves import CYCLE, DONE, BuyCard, Cycle, Done, Keep, Replace, Upgrade
from engines.manifest.position import Company, Position, without
from engines.manifest.prompts import Cycling
from engines.manifest.rules.cards import take_from
from engines.records import Move

SLOTS = 3
CYCLE_PRICE = 1
CARD_PRICE = 3
UPGRADE_PRICE = 5


def open_market(state: Position) -> None:
    state.market = [None] * SLOTS
    for slot in range(SLOTS):
        _restock(state, slot)


def _restock(state: Position, slot: int) -> None:
    state.market[slot] = None
    for card in take_from(state, state.deck, 1, None):
        state.market[slot] = card
        state.announce(MarketDealt(slot, card))


def purchases(state: Position, company: Company, budget: int) -> list[Move]:
    moves: list[Move] = [CYCLE] if budget >= CYCLE_PRICE and any(state.market) else []
    if budget >= CARD_PRICE:
        for ability, buy in state.board.buy_moves[tuple(state.market)]:
            if ability not in state.current.bought:
                moves.append(buy)
    if budget >= UPGRADE_PRICE:
        moves += [Upgrade(card) for card in company.hand if card in state.board.upgrades]
    return moves


def _gain(state: Position, seat: int, card: str) -> None:
    state.companies[seat].played += (card,)
    state.announce(CardGained(seat, card))


def buy_card(state: Position, seat: int, move: BuyCard) -> None:
    _gain(state, seat, move.card)
    state.current.bought += (state.board.cards[move.card].ability,)
    _restock(state, state.market.index(move.card))


def retire_starter(state: Position, seat: int, card: str) -> None:
    """It leaves the game, and its own dollars count towards its Upgrade."""
    company = state.companies[seat]
    company.hand = without(company.hand, card)
    state.current.purse += state.board.cards[card].money


def upgrade(state: Position, seat: int, move: Upgrade) -> None:
    _gain(state, seat, state.board.upgrades[move.card])


def cycle(state: Position, seat: int, move: Cycle) -> None:
    _offer_cycles(state, seat, 1)


def on_the_level(state: Position, seat: int, card: Card) -> None:
    _offer_cycles(state, seat, 2)


def _offer_cycles(state: Position, seat: int, times: int) -> None:
    slots = [slot for slot in range(SLOTS) if state.market[slot]] * times
    if state.ruleset.cycling_in_any_order:
        _offer_slots(state, seat, sorted(slots))
    else:
        state.prompts += [Cycling(seat, slot) for slot in reversed(slots)]


def _offer_slots(state: Position, seat: int, slots: list[int]) -> None:
    if slots:
        state.prompts.append(Cycling(seat, slots[0], tuple(slots)))


def replacements(state: Position, prompt: Cycling) -> list[Move]:
    if prompt.slots:
        return [DONE, *map(Replace, dict.fromkeys(prompt.slots))]
    return [Keep(prompt.slot), Replace(prompt.slot)]


def cycle_slot(state: Position, prompt: Cycling, move: Replace | Keep | Done) -> None:
    if isinstance(move, Replace) and (card := state.market[move.slot]):
        state.deck.discards += (card,)
        _restock(state, move.slot)
        if prompt.slots:
            slots = list(prompt.slots)
            slots.remove(move.slot)
            _offer_slots(state, prompt.seat, slots)
