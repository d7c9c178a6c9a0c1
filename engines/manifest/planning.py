"""Which contract each ship should work on, and by what route. It uses public facts only."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, permutations, product
from typing import NamedTuple

from engines.manifest.board import Board
from engines.manifest.components import HOLDS
from engines.manifest.state import Ids, Ship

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
        self.sources = {
            cargo.id: [port for port, supplies in board.ports.items() if cargo.id in supplies]
            for cargo in board.components.cargo
        }
        self._routes: dict[tuple[str, Ids, str], tuple[int, str]] = {}

    def route(self, start: str, missing: Ids, destination: str) -> tuple[int, str]:
        """The cost of fetching the cargo and delivering it, and the first port of call."""
        key = (start, missing, destination)
        if key not in self._routes:
            self._routes[key] = min(
                (self._length((start, *calls, destination)), (*calls, destination)[0])
                for order in permutations(missing)
                for calls in product(*(self.sources[cargo] for cargo in order))
            )
        return self._routes[key]

    def _length(self, stops: Ids) -> int:
        legs = sum(self.distance[here][there] for here, there in pairwise(stops))
        return legs + PORT_CALL * (len(stops) - 2)

    def next_stop(self, start: str, port: str) -> str:
        legs, onward = self.board.legs[start], self.distance[port]
        return min(legs, key=lambda to: legs[to].cost + legs[to].red * RED_LEG_RISK + onward[to])

    def jobs(
        self, ship: Ship, contracts: Iterable[str], supply: Mapping[str, int], share: float = 1
    ) -> list[Job]:
        if ship.at is None:
            return []
        aboard, found = ship.cargo, []
        for name in contracts:
            contract = self.board.contracts[name]
            missing = tuple([cargo for cargo in contract.cargo if cargo not in aboard])
            if all(map(supply.__getitem__, missing)):
                cost, port = self.route(ship.at, missing, contract.destination)
                # Making room costs a dollar a token.
                cost += max(0, len(aboard) + len(missing) - HOLDS) * bool(missing)
                rate = share * contract.points / (cost + OVERHEAD)
                found.append(Job(name, rate, cost, port, missing))
        return found

    def assign(
        self, ships: Sequence[Ship], private: Ids, display: Sequence[Ids], supply: Mapping[str, int]
    ) -> dict[int, Job]:
        """A different job for each ship that has one, the most rewarding first."""
        public = [pile[0] for pile in display if pile]
        offers = [
            (number, job)
            for number, ship in enumerate(ships)
            for job in self.jobs(ship, private, supply)
            + self.jobs(ship, public, supply, PUBLIC_SHARE)
        ]
        plan: dict[int, Job] = {}
        taken = None
        for number, job in sorted(offers, key=lambda offer: -offer[1].rate):
            if number not in plan and job.contract != taken:
                plan[number], taken = job, job.contract
        return plan
