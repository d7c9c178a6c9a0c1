"""What a few action cards can do between them, with Rent-A-Card standing for any on sale."""

from collections.abc import Mapping, Sequence
from typing import Final, Literal

from msgspec import Struct

from engines.manifest.components import Ability, Card
from engines.manifest.moves import Pay, UseAbility
from engines.records import Move

# Which of its two numbers a card is played for: an index into the pairs below.
Currency = Literal[0, 1]
MOVE: Final = 0
MONEY: Final = 1


class Role(Struct, frozen=True, gc=False):
    """One way to play a card: as itself or, for Rent-A-Card, as a card of the market."""

    ability: Ability
    values: tuple[int, int]
    # The most that the card is worth in any of its roles.
    most: tuple[int, int]
    pay: Pay
    use: UseAbility


class Hand(Struct, frozen=True, gc=False):
    """Copies of a card share their roles, and each counts towards the totals."""

    roles: tuple[Role, ...]
    totals: tuple[int, int]
    best_move: int

    def payments(
        self, currency: Currency, owed: int, this_card_times: int = 1, later_cards_times: int = 1
    ) -> list[Move]:
        """The cards that pay something, and leave the others able to pay the rest."""
        moves: list[Move] = []
        total = self.totals[currency]
        for role in self.roles:
            paid = role.values[currency] * this_card_times
            if paid and (
                paid >= owed or paid + (total - role.most[currency]) * later_cards_times >= owed
            ):
                moves.append(role.pay)
        return moves


def roles_of(card: Card, for_rent: Sequence[Card] = ()) -> tuple[Role, ...]:
    cards = (card, *for_rent)
    most = max(each.move for each in cards), max(each.money for each in cards)
    roles = []
    for played in cards:
        rented = None if played is card else played.id
        moves = Pay(card.id, rented), UseAbility(card.id, rented)
        roles.append(Role(played.ability, (played.move, played.money), most, *moves))
    return tuple(roles)


def hand_of(cards: Sequence[str], roles: Mapping[str, tuple[Role, ...]]) -> Hand:
    different: tuple[Role, ...] = ()
    total_move = total_money = best_move = 0
    for place, card in enumerate(cards):
        if cards.index(card) == place:
            different += roles[card]
        move, money = roles[card][0].most
        total_move += move
        total_money += money
        if move > best_move:
            best_move = move
    return Hand(different, (total_move, total_money), best_move)
