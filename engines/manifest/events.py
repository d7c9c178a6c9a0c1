"""What happens besides the moves themselves. With the moves, these account for every card."""

from typing import Literal

from msgspec import UNSET, UnsetType

from engines.manifest.components import Face
from engines.manifest.names import card_title, contract_name, pile_name, ship_name, slot_name
from engines.records import Event, TurnBegan, counted

Ending = Literal["target", "round-cap", "idle"]


class DrewCards(Event, frozen=True):
    """`cards` is null for everyone but the seat that drew."""

    seat: int
    count: int
    cards: tuple[str, ...] | None

    def text(self) -> str:
        cards = (
            ", ".join(map(card_title, self.cards)) if self.cards else counted(self.count, "card")
        )
        return f"Seat {self.seat} draws {cards}."


class Reshuffled(Event, frozen=True):
    """Discards became a draw pile: a seat's own or, if `seat` is null, the common one."""

    seat: int | None
    count: int

    def text(self) -> str:
        whose = "The common" if self.seat is None else f"Seat {self.seat}'s"
        return f"{whose} discards are shuffled into a deck of {counted(self.count, 'card')}."


class DrewContract(Event, frozen=True):
    """`contract` is null for everyone but the seat that drew."""

    seat: int
    price: int
    contract: str | None

    def text(self) -> str:
        face = f": {contract_name(self.contract)}" if self.contract else ""
        return f"Seat {self.seat} takes a {self.price}-point contract{face}."


class Donated(Event, frozen=True):
    seat: int
    price: int
    pile: int | UnsetType = UNSET

    def text(self) -> str:
        where = "" if self.pile is UNSET else f" in {pile_name(self.pile)}"
        return f"Seat {self.seat} lays a {self.price}-point contract face down{where}."


class ContractRevealed(Event, frozen=True):
    """It goes under any cards that the pile already has."""

    pile: int
    contract: str

    def text(self) -> str:
        return f"The contract {contract_name(self.contract)} turns up in {pile_name(self.pile)}."


class ContractCompleted(Event, frozen=True):
    seat: int
    contract: str
    points: int
    score: int

    def text(self) -> str:
        points = counted(self.points, "point")
        contract = contract_name(self.contract)
        return f"Seat {self.seat} scores {points} for {contract}, and has {self.score}."


class MarketDealt(Event, frozen=True):
    slot: int
    card: str

    def text(self) -> str:
        return f"{card_title(self.card)} goes on sale in {slot_name(self.slot)}."


class CardGained(Event, frozen=True):
    """A bought card or an Upgrade, which joins the seat's discards when the turn ends."""

    seat: int
    card: str

    def text(self) -> str:
        return f"Seat {self.seat} gains {card_title(self.card)}."


class Rolled(Event, frozen=True):
    seat: int
    ship: int
    dice: tuple[Face, Face]

    def text(self) -> str:
        first, second = (f"a {face}" for face in self.dice)
        dice = f"two {self.dice[0]}s" if first == second else f"{first} and {second}"
        return f"Seat {self.seat} rolls {dice} for {ship_name(self.ship)}."


class CargoLost(Event, frozen=True):
    seat: int
    ship: int
    hold: int
    cargo: str

    def text(self) -> str:
        hold = f"hold {self.hold} of {ship_name(self.ship)}"
        return f"Seat {self.seat} loses {self.cargo} from {hold}."


class Sank(Event, frozen=True):
    seat: int
    ship: int
    at: str

    def text(self) -> str:
        return f"Pirates sink seat {self.seat}'s {ship_name(self.ship)} at {self.at}."


class TargetReached(Event, frozen=True):
    seat: int

    def text(self) -> str:
        return f"Seat {self.seat} reaches the target: everyone else has one last turn."


class GameEnded(Event, frozen=True):
    reason: Ending
    scores: tuple[int, ...]

    def text(self) -> str:
        return f"The game ends with scores of {', '.join(map(str, self.scores))}."


EVENT_TYPES = (
    TurnBegan,
    DrewCards,
    Reshuffled,
    DrewContract,
    Donated,
    ContractRevealed,
    ContractCompleted,
    MarketDealt,
    CardGained,
    Rolled,
    CargoLost,
    Sank,
    TargetReached,
    GameEnded,
)
