"""What it is worth to one ship to work on one or two contracts, in the best order of calls.

Work is counted in Move. Later points count for less, since a new contract may upset any plan.
"""

from functools import cache, lru_cache
from itertools import combinations
from math import exp
from typing import NamedTuple

from msgspec import Struct

from engines.manifest.board import Board
from engines.manifest.components import HOLDS
from engines.manifest.position import Ids, merged, without

# The points that a Move earns elsewhere, which a tour has to beat.
PAR_RATE = 0.06
# A card for the dollar, and the Move that the stop cancels.
LOADING = 3.0
DELIVERING = 1.0
DUMPING = 1.0
# What each red leg adds to the work for a needed token, with no spare aboard, one, or more.
RED_LEG_RISKS = (4, 2, 1)
# Points for reaching the target, and the worth of each one beyond it.
FOR_FINISHING = 3.0
PAST_THE_TARGET = 0.5

# A contract, and the chance that no rival completes it first.
Claim = tuple[str, float]
Claims = tuple[Claim, ...]


class Tour(Struct, frozen=True, gc=False):
    """Some contracts, for a ship with a given cargo that may be anywhere."""

    contracts: Ids
    missing: Ids
    red_leg_risk: int
    # Each port that may come first, and the worth of lying there.
    calls: list[tuple[str, float]]


class Offer(NamedTuple):
    # The points by which the tour beats par, from where the ship is.
    worth: float
    # The first port of call.
    port: str
    tour: Tour


class Navigator:
    def __init__(self, board: Board, patience: float) -> None:
        """`patience` is the work that shrinks all that follows it by a factor of e."""
        self.board, self.patience = board, patience
        # The worth of a ship with nothing in particular to do.
        self.par = PAR_RATE * patience
        self.route = cache(self._route)
        self.offers = lru_cache(maxsize=1024)(self._offers)
        self._distances = cache(board.distances)
        self._discounts = cache(self._discounts_by_place)
        self._tours = lru_cache(maxsize=16_384)(self._new_tour)
        self._choices = lru_cache(maxsize=512)(self._list_tours)

    def _after(self, work: float) -> float:
        return exp(-work / self.patience)

    def _discounts_by_place(self, at: str, red_leg_risk: int) -> dict[str, float]:
        return {to: self._after(work) for to, work in self._distances(at, red_leg_risk).items()}

    def _route(self, at: str, port: str, red_leg_risk: int) -> tuple[str, int]:
        """The next place on the way, and the Move that the whole way costs."""
        if at == port:
            return at, 0
        legs, onward = self.board.legs[at], self._distances(port, red_leg_risk)
        to = min(legs, key=lambda to: legs[to].cost + legs[to].red * red_leg_risk + onward[to])
        return to, legs[to].cost + self.route(to, port, red_leg_risk)[1]

    def _offers(
        self, at: str, aboard: Ids, claims: Claims, to_go: int, sold_out: Ids
    ) -> list[Offer]:
        """The best first."""
        offers = []
        for tour, making_room in self._choices(aboard, claims, to_go, sold_out):
            worth, port = self._best_call(tour, at)
            offers.append(Offer(worth * making_room - self.par, port, tour))
        return sorted(offers, key=lambda offer: -offer.worth)

    def _best_call(self, tour: Tour, at: str) -> tuple[float, str]:
        discounts, best, first = self._discounts(at, tour.red_leg_risk), 0.0, at
        for port, worth in tour.calls:
            if (worth := worth * discounts[port]) > best:
                best, first = worth, port
        return best, first

    def _list_tours(
        self, aboard: Ids, claims: Claims, to_go: int, sold_out: Ids
    ) -> list[tuple[Tour, float]]:
        """Each with the discount for the dumps that it needs."""
        tours = []
        for some in (*combinations(claims, 1), *combinations(claims, 2)):
            tour = self._tour(some, aboard, to_go)
            if not (sold_out and any(cargo in sold_out for cargo in tour.missing)):
                dumps = min(len(aboard) - HOLDS, 0) + len(tour.missing)
                tours.append((tour, self._after(DUMPING * dumps) if dumps > 0 else 1.0))
        return tours

    def _tour(self, claims: Claims, aboard: Ids, to_go: int) -> Tour:
        """Whatever cannot matter is left out of the key, so that few tours are ever made."""
        wanted: Ids = ()
        points = 0
        for name, _ in claims:
            contract = self.board.contracts[name]
            wanted += contract.cargo
            points += contract.points
        useful = tuple([cargo for cargo in aboard if cargo in wanted])
        return self._tours(claims, wanted, useful, min(to_go, points + 1))

    def _new_tour(self, claims: Claims, wanted: Ids, aboard: Ids, to_go: int) -> Tour:
        missing: Ids = ()
        calls, risk = [], 0
        for cargo in dict.fromkeys(wanted):
            held, needed = aboard.count(cargo), wanted.count(cargo)
            spares = min(max(0, held - needed), len(RED_LEG_RISKS) - 1)
            risk += min(held, needed) * RED_LEG_RISKS[spares]
            if loads := (cargo,) * (needed - held):
                missing += loads
                laden = self._tour(claims, merged(aboard, loads), to_go)
                for port in self.board.sources[cargo]:
                    calls.append((port, self._after(LOADING) * self._best_call(laden, port)[0]))
        for claim in claims:
            contract = self.board.contracts[claim[0]]
            if all(cargo in aboard for cargo in contract.cargo):
                worth = self._delivery(claim, claims, aboard, to_go)
                calls.append((contract.destination, self._after(DELIVERING) * worth))
        return Tour(tuple([name for name, _ in claims]), missing, risk, calls)

    def _delivery(self, claim: Claim, claims: Claims, aboard: Ids, to_go: int) -> float:
        """Its points, and the rest of the tour."""
        name, share = claim
        contract = self.board.contracts[name]
        if contract.points >= to_go:
            points = to_go + FOR_FINISHING + PAST_THE_TARGET * (contract.points - to_go)
            return share * points + self.par
        if not (others := tuple([other for other in claims if other != claim])):
            return share * contract.points + self.par
        for cargo in contract.cargo:
            aboard = without(aboard, cargo)
        rest = self._tour(others, aboard, to_go - contract.points)
        return share * contract.points + self._best_call(rest, contract.destination)[0]
