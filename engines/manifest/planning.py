"""Which contract each ship should work on, and by what route. It uses public facts only."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise, permutations, product
from typing import NamedTuple

from engines.manifest.board import Board
from engines.manifest.components import HOLDS
from engines.manifest.position import Ids, Ship

# Costs are counted in Move.
RED_LEG_RISK = 1
PORT_CALL = 2
# Added to every job, so that a long, rich one can beat a string of short, poor ones.
OVERHEAD = 5
# A rival may complete a public contract first.
PUBLIC_SHARE = 0.85


class Job(NamedTuple):
    contract: str
    # Points for each Move still to be spent.
    rate: float
    cost: int
    # The next port of call, and the cargo that is not aboard yet.
    port: str
    missing: Ids


class Planner:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.distance = {place: board.distances(place, RED_LEG_RISK) for place in board.places}
        # A decision seldom changes more than one ship, so the same questions keep coming.
        self.route = cache(self._route)
        self.next_stop = cache(self._next_stop)
        self.best_jobs = lru_cache(maxsize=4096)(self._best_jobs)

    def _route(self, start: str, missing: Ids, destination: str) -> tuple[int, str]:
        """The cost of fetching the cargo and delivering it, and the first port of call."""
        return min(
            (self._length((start, *calls, destination)), (*calls, destination)[0])
            for order in permutations(missing)
            for calls in product(*(self.board.sources[cargo] for cargo in order))
        )

    def _length(self, stops: Ids) -> int:
        legs = sum(self.distance[here][there] for here, there in pairwise(stops))
        return legs + PORT_CALL * (len(stops) - 2)

    def _next_stop(self, start: str, port: str) -> str:
        legs, onward = self.board.legs[start], self.distance[port]
        return min(legs, key=lambda to: legs[to].cost + legs[to].red * RED_LEG_RISK + onward[to])

    def _best_jobs(
        self, at: str | None, aboard: Ids, private: Ids, public: Ids, sold_out: Ids
    ) -> list[Job]:
        """A ship's two most rewarding jobs: the other ship may take one of them."""
        if at is None:
            return []
        found = []
        for name in (*private, *public):
            contract = self.board.contracts[name]
            missing = tuple([cargo for cargo in contract.cargo if cargo not in aboard])
            if sold_out and not set(missing).isdisjoint(sold_out):
                continue
            cost, port = self.route(at, missing, contract.destination)
            if missing:
                # Making room costs a dollar a token.
                cost += max(0, len(aboard) + len(missing) - HOLDS)
            points = contract.points * (PUBLIC_SHARE if name in public else 1)
            found.append(Job(name, points / (cost + OVERHEAD), cost, port, missing))
        return sorted(found, key=lambda job: -job.rate)[:2]

    def best_rate(self, ship: Ship, contracts: Ids, supply: Mapping[str, int]) -> float:
        jobs = self.best_jobs(ship.at, ship.cargo, contracts, (), sold_out_of(supply))
        return jobs[0].rate if jobs else 0

    def assign(
        self, ships: Sequence[Ship], private: Ids, display: Sequence[Ids], supply: Mapping[str, int]
    ) -> dict[int, Job]:
        """A different job for each ship that has one, the most rewarding first."""
        public, sold_out = tuple([pile[0] for pile in display if pile]), sold_out_of(supply)
        offers = [
            (number, job)
            for number, ship in enumerate(ships)
            for job in self.best_jobs(ship.at, ship.cargo, private, public, sold_out)
        ]
        plan: dict[int, Job] = {}
        taken = None
        for number, job in sorted(offers, key=lambda offer: -offer[1].rate):
            if number not in plan and job.contract != taken:
                plan[number], taken = job, job.contract
        return plan


def sold_out_of(supply: Mapping[str, int]) -> Ids:
    return () if all(supply.values()) else tuple(cargo for cargo in supply if not supply[cargo])
