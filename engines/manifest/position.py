"""Everything on the table. Card piles are tuples, so that clones and views can share them.

No struct here is ever part of a cycle, and with `gc=False` they are quicker to make and to change.
"""

from collections.abc import Iterable
from typing import Any, Literal, Self

from msgspec import UNSET, Struct, UnsetType, structs

from engines.chance import Chance
from engines.contract import Options, RoundCap, State
from engines.manifest.board import Board
from engines.manifest.components import HOLDS, Ability, Face
from engines.manifest.events import Ending
from engines.manifest.moves import Sail
from engines.manifest.prompts import AnyPrompt, Purchase
from engines.manifest.rulesets import ManifestRules

Ids = tuple[str, ...]
EMPTY_HOLDS: tuple[Ids, ...] = ((),) * HOLDS
TARGETS = {"short": {2: 15, 3: 13, 4: 12, 5: 11}, "long": {2: 20, 3: 17, 4: 16, 5: 15}}
# A shallow copy of a struct, several times as fast as `copy.copy`.
copied = structs.replace


class ManifestOptions(Options, frozen=True):
    mode: Literal["standard", "expert"] = "standard"
    length: Literal["short", "long"] = "short"
    round_cap: RoundCap = 60


def without(items: Ids, item: str) -> Ids:
    """The same, less one copy of the item."""
    rest = list(items)
    rest.remove(item)
    return tuple(rest)


def merged(items: Ids, more: Iterable[str]) -> Ids:
    """Sorted, so that the order of a hand or a hold tells nothing."""
    return tuple(sorted((*items, *more)))


def tops(display: list[Ids]) -> Ids:
    """The public contracts that can be completed."""
    found: Ids = ()
    for pile in display:
        if pile:
            found += (pile[0],)
    return found


class Ship(Struct, gc=False):
    """`at` is null before it is placed and while it is sunk. `holds[0]` is hold 1."""

    at: str | None = None
    holds: tuple[Ids, ...] = EMPTY_HOLDS
    # Unspent Move: plain, and the points that a wind has already doubled.
    move: int = 0
    doubled_move: int = 0
    wind: Ability | None = None
    double_stacked: bool = False

    @property
    def cargo(self) -> Ids:
        return sum(self.holds, ())

    def tokens(self) -> list[tuple[int, str]]:
        """Each hold number with each different cargo in it."""
        return [
            (number, cargo)
            for number, hold in enumerate(self.holds, 1)
            if hold
            for cargo in dict.fromkeys(hold)
        ]

    def open_holds(self, stacking: bool = False) -> list[int]:
        height = 2 if stacking or self.double_stacked else 1
        numbers = []
        for number, hold in enumerate(self.holds, 1):
            if len(hold) < height:
                numbers.append(number)
        return numbers

    def stow(self, hold: int, cargo: str) -> None:
        under = self.holds[hold - 1]
        self._fill(hold, merged(under, [cargo]) if under else (cargo,))

    def remove(self, hold: int, cargo: str) -> None:
        self._fill(hold, without(self.holds[hold - 1], cargo))

    def _fill(self, hold: int, tokens: Ids) -> None:
        holds = list(self.holds)
        holds[hold - 1] = tokens
        self.holds = tuple(holds)

    def stop(self) -> None:
        self.move = self.doubled_move = 0
        self.wind = None


class Deck(Struct, gc=False):
    """A draw pile, top first, and its face-up discards."""

    draw: Ids = ()
    discards: Ids = ()


class Company(Struct, gc=False):
    """One player's pieces. Only the Expert game uses its `deck`."""

    ships: list[Ship]
    deck: Deck
    hand: Ids = ()
    # Cards played or gained in this turn. They reach the discards when it ends.
    played: Ids = ()
    contracts: Ids = ()
    # Those private contracts that everyone saw it take.
    known_contracts: Ids = ()
    donation: str | None = None
    donation_pile: int | UnsetType = UNSET
    completed: Ids = ()
    score: int = 0
    cash_crisis: str | None = None
    spare_defence: bool = False
    # Dollars owed for abandoned halves. Its next turn's purse starts that far below zero.
    debt: int = 0

    @property
    def tokens_aboard(self) -> int:
        """What parts equal scores."""
        return sum(len(ship.cargo) for ship in self.ships)

    def clone(self) -> "Company":
        twin = copied(self)
        first, second = self.ships
        twin.ships = [copied(first), copied(second)]
        twin.deck = copied(self.deck)
        return twin


class Turn(Struct, gc=False):
    """What lasts only until the end of `seat`'s turn. All of it is public."""

    seat: int
    purse: int = 0
    # The ship that owes rolls for red water, if any are owed.
    voyage: int = 0
    rolls_owed: int = 0
    sunk: tuple[int, ...] = ()
    # The port and cargo of each half of a dual contract that has been delivered.
    halves: tuple[tuple[str, str], ...] = ()
    # Tokens that wait for a hold, and contracts that wait for a pile.
    quay: Ids = ()
    lifted: Ids = ()
    confusions: int = 0
    bought: tuple[Ability, ...] = ()
    decisions: int = 0
    idle: bool = True
    # Double Whammies that have given their dollars, and not yet their Move.
    whammies: Ids | UnsetType = UNSET
    # The latest leg or purchase, to which more cards may be added.
    paid_for: Sail | Purchase | UnsetType = UNSET


class Position(State[Any]):
    """The data of a game. `ManifestState` joins it to the rules, which import it."""

    __slots__ = (
        "board",
        "companies",
        "contract_deck",
        "current",
        "deck",
        "dice",
        "dice_chance",
        "display",
        "ending",
        "expert",
        "idle_turns",
        "last_turn",
        "market",
        "options",
        "prompts",
        "shuffle_chance",
        "supply",
    )

    ruleset: ManifestRules

    def __init__(
        self,
        board: Board,
        ruleset: ManifestRules,
        players: int,
        seed: str,
        options: ManifestOptions,
    ) -> None:
        super().__init__(players, ruleset)
        self.board = board
        self.options = options
        self.expert = options.mode == "expert"
        self.dice_chance = Chance(seed, "dice")
        self.shuffle_chance = Chance(seed, "shuffles")
        self.companies = [Company([Ship(), Ship()], Deck()) for _ in range(players)]
        # The action deck in the Standard game, and the market's deck in the Expert game.
        self.deck = Deck()
        self.market: list[str | None] = []
        self.contract_deck: Ids = ()
        self.display: list[Ids] = [(), (), ()]
        self.supply: dict[str, int] = {}
        self.dice: tuple[Face, Face] | None = None
        self.current = Turn(0)
        # The last prompt is the one being asked.
        self.prompts: list[AnyPrompt] = []
        self.idle_turns = 0
        # The number of the game's last turn, once somebody has reached the target.
        self.last_turn: int | None = None
        self.ending: Ending | None = None

    @property
    def target(self) -> int:
        return TARGETS[self.options.length][self.players]

    @property
    def round(self) -> int:
        """Counted from 1, as turns are; 0 during the set-up."""
        return (self.turn - 1) // self.players + 1

    def deck_of(self, seat: int) -> Deck:
        return self.companies[seat].deck if self.expert else self.deck

    def clone(self) -> Self:
        twin = self._bare_clone()
        twin.board = self.board
        twin.options = self.options
        twin.expert = self.expert
        twin.dice_chance = self.dice_chance.clone()
        twin.shuffle_chance = self.shuffle_chance.clone()
        twin.companies = [company.clone() for company in self.companies]
        twin.deck = copied(self.deck)
        twin.market = self.market.copy()
        twin.contract_deck = self.contract_deck
        twin.display = self.display.copy()
        twin.supply = self.supply.copy()
        twin.dice = self.dice
        twin.current = copied(self.current)
        twin.prompts = self.prompts.copy()
        twin.idle_turns = self.idle_turns
        twin.last_turn = self.last_turn
        twin.ending = self.ending
        return twin
