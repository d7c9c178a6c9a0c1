"""One seat's reading of its view: its plan, and what contracts, cargo and cards are worth to it."""

from functools import cached_property
from operator import attrgetter

from engines.manifest.planning import Plan, Planner, sold_out_of
from engines.manifest.position import Ids, Ship, tops
from engines.manifest.rulesets import ManifestRules
from engines.manifest.view import ManifestView

_SCORE = attrgetter("score")


class Outlook:
    def __init__(self, planner: Planner, ruleset: ManifestRules, view: ManifestView) -> None:
        assert view.seat is not None
        self.planner, self.board, self.ruleset = planner, planner.board, ruleset
        self.view, self.seat = view, view.seat
        self.company = view.companies[view.seat]
        self.ships = self.company.ships
        self.contracts = self.company.contracts or ()
        self.public = tops(view.display)
        self.sold_out = sold_out_of(view.supply)
        plan = self._plan()
        self.plan, self.courses = plan.jobs, plan.courses

    def _plan(self) -> Plan:
        return self.planner.plan(self.ships, self.contracts, self.public, self.sold_out)

    @property
    def hand(self) -> Ids:
        return self.company.hand or ()

    @property
    def whammies(self) -> Ids:
        return self.view.current.whammies or ()

    @cached_property
    def berths(self) -> dict[str, float]:
        """How rewarding each place is for a new ship, given the contracts that have none yet."""
        taken = {job.contract for job in self.plan.values()}
        left = tuple(name for name in self.contracts + self.public if name not in taken)
        return self.planner.berths(left, self.sold_out)

    @property
    def points_to_go(self) -> int:
        return self.view.target - max(map(_SCORE, self.view.companies))

    def rate(self, contract: str, ships: list[Ship] | None = None) -> float:
        """How rewarding a contract is for the better placed ship."""
        return self.planner.best_rate(ships or self.ships, contract, self.sold_out)

    def cargo_worth(self, cargo: str) -> int:
        """The points of the contracts in reach that ask for it."""
        contracts, worth = self.board.contracts, 0
        for name in self.contracts + self.public:
            if cargo in contracts[name].cargo:
                worth += contracts[name].points
        return worth

    def is_planned(self, ship: int, cargo: str) -> bool:
        job = self.plan.get(ship)
        return job is not None and cargo in self.board.contracts[job.contract].cargo

    def token_worth(self, ship: int, cargo: str) -> float:
        planned = self.is_planned(ship, cargo)
        return (self.cargo_worth(cargo) + 10 * planned) / self.ships[ship].cargo.count(cargo) ** 2

    def to_load(self, ship: int) -> list[str]:
        """The cargo that the ship's job needs from the port where it lies."""
        job = self.plan.get(ship)
        if job is None or job.port != self.ships[ship].at:
            return []
        return [cargo for cargo in job.missing if cargo in self.board.ports[job.port]]

    def run_ahead(self, ship: int) -> int:
        """The Move that the ship needs to reach its next port of call."""
        at = self.ships[ship].at
        return self.planner.distance[at][self.plan[ship].port] if at and ship in self.plan else 0
