"""How `search` plays in its playouts: as `greedy` does, but by tours and with an eye on rivals."""

from engines.manifest import greedy, prompts
from engines.manifest import moves as m
from engines.manifest.outlook import Outlook
from engines.manifest.planning import Job, Plan
from engines.manifest.rulesets import ManifestRules
from engines.manifest.strategy import HALF_A_TURN, IDLE, Strategist, Strategy
from engines.manifest.view import ManifestView

# The Move of a usual tour. It turns a tour's worth into the rate that `greedy` expects.
USUAL_WORK = 20


class TourOutlook(Outlook):
    def __init__(self, strategist: Strategist, ruleset: ManifestRules, view: ManifestView) -> None:
        self.strategist = strategist
        self.rival_ships = [
            ship
            for seat, company in enumerate(view.companies)
            if seat != view.seat
            for ship in company.ships
        ]
        super().__init__(strategist.planner, ruleset, view)

    def _plan(self) -> Plan:
        self.chosen = first, second = self._strategy().chosen
        plan, self._runs = Plan({}, {}), [0, 0]
        for number in (0, 1) if first.worth >= second.worth else (1, 0):
            worth, port, tour = offer = self.chosen[number]
            if (at := self.ships[number].at) and offer is not IDLE:
                plan.jobs[number] = Job(tour.contracts[0], worth / USUAL_WORK, port, tour.missing)
                if at != port:
                    route = self.strategist.navigator.route(at, port, tour.red_leg_risk)
                    plan.courses[number], self._runs[number] = route
        return plan

    def _strategy(self) -> Strategy:
        view, ships, cards = self.view, self.ships, self.board.cards
        unspent = sum([cards[card].move for card in self.hand + self.whammies])
        head_start = unspent + ships[0].move + ships[1].move - HALF_A_TURN
        claims = self.strategist.claims(
            ships, self.rival_ships, self.contracts, self.public, head_start
        )
        to_go, is_last_turn = view.target - self.company.score, view.last_turn is not None
        return self.strategist.strategy(ships, claims, to_go, self.sold_out, is_last_turn)

    def run_ahead(self, ship: int) -> int:
        return self._runs[ship]

    def is_planned(self, ship: int, cargo: str) -> bool:
        contracts = self.board.contracts
        return any(cargo in contracts[name].cargo for name in self.chosen[ship].tour.contracts)

    def threat(self, contract: str) -> float:
        """How rewarding it is for the best placed rival that has cargo for it."""
        ships = self.strategist.laden_for(contract, self.rival_ships)
        return self.rate(contract, ships) if ships else 0


def _swap_contract(outlook: TourOutlook, move: m.SwapContract) -> float:
    gain = outlook.rate(move.take) + outlook.threat(move.take)
    return gain - outlook.rate(move.give) - outlook.threat(move.give)


def _put_contract(outlook: TourOutlook, move: m.PutContract) -> float:
    """Contract Confusion buries what a rival is nearer to."""
    if not isinstance(outlook.view.prompts[0], prompts.Rearranging):
        return greedy.SCORES[m.PutContract](outlook, move)
    edge = outlook.rate(move.contract) - outlook.threat(move.contract)
    return -edge if outlook.view.display[move.pile] else 1 + edge


def _buy_contract(outlook: TourOutlook, move: m.BuyContract) -> float:
    """A third contract pays too, since there are then more ways to pair them."""
    return greedy.buy_contract(outlook, move, wanted=3)


SCORES: greedy.Scores = {
    **greedy.SCORES,
    m.BuyContract: _buy_contract,
    m.PutContract: _put_contract,
    m.SwapContract: _swap_contract,
}
