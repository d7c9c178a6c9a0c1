"""Drawing action cards, playing them, and what a hand can pay."""

from collections.abc import Callable, Iterable
from operator import attrgetter

from engines.manifest.components import Card
from engines.manifest.events import DrewCards, Reshuffled
from engines.manifest.moves import Pay, Sail
from engines.manifest.position import Deck, Ids, Position, merged, without
from engines.manifest.prompts import Purchase
from engines.records import Move

# What a card is worth when it is played for one of its two numbers.
Currency = Callable[[Card], int]
MOVE: Currency = attrgetter("move")
MONEY: Currency = attrgetter("money")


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
        company.hand = merged(company.hand, drawn)
        count = len(drawn)
        state.confide(seat, DrewCards(seat, count, merged((), drawn)), DrewCards(seat, count, None))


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


def for_sale(state: Position) -> list[Card]:
    cards = state.board.cards
    return [cards[card] for card in dict.fromkeys(state.market) if card]


def best_values(state: Position, hand: Iterable[str], currency: Currency) -> list[int]:
    """The most that each card can pay: Rent-A-Card may be worth a card of the market."""
    cards = state.board.cards
    return [
        max(map(currency, (card, *for_sale(state))))
        if (card := cards[name]).ability == "rent_a_card"
        else currency(card)
        for name in hand
    ]


def payments(
    state: Position,
    cards: Ids,
    currency: Currency,
    owed: int,
    this_card_times: int = 1,
    later_cards_times: int = 1,
) -> list[Move]:
    """The cards that pay something, and leave the others able to pay the rest."""
    board = state.board
    values = best_values(state, cards, currency)
    total = sum(values)
    moves: list[Move] = []
    for name, best in dict(zip(cards, values, strict=True)).items():
        least = max(1, owed - (total - best) * later_cards_times)
        card = board.cards[name]
        if currency(card) * this_card_times >= least:
            moves.append(board.pay_moves[name])
        if card.ability == "rent_a_card":
            moves += [
                Pay(name, rented.id)
                for rented in for_sale(state)
                if currency(rented) * this_card_times >= least
            ]
    return moves
