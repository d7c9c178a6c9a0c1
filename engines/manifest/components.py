"""The map, cargo, contracts, cards and dice, as `components.toml` gives them."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from engines.components import Component, check_unique

COMPONENTS_PATH = Path(__file__).with_name("components.toml")
HOLDS = 4
# Every place is a move when ships are set out, and lists of moves must stay short.
MOST_PLACES = 64

Ability = Literal[
    "bank_draft",
    "bees_knees",
    "cash_crisis",
    "coast_guard_rescue",
    "contract_confusion",
    "contract_shuffle",
    "contract_up",
    "dockside_theft",
    "double_defence",
    "double_stacked",
    "double_whammy",
    "free_trade",
    "get_a_wiggle_on",
    "hedging",
    "hit_on_all_sixes",
    "mutiny",
    "on_the_level",
    "on_the_up_and_up",
    "pirate_attack",
    "pirate_attacks",
    "pirate_defence",
    "putting_on_the_ritz",
    "refuel",
    "renegotiate",
    "rent_a_card",
    "roaming_pirate",
    "rough_seas",
    "stock_market_crash",
    "storm",
    "tail_wind",
    "whirlpool",
]
WINDS: tuple[Ability, ...] = ("tail_wind", "putting_on_the_ritz")
Face = Annotated[int, Meta(ge=1, le=HOLDS)] | Literal["pirate", "blank"]
Id = Annotated[str, Meta(min_length=1, max_length=60)]
Longitude = Annotated[float, Meta(ge=-180, le=180)]
Latitude = Annotated[float, Meta(ge=-90, le=90)]
Value = Annotated[int, Meta(ge=0, le=20)]
Positive = Annotated[int, Meta(ge=1, le=20)]


class Cargo(Component, frozen=True):
    id: Id
    kind: Literal["goods", "passengers"]


class Place(Component, frozen=True):
    """A port, or an interchange at sea. One at longitude 180 is on both edges of the map."""

    id: Id
    kind: Literal["port", "sea"]
    longitude: Longitude
    latitude: Latitude
    supplies: tuple[Id, ...] = ()

    def __post_init__(self) -> None:
        if self.supplies and self.kind == "sea":
            raise ValueError(f"{self.id} is at sea, where no cargo is supplied")
        check_unique(f"The supply of {self.id}", self.supplies)


class Lane(Component, frozen=True):
    """One leg, sailed either way. `via` is only for drawing: longitude and latitude of bends."""

    ends: tuple[Id, Id]
    cost: Positive
    red: bool = False
    via: tuple[tuple[Longitude, Latitude], ...] = ()

    def __post_init__(self) -> None:
        if self.ends[0] == self.ends[1]:
            raise ValueError(f"A lane joins {self.ends[0]} to itself")


class Contract(Component, frozen=True):
    """It costs as many dollars as it scores points. A dual contract names two cargoes."""

    id: Id
    cargo: Annotated[tuple[Id, ...], Meta(min_length=1, max_length=2)]
    destination: Id
    points: Positive

    def __post_init__(self) -> None:
        check_unique(f"Contract {self.id!r}", self.cargo)


class Card(Component, frozen=True):
    """`count` copies of an action card, all known by the one id."""

    id: Id
    ability: Ability
    move: Value
    money: Value
    count: Positive = 1


class Letter(Component, frozen=True):
    """A Starter card and the Upgrade that replaces it. Each player has one of each."""

    letter: Literal["A", "B", "C", "D", "E", "F"]
    starter: Card
    upgrade: Card

    def __post_init__(self) -> None:
        if self.starter.count != 1 or self.upgrade.count != 1:
            raise ValueError(f"Letter {self.letter} takes no count: each player has one")


class Components(Component, frozen=True):
    version: int
    die: Annotated[tuple[Face, ...], Meta(min_length=6, max_length=6)]
    cargo: tuple[Cargo, ...]
    places: Annotated[tuple[Place, ...], Meta(max_length=MOST_PLACES)]
    lanes: tuple[Lane, ...]
    contracts: tuple[Contract, ...]
    standard_deck: tuple[Card, ...]
    market_deck: tuple[Card, ...]
    letters: tuple[Letter, ...]

    def __post_init__(self) -> None:
        self._check_cargo()
        self._check_map()
        self._check_contracts()
        self._check_cards()

    @property
    def cards(self) -> list[Card]:
        lettered = [card for pair in self.letters for card in (pair.starter, pair.upgrade)]
        return [*self.standard_deck, *self.market_deck, *lettered]

    def _check_cargo(self) -> None:
        cargo = [kind.id for kind in self.cargo]
        check_unique("cargo", cargo)
        _check_total("cargo", len(cargo), 12)
        for place in self.places:
            _check_known(place.id, place.supplies, cargo, "cargo")
        for kind in cargo:
            if not any(kind in place.supplies for place in self.places):
                raise ValueError(f"No port supplies {kind}")

    def _check_map(self) -> None:
        places = [place.id for place in self.places]
        check_unique("places", places)
        check_unique("lanes", (" - ".join(sorted(lane.ends)) for lane in self.lanes))
        for lane in self.lanes:
            _check_known(f"Lane {' - '.join(lane.ends)}", lane.ends, places, "place")
        reached = {places[0]}
        while onward := [lane for lane in self.lanes if len(reached.intersection(lane.ends)) == 1]:
            reached.update(end for lane in onward for end in lane.ends)
        if cut_off := [place for place in places if place not in reached]:
            raise ValueError(f"No lanes lead from {places[0]} to {', '.join(cut_off)}")

    def _check_contracts(self) -> None:
        check_unique("contracts", (contract.id for contract in self.contracts))
        _check_total("contracts", len(self.contracts), 42)
        ports = [place.id for place in self.places if place.kind == "port"]
        cargo = [kind.id for kind in self.cargo]
        for contract in self.contracts:
            _check_known(f"Contract {contract.id!r}", contract.cargo, cargo, "cargo")
            _check_known(f"Contract {contract.id!r}", [contract.destination], ports, "port")
        for points in (1, 2, 3):
            if sum(contract.points == points for contract in self.contracts) < 5:
                raise ValueError(f"Five players need five {points}-point contracts to start")

    def _check_cards(self) -> None:
        check_unique("The list of cards", (card.id for card in self.cards))
        _check_total("standard_deck", len(copies(self.standard_deck)), 54)
        _check_total("market_deck", len(copies(self.market_deck)), 28)
        check_unique("letters", (pair.letter for pair in self.letters))
        _check_total("letters", len(self.letters), 6)
        for card in self.cards:
            if card.ability == "cash_crisis" and card not in self.standard_deck:
                raise ValueError(f"{card.id!r} changes hands, so it belongs in standard_deck")
            if card.ability == "rent_a_card" and card in self.market_deck:
                raise ValueError(f"{card.id!r} rents from the market, so it cannot be sold there")


def copies(cards: Iterable[Card]) -> list[str]:
    return [card.id for card in cards for _ in range(card.count)]


def _check_total(where: str, found: int, printed: int) -> None:
    if found != printed:
        raise ValueError(f"{where} has {found}, but the game comes with {printed}")


def _check_known(where: str, ids: Iterable[str], known: Collection[str], kind: str) -> None:
    for name in ids:
        if name not in known:
            raise ValueError(f"{where} names {name!r}, which is not a listed {kind}")
