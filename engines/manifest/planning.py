"""Which contract each ship should work on, and by what route. It uses public facts only."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise, permutations, product, repeat

from msgspec import Struct

from engines.manifest.board import Board
from engines.manifest.components import HOLDS
from engines.manifest.position import Ids, Ship, without
from engines.memo import Memo

# Costs are counted in Move.
RED_LEG_RISK = 1
PORT_CALL = 2
# Added to every job, so that a long, rich one can beat a string of short, poor ones.
OVERHEAD = 5
# A rival may complete a public contract first.
PUBLIC_SHARE = 0.85

Holds = tuple[Ids, ...]


class Job(Struct, frozen=True, gc=False):
    contract: str
    # Points for each Move still to be spent.
    rate: float
    # The next port of call, and the cargo that is not aboard yet.
    port: str
    missing: Ids


IDLE = Job("", 0.0, "", ())
# What a contract comes to for a ship with a given cargo, by where the ship is.
Errand = Memo[str, Job]


class Plan(Struct, frozen=True, gc=False):
    """By ship, the better placed first. Plans are shared between decisions, so change none."""

    jobs: dict[int, Job]
    # The next place on the route of each ship that has somewhere to go.
    courses: dict[int, str]


class Planner:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.distance = {place: board.distances(place, RED_LEG_RISK) for place in board.places}
        self.route = cache(self._route)
        self.next_stop = cache(self._next_stop)
        self._errands = Memo(self._new_errand, most=1024)
        self._fresh_starts = Memo(self._fresh_start, most=256)
        # A decision seldom changes more than one ship, so the same questions keep coming.
        self._errands_for = lru_cache(maxsize=256)(self._list_errands)
        self._plans = lru_cache(maxsize=256)(self._plan)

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

    def _new_errand(self, terms: tuple[str, Ids, int, float]) -> Errand:
        name, missing, dumps, share = terms
        contract = self.board.contracts[name]

        def job(at: str) -> Job:
            cost, port = self.route(at, missing, contract.destination)
            return Job(name, contract.points * share / (cost + dumps + OVERHEAD), port, missing)

        return Memo(job)

    def _errand(self, aboard: Ids, name: str, sold_out: Ids, share: float = 1) -> Errand | None:
        """None if a cargo that it needs cannot be had."""
        missing = self.board.contracts[name].cargo
        for cargo in missing:
            if cargo in aboard:
                missing = without(missing, cargo)
            elif cargo in sold_out:
                return None
        # Making room costs a dollar a token.
        excess = len(aboard) + len(missing) - HOLDS
        return self._errands[name, missing, excess if missing and excess > 0 else 0, share]

    def _list_errands(self, holds: Holds, private: Ids, public: Ids, sold_out: Ids) -> list[Errand]:
        aboard, errands = sum(holds, ()), []
        for name in private + public:
            errand = self._errand(aboard, name, sold_out, PUBLIC_SHARE if name in public else 1)
            if errand is not None:
                errands.append(errand)
        return errands

    def best_rate(self, ships: Sequence[Ship], contract: str, sold_out: Ids) -> float:
        best = 0.0
        for ship in ships:
            errand = self._errand(ship.cargo, contract, sold_out)
            if ship.at and errand is not None and errand[ship.at].rate > best:
                best = errand[ship.at].rate
        return best

    def berths(self, contracts: Ids, sold_out: Ids) -> dict[str, float]:
        """For an empty ship at each place, the rate of the best of these contracts."""
        rates = [self._fresh_starts[contract, sold_out] for contract in contracts]
        best = map(max, zip(*rates, strict=True)) if rates else repeat(0)
        return dict(zip(self.board.places, best, strict=False))

    def _fresh_start(self, key: tuple[str, Ids]) -> list[float]:
        return [self.best_rate([Ship(place)], *key) for place in self.board.places]

    def plan(self, ships: list[Ship], private: Ids, public: Ids, sold_out: Ids) -> Plan:
        first, second = ships
        return self._plans(
            first.at, first.holds, second.at, second.holds, private, public, sold_out
        )

    def _plan(
        self,
        first_at: str | None,
        first_holds: Holds,
        second_at: str | None,
        second_holds: Holds,
        private: Ids,
        public: Ids,
        sold_out: Ids,
    ) -> Plan:
        """A different job for each ship that has one. The better placed ship chooses first."""
        first = _two_best(self._errands_for(first_holds, private, public, sold_out), first_at)
        second = _two_best(self._errands_for(second_holds, private, public, sold_out), second_at)
        ships = [(0, first_at, first), (1, second_at, second)]
        if second[0].rate > first[0].rate:
            ships.reverse()
        plan, taken = Plan({}, {}), None
        for number, at, (best, next_best) in ships:
            job = next_best if best.contract == taken else best
            if at and job is not IDLE and job.contract != taken:
                plan.jobs[number], taken = job, job.contract
                if at != job.port:
                    plan.courses[number] = self.next_stop(at, job.port)
        return plan


def _two_best(errands: list[Errand], at: str | None) -> tuple[Job, Job]:
    """A ship's two most rewarding jobs: the other ship may take one of them."""
    best = next_best = IDLE
    if at:
        for errand in errands:
            job = errand[at]
            if job.rate > best.rate:
                best, next_best = job, best
            elif job.rate > next_best.rate:
                next_best = job
    return best, next_best


def sold_out_of(supply: Mapping[str, int]) -> Ids:
    return () if all(supply.values()) else tuple(cargo for cargo in supply if not supply[cargo])
