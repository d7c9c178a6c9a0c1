"""Drawing action cards, and playing them."""

from engines.manifest.components import Card
from engines.manifest.events import DrewCards, Reshuffled
from engines.manifest.hands import Hand
from engines.manifest.moves import Sail
from engines.manifest.position import Deck, Ids, Position, merged, without
from engines.manifest.prompts import Purchase


def take_from(state: Position, deck: Deck, count: int, owner: int | None) -> Ids:
    """Up to `count` cards. The discards are shuffled only once a draw needs them."""
    taken = deck.draw[:count]
    if len(taken) < count and deck.discards:
        state.announce(Reshuffled(owner, len(deck.discards)))
        deck.draw += tuple(state.shuffle_chance.shuffled(deck.discards))
        deck.discards = ()
        taken = deck.draw[:count]
    deck.draw = deck.draw[count:]
    return taken


def draw_cards(state: Position, seat: int, count: int) -> None:
    if drawn := take_from(state, state.deck_of(seat), count, seat if state.expert else None):
        company = state.companies[seat]
        drawn, count = tuple(sorted(drawn)), len(drawn)
        company.hand = merged(company.hand, drawn) if company.hand else drawn
        state.confide(seat, DrewCards(seat, count, drawn), DrewCards(seat, count, None))


def refill_hand(state: Position, seat: int) -> None:
    missing = (3 if state.expert else 4) - len(state.companies[seat].hand)
    if missing > 0:
        draw_cards(state, seat, missing)


def play_card(state: Position, seat: int, card: str, rented: str | None = None) -> Card:
    """Lay a card aside, and return the card that takes effect."""
    company = state.companies[seat]
    company.hand = without(company.hand, card)
    company.played += (card,)
    return state.board.cards[rented or card]


def note_payment(state: Position, action: Sail | Purchase) -> None:
    state.current.idle = False
    if state.ruleset.overpaying:
        state.current.paid_for = action


def as_hand(state: Position, cards: Ids) -> Hand:
    board = state.board
    if not state.market or board.renters.isdisjoint(cards):
        return board.hands[cards]
    return board.renting_hands[cards, tuple(state.market)]
