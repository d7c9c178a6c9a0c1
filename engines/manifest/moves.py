"""Every move. A player's ships are 0 and 1, holds 1 to 4, and piles and market slots 0 to 2."""

from typing import ClassVar

from msgspec import UNSET, UnsetType

from engines.manifest.names import card_name, contract_name, pile_name, ship_name, slot_name
from engines.records import Move


class Donate(Move, frozen=True):
    secret: ClassVar[bool] = True
    contract: str
    pile: int | UnsetType = UNSET

    def text(self) -> str:
        where = "" if self.pile is UNSET else f" to {pile_name(self.pile)}"
        return f"donates {contract_name(self.contract)}{where}"


class PlaceShip(Move, frozen=True):
    ship: int
    at: str

    def text(self) -> str:
        return f"places {ship_name(self.ship)} at {self.at}"


class Sail(Move, frozen=True):
    """One leg. Cards are asked for afterwards if the ship has too little Move."""

    ship: int
    to: str

    def text(self) -> str:
        return f"sails {ship_name(self.ship)} to {self.to}"


class Load(Move, frozen=True):
    ship: int
    cargo: str

    def text(self) -> str:
        return f"loads {self.cargo} onto {ship_name(self.ship)}"


class Dump(Move, frozen=True):
    ship: int

    def text(self) -> str:
        return f"dumps cargo from {ship_name(self.ship)}"


class Deliver(Move, frozen=True):
    contract: str

    def text(self) -> str:
        return f"delivers {self.contract}"


class DeliverHalf(Move, frozen=True):
    """One cargo of a dual contract, which is not named. The other must follow this turn."""

    ship: int
    cargo: str

    def text(self) -> str:
        return f"lands {self.cargo} from {ship_name(self.ship)} as half of a dual contract"


class BuyContract(Move, frozen=True):
    def text(self) -> str:
        return "buys the top contract"


class Redeploy(Move, frozen=True):
    ship: int

    def text(self) -> str:
        return f"brings back sunken {ship_name(self.ship)}"


class UseAbility(Move, frozen=True):
    """With `rented`, `card` is Rent-A-Card and the ability is that of a market card."""

    card: str
    rented: str | None = None

    def text(self) -> str:
        return f"plays {card_name(self.card, self.rented)}"


class BuyCard(Move, frozen=True):
    card: str

    def text(self) -> str:
        return f"buys {card_name(self.card)}"


class Cycle(Move, frozen=True):
    def text(self) -> str:
        return "cycles the market"


class Upgrade(Move, frozen=True):
    card: str

    def text(self) -> str:
        return f"upgrades {card_name(self.card)}"


class EndTurn(Move, frozen=True):
    def text(self) -> str:
        return "ends the turn"


class Pay(Move, frozen=True):
    """A card's Move or its dollars: whichever is owed, or else was last paid."""

    card: str
    rented: str | None = None

    def text(self) -> str:
        return f"pays with {card_name(self.card, self.rented)}"


class Stow(Move, frozen=True):
    ship: int
    hold: int
    cargo: str

    def text(self) -> str:
        return f"stows {self.cargo} in hold {self.hold} of {ship_name(self.ship)}"


class Unload(Move, frozen=True):
    ship: int
    hold: int
    cargo: str

    def text(self) -> str:
        return f"unloads {self.cargo} from hold {self.hold} of {ship_name(self.ship)}"


class GiveUp(Move, frozen=True):
    ship: int
    hold: int
    cargo: str

    def text(self) -> str:
        return f"gives up {self.cargo} from hold {self.hold} of {ship_name(self.ship)}"


class DeclineLoot(Move, frozen=True):
    cargo: str

    def text(self) -> str:
        return f"leaves the stolen {self.cargo}"


class Trade(Move, frozen=True):
    hold: int
    give: str
    take: str

    def text(self) -> str:
        return f"trades {self.give} in hold {self.hold} for {self.take}"


class ChooseShip(Move, frozen=True):
    seat: int
    ship: int

    def text(self) -> str:
        return f"picks seat {self.seat}'s {ship_name(self.ship)}"


class ChooseVictim(Move, frozen=True):
    seat: int

    def text(self) -> str:
        return f"picks seat {self.seat}"


class Push(Move, frozen=True):
    to: str

    def text(self) -> str:
        return f"sends the ship to {self.to}"


class Roll(Move, frozen=True):
    def text(self) -> str:
        return "rolls the dice"


class Accept(Move, frozen=True):
    def text(self) -> str:
        return "takes the blow"


class Defend(Move, frozen=True):
    card: str
    rented: str | None = None

    def text(self) -> str:
        return f"defends with {card_name(self.card, self.rented)}"


class DefendAgain(Move, frozen=True):
    """The second use of a Double Defence played earlier in this turn."""

    def text(self) -> str:
        return "defends a second time with Double Defence"


class PutContract(Move, frozen=True):
    """On top of the pile for Contract Shuffle; under those put so far for Contract Confusion."""

    contract: str
    pile: int

    def text(self) -> str:
        return f"puts {contract_name(self.contract)} in {pile_name(self.pile)}"


class NextPile(Move, frozen=True):
    def text(self) -> str:
        return "goes on to the next pile"


class SwapContract(Move, frozen=True):
    give: str
    take: str

    def text(self) -> str:
        return f"swaps {contract_name(self.give)} for {contract_name(self.take)}"


class Replace(Move, frozen=True):
    slot: int

    def text(self) -> str:
        return f"replaces the card in {slot_name(self.slot)}"


class Keep(Move, frozen=True):
    slot: int

    def text(self) -> str:
        return f"keeps the card in {slot_name(self.slot)}"


class Discard(Move, frozen=True):
    card: str

    def text(self) -> str:
        return f"discards {card_name(self.card)}"


class Done(Move, frozen=True):
    """Declines the rest of something optional."""

    def text(self) -> str:
        return "leaves it at that"


MOVE_TYPES = (
    Donate,
    PlaceShip,
    Sail,
    Load,
    Dump,
    Deliver,
    DeliverHalf,
    BuyContract,
    Redeploy,
    UseAbility,
    BuyCard,
    Cycle,
    Upgrade,
    EndTurn,
    Pay,
    Stow,
    Unload,
    GiveUp,
    DeclineLoot,
    Trade,
    ChooseShip,
    ChooseVictim,
    Push,
    Roll,
    Accept,
    Defend,
    DefendAgain,
    PutContract,
    NextPile,
    SwapContract,
    Replace,
    Keep,
    Discard,
    Done,
)

BUY_CONTRACT = BuyContract()
CYCLE = Cycle()
END_TURN = EndTurn()
ROLL = Roll()
ACCEPT = Accept()
DONE = Done()
