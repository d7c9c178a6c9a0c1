"""The components indexed for play. It is built once and shared by every state."""

from functools import cached_property
from heapq import heappop, heappush
from typing import NamedTuple

from engines.manifest.components import Components
from engines.manifest.moves import Dump, Load, Pay, Sail, UseAbility

SHIPS = (0, 1)


class Leg(NamedTuple):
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

        # The commonest moves are made once: by ship and place, or by card.
        self.sail_moves = [
            {
                place: [(leg.cost, Sail(ship, to)) for to, leg in legs.items()]
                for place, legs in self.legs.items()
            }
            for ship in SHIPS
        ]
        self.load_moves = [
            {port: [Load(ship, cargo) for cargo in supply] for port, supply in self.ports.items()}
            for ship in SHIPS
        ]
        self.dump_moves = [Dump(ship) for ship in SHIPS]
        self.pay_moves = {card: Pay(card) for card in self.cards}
        self.ability_moves = {card: UseAbility(card) for card in self.cards}

        # Where each card that moves a ship against its will can put it, by where the ship is.
        self.pushes = {
            "storm": {place: list(legs) for place, legs in self.legs.items()},
            "whirlpool": {place: self._seas_within_two_legs(place) for place in self.places},
            "mutiny": {place: self._closest_seas(place) for place in self.places},
        }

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
