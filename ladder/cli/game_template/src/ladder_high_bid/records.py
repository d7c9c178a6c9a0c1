"""What a bot meets: the moves, the events and the view."""

from engines import contract
from engines.records import Event, Move

from .components import Options


class Bid(Move, frozen=True):
    card: int

    def text(self) -> str:
        return f"bids {self.card}"


class Dealt(Event, frozen=True):
    seat: int
    cards: tuple[int, ...]

    def text(self) -> str:
        return f"Seat {self.seat} is dealt {', '.join(map(str, self.cards))}."


class PrizeShown(Event, frozen=True):
    prize: int

    def text(self) -> str:
        return f"The prize is worth {self.prize}."


class PrizeWon(Event, frozen=True):
    seat: int
    prize: int

    def text(self) -> str:
        return f"Seat {self.seat} wins {self.prize}."


class View(contract.View):
    options: Options
    # By seat; null for a hand that you may not see.
    hands: list[list[int] | None]
    # Every card played so far, in order.
    bids: list[int]
    # Every prize shown so far; the last is at stake.
    prizes: list[int]
    scores: list[int]
