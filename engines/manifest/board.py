"""The components indexed for play. It is built once and shared by every state."""

from functools import cached_property
from heapq import heappop, heappush

from msgspec import Struct

from engines.manifest.components import Ability, Card, Components
from engines.manifest.hands import Hand, hand_of, roles_of
from engines.manifest.moves import BuyCard, Dump, Load, Sail
from engines.memo import Memo
from engines.records import Move

SHIPS = (0, 1)
Market = tuple[str | None, ...]


class Leg(Struct, frozen=True):
    cost: int
    red: bool


class Board:
    def __init__(self, components: Components) -> None:
        self.components = components
        self.cards = {card.id: card for card in components.cards}
        self.contracts = {contract.id: contract for contract in components.contracts}
        self.points = {contract.id: contract.points for contract in components.contracts}
        self.upgrades = {pair.starter.id: pair.upgrade.id for pair in components.letters}
        self.places = [place.id for place in components.places]
        # Each port, with the cargo that it supplies.
        self.ports = {p.id: p.supplies for p in components.places if p.kind == "port"}
        self.sources = {
            cargo.id: [port for port, supplies in self.ports.items() if cargo.id in supplies]
            for cargo in components.cargo
        }
        self.legs: dict[str, dict[str, Leg]] = {place: {} for place in self.places}
        for lane in components.lanes:
            here, there = lane.ends
            self.legs[here][there] = self.legs[there][here] = Leg(lane.cost, lane.red)

        # The commonest moves are made once.
        self.sail_moves = [{at: self._sails(ship, at) for at in self.places} for ship in SHIPS]
        self.load_moves = [
            {port: [Load(ship, cargo) for cargo in supply] for port, supply in self.ports.items()}
            for ship in SHIPS
        ]
        self.dump_moves = [Dump(ship) for ship in SHIPS]
        self.buy_moves = Memo(self._buys)

        self._roles = {name: roles_of(card) for name, card in self.cards.items()}
        self.renters = {card.id for card in components.cards if card.ability == "rent_a_card"}
        # By the cards in hand and, if one of them rents, the market too.
        self.hands = Memo(self._hand, most=16_384)
        self.renting_hands = Memo(self._renting_hand)

        # What the backs of some contracts show: in their order, and cheapest first.
        self.prices = Memo(self._prices, most=256)
        self.sorted_prices = Memo(self._sorted_prices)

        # Where each card that moves a ship against its will can put it, by where the ship is.
        self.pushes = {
            "storm": {place: list(legs) for place, legs in self.legs.items()},
            "whirlpool": {place: self._seas_within_two_legs(place) for place in self.places},
            "mutiny": {place: self._closest_seas(place) for place in self.places},
        }

    def _sails(self, ship: int, at: str) -> list[list[Move]]:
        """The legs within each amount of Move, from 0 until all of them are."""
        sails = [(leg.cost, Sail(ship, to)) for to, leg in self.legs[at].items()]
        dearest = max(cost for cost, _ in sails)
        return [[sail for cost, sail in sails if cost <= reach] for reach in range(dearest + 1)]

    def _for_sale(self, market: Market) -> list[Card]:
        return [self.cards[card] for card in dict.fromkeys(market) if card]

    def _buys(self, market: Market) -> list[tuple[Ability, Move]]:
        return [(card.ability, BuyCard(card.id)) for card in self._for_sale(market)]

    def _hand(self, cards: tuple[str, ...]) -> Hand:
        return hand_of(cards, self._roles)

    def _renting_hand(self, key: tuple[tuple[str, ...], Market]) -> Hand:
        cards, market = key
        renting = {
            name: roles_of(self.cards[name], self._for_sale(market)) for name in self.renters
        }
        return hand_of(cards, self._roles | renting)

    def _prices(self, contracts: tuple[str, ...]) -> tuple[int, ...]:
        return tuple(map(self.points.__getitem__, contracts))

    def _sorted_prices(self, contracts: tuple[str, ...]) -> tuple[int, ...]:
        return tuple(sorted(self._prices(contracts)))

    @cached_property
    def distance(self) -> dict[str, dict[str, int]]:
        return {place: self.distances(place) for place in self.places}

    def distances(self, start: str, red_surcharge: int = 0) -> dict[str, int]:
        """The least Move from a place to each place, nearest first."""
        found: dict[str, int] = {}
        frontier = [(0, start)]
        while frontier:
            distance, place = heappop(frontier)
            if place not in found:
                found[place] = distance
                for to, leg in self.legs[place].items():
                    heappush(frontier, (distance + leg.cost + leg.red * red_surcharge, to))
        return found

    def _seas_within_two_legs(self, start: str) -> list[str]:
        reached = {far for near in self.legs[start] for far in (near, *self.legs[near])}
        return sorted(reached - {start} - self.ports.keys())

    def _closest_seas(self, start: str) -> list[str]:
        seas = {
            place: distance
            for place, distance in self.distances(start).items()
            if place != start and place not in self.ports
        }
        least = min(seas.values(), default=0)
        return [place for place, distance in seas.items() if distance == least]
