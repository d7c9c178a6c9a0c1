"""Which contract each ship should work on, and by what route. It uses public facts only."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import repeat

from msgspec import Struct

from engines.manifest.board import Board
from engines.manifest.card_worths import card_worth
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


class Errand(Struct, frozen=True, gc=False):
    """What a contract comes to for a ship with a given cargo, by where the ship is."""

    contract: str
    missing: Ids
    rates: dict[str, float]
    first_calls: dict[str, str]


class Plan(Struct, frozen=True, gc=False):
    """By ship, the better placed first. Plans are shared between decisions, so change none."""

    jobs: dict[int, Job]
    # The next place on the route of each ship that has somewhere to go.
    courses: dict[int, str]


class Planner:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.distance = {place: board.distances(place, RED_LEG_RISK) for place in board.places}
        self.card_worths = {name: card_worth(card) for name, card in board.cards.items()}
        self.routes = cache(self._routes)
        self.next_stop = cache(self._next_stop)
        self._errands = Memo(self._new_errand, most=1024)
        self._fresh_starts = lru_cache(maxsize=256)(self._fresh_start)
        # A decision seldom changes more than one ship, so the same questions keep coming.
        self._errands_for = lru_cache(maxsize=256)(self._list_errands)
        self._plans = lru_cache(maxsize=64)(self._plan)

    def _routes(self, missing: Ids, destination: str) -> tuple[dict[str, int], dict[str, str]]:
        """By place: the cost of fetching and delivering the cargo, and the first port of call."""
        if not missing:
            return self.distance[destination], dict.fromkeys(self.distance, destination)
        onward = [
            (port, PORT_CALL + self.routes(without(missing, cargo), destination)[0][port])
            for cargo in missing
            for port in self.board.sources[cargo]
        ]
        costs, first_calls = {}, {}
        for at, distance in self.distance.items():
            costs[at], first_calls[at] = min([(distance[to] + rest, to) for to, rest in onward])
        return costs, first_calls

    def _next_stop(self, start: str, port: str) -> str:
        legs, onward = self.board.legs[start], self.distance[port]
        return min(legs, key=lambda to: legs[to].cost + legs[to].red * RED_LEG_RISK + onward[to])

    def _new_errand(self, terms: tuple[str, Ids, int, float]) -> Errand:
        name, missing, dumps, share = terms
        contract = self.board.contracts[name]
        costs, first_calls = self.routes(missing, contract.destination)
        prize = contract.points * share
        rates = {at: prize / (cost + dumps + OVERHEAD) for at, cost in costs.items()}
        return Errand(name, missing, rates, first_calls)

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
            if ship.at and errand is not None and errand.rates[ship.at] > best:
                best = errand.rates[ship.at]
        return best

    def berths(self, contracts: Ids, sold_out: Ids) -> dict[str, float]:
        """For an empty ship at each place, the rate of the best of these contracts."""
        rates = [self._fresh_starts(contract, sold_out) for contract in contracts]
        best = map(max, zip(*rates, strict=True)) if rates else repeat(0)
        return dict(zip(self.board.places, best, strict=False))

    def _fresh_start(self, contract: str, sold_out: Ids) -> list[float]:
        return [self.best_rate([Ship(place)], contract, sold_out) for place in self.board.places]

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
        first = self._errands_for(first_holds, private, public, sold_out)
        second = self._errands_for(second_holds, private, public, sold_out)
        one, other = _best_job(first, first_at), _best_job(second, second_at)
        ships = (0, first_at, first, one), (1, second_at, second, other)
        plan, taken = Plan({}, {}), None
        for number, at, errands, job in ships[::-1] if other.rate > one.rate else ships:
            if job.contract == taken:
                job = _best_job(errands, at, taken)
            if at and job is not IDLE:
                plan.jobs[number], taken = job, job.contract
                if at != job.port:
                    plan.courses[number] = self.next_stop(at, job.port)
        return plan


def _best_job(errands: list[Errand], at: str | None, taken: str | None = None) -> Job:
    if at is None:
        return IDLE
    best, most = None, 0.0
    for errand in errands:
        if errand.rates[at] > most and errand.contract != taken:
            best, most = errand, errand.rates[at]
    return Job(best.contract, most, best.first_calls[at], best.missing) if best else IDLE


def sold_out_of(supply: Mapping[str, int]) -> Ids:
    return () if all(supply.values()) else tuple(cargo for cargo in supply if not supply[cargo])
