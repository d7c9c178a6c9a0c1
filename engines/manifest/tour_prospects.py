"""`evaluate` from version 2 on, in which each ship is worth its tour."""

from engines.manifest.planning import sold_out_of
from engines.manifest.position import Company, Position, tops
from engines.manifest.prospects import Forecaster
from engines.manifest.strategy import HALF_A_TURN, Strategist, Strategy

# Of what a contract would be worth by itself, if it is in neither tour.
RESERVE_SHARE = 0.25
# A sunk ship has no tour, but it comes back wherever its company likes.
PER_SHIP_TO_PLACE = 1.2
CASH_CRISIS = 0.45
# A card that is spent on defence is missing from the next turn.
PER_CARD_IN_HAND = 0.4


class TourForecaster(Forecaster):
    # Reaching it ends a seat's tours. Without this in their place, a leader would put it off.
    for_the_target = 12.0

    def __init__(self, strategist: Strategist) -> None:
        super().__init__(strategist.planner)
        self.strategist = strategist

    def _under_way(self, state: Position, company: Company) -> float:
        strategy = self._strategy(state, company)
        worth = strategy.worth + PER_CARD_IN_HAND * len(company.hand)
        if state.last_turn is None:
            worth += self._in_reserve(strategy, company)
            worth += PER_SHIP_TO_PLACE * sum(ship.at is None for ship in company.ships)
            worth -= CASH_CRISIS * (company.cash_crisis is not None)
        return worth

    def _strategy(self, state: Position, company: Company) -> Strategy:
        rivals = [ship for c in state.companies if c is not company for ship in c.ships]
        head_start = HALF_A_TURN if company is state.companies[state.current.seat] else -HALF_A_TURN
        ships, public = company.ships, tops(state.display)
        claims = self.strategist.claims(ships, rivals, company.contracts, public, head_start)
        to_go, is_last_turn = state.target - company.score, state.last_turn is not None
        return self.strategist.strategy(
            ships, claims, to_go, sold_out_of(state.supply), is_last_turn
        )

    def _in_reserve(self, strategy: Strategy, company: Company) -> float:
        """The contracts that are in neither tour."""
        taken = [name for worth, _, tour in strategy.chosen if worth > 0 for name in tour.contracts]
        alone: dict[str, float] = {}
        for offers in strategy.offers:
            for worth, _, tour in offers:
                if worth <= 0:
                    break
                if len(tour.contracts) == 1 and (name := tour.contracts[0]) not in taken:
                    alone[name] = max(worth, alone.get(name, 0))
        held = sum([self._held(name) for name in company.contracts if name not in taken])
        return RESERVE_SHARE * sum(alone.values()) + held
