"""The questions that a seat can be asked. They wait on a stack, and all of them are public."""

from typing import ClassVar, Literal

from msgspec import UNSET, UnsetType

from engines.manifest.components import Ability
from engines.manifest.moves import BuyCard, BuyContract, Cycle, Dump, Load, Sail, Upgrade
from engines.records import Record

Hazard = Ability | Literal["red_water"]
Purchase = Load | Dump | BuyContract | BuyCard | Cycle | Upgrade


class Prompt(Record, frozen=True, gc=False):
    # Set where the options depend on a hand: skipping a lone option would give the hand away.
    always_asked: ClassVar[bool] = False
    seat: int


class Donating(Prompt, frozen=True):
    """Give one of the three starting contracts to the public display."""


class Placing(Prompt, frozen=True):
    """Put a ship on the map: anywhere at the start, in a port after a sinking."""

    ship: int


class Acting(Prompt, frozen=True):
    """Take any action, or end the turn."""

    always_asked: ClassVar[bool] = True


class RollsOwed(Prompt, frozen=True):
    """The ship has crossed red water with cargo: roll, defend, or sail it on first."""

    always_asked: ClassVar[bool] = True
    ship: int


class PayingMove(Prompt, frozen=True):
    """Play cards until the ship has the Move for the leg."""

    always_asked: ClassVar[bool] = True
    sail: Sail
    cost: int


class PayingMoney(Prompt, frozen=True):
    """Play cards until the purse covers the purchase."""

    always_asked: ClassVar[bool] = True
    purchase: Purchase
    cost: int


class Stowing(Prompt, frozen=True):
    """Choose a hold for the first token on the quay. Hedging may stack it."""

    ship: int
    hedging: bool = False


class Dumping(Prompt, frozen=True):
    """Choose the token that has been paid for."""

    ship: int


class Unloading(Prompt, frozen=True):
    """Choose which token of the cargo is delivered, from any of these ships."""

    ships: tuple[int, ...]
    cargo: str


class UnloadingExtras(Prompt, frozen=True):
    """Unload, free, any more tokens that match the contract just completed."""

    contract: str


class Targeting(Prompt, frozen=True):
    """Choose the ship for a card's ability. A `spared` seat has been rescued from this card."""

    card: str
    optional: bool = False
    spared: int | None = None


class ChoosingVictim(Prompt, frozen=True):
    """Choose who gets the Cash Crisis card."""

    card: str


class Defending(Prompt, frozen=True):
    """Defend, or face the hazard. `card` and `attacker` are null in red water."""

    always_asked: ClassVar[bool] = True
    hazard: Hazard
    ship: int | None
    attacker: int | None = None
    card: str | None = None
    rolled: bool = False


class Losing(Prompt, frozen=True):
    """Choose which token of a mixed stack is lost. If it is `loot`, it goes to the quay."""

    ship: int
    hold: int
    loot: bool


class Looting(Prompt, frozen=True):
    """Stow or decline the first token on the quay."""


class Pushing(Prompt, frozen=True):
    """Choose where a Storm, Whirlpool or Mutiny takes the `owner`'s ship."""

    ability: Ability
    owner: int
    ship: int


class Crashing(Prompt, frozen=True):
    """Give up one token to the Stock Market Crash."""


class Trading(Prompt, frozen=True):
    """Swap tokens by Free Trade. The first swap settles the incoming `cargo`."""

    ship: int
    cargo: str | None = None


class Hedging(Prompt, frozen=True):
    """Buy up to `dollars` more tokens before the ship is rearranged."""

    ship: int
    dollars: int


class Rearranging(Prompt, frozen=True):
    """Rebuild this public pile, top first, from the lifted contracts."""

    pile: int
    most_empty: int


class Renegotiating(Prompt, frozen=True):
    """Swap a private contract with the top of a public pile."""


class GivingContract(Prompt, frozen=True):
    """Give a private contract to the public display, after Contract Shuffle."""


class Cycling(Prompt, frozen=True):
    """Replace the card in any of `slots`, or stop. Without `slots`, replace or keep `slot`."""

    slot: int
    # Each is listed as often as it may still be replaced. `slot` is the first of them.
    slots: tuple[int, ...] | UnsetType = UNSET


class Discarding(Prompt, frozen=True):
    """Discard any unused cards at the end of an Expert turn."""


AnyPrompt = (
    Donating
    | Placing
    | Acting
    | RollsOwed
    | PayingMove
    | PayingMoney
    | Stowing
    | Dumping
    | Unloading
    | UnloadingExtras
    | Targeting
    | ChoosingVictim
    | Defending
    | Losing
    | Looting
    | Pushing
    | Crashing
    | Trading
    | Hedging
    | Rearranging
    | Renegotiating
    | GivingContract
    | Cycling
    | Discarding
)
