"""A tour for each of a company's ships: what `search` steers by and, in `evaluate`, hopes for."""

from functools import lru_cache
from math import inf

from msgspec import Struct

from engines.manifest.planning import Planner
from engines.manifest.position import Ids, Ship
from engines.manifest.tours import Claims, Navigator, Offer, Tour

# The chance of completing a public contract: if no rival has cargo for it, if one has but is
# further from completing it, and if one is nearer.
OPEN, AHEAD, BEHIND = 0.85, 0.7, 0.25
# The ships share one hand, so the lesser tour has to wait.
SECOND_TOUR_SHARE = 0.7
# These three are in Move. In the last turn, only what is near counts.
PATIENCE = 35
LAST_PATIENCE = 8
HALF_A_TURN = 6
# Points to go that no tour of the usual contracts can make up.
FAR_OFF = 11

IDLE = Offer(0.0, "", Tour((), (), 0, []))
# A ship's place and cargo.
Lading = tuple[str | None, Ids]


class Strategy(Struct, frozen=True, gc=False):
    """Strategies are shared between decisions, so change none."""

    worth: float
    # By ship: what it does, and all that it could do.
    chosen: tuple[Offer, Offer]
    offers: tuple[list[Offer], list[Offer]]


class Strategist:
    def __init__(self, planner: Planner) -> None:
        self.planner, self.board = planner, planner.board
        self.navigator = Navigator(self.board, PATIENCE)
        self._hurried = Navigator(self.board, LAST_PATIENCE)
        self._strategies = lru_cache(maxsize=1024)(self._strategy)

    def claims(
        self, ships: list[Ship], rivals: list[Ship], private: Ids, public: Ids, head_start: int
    ) -> Claims:
        """`head_start` is the Move that the company gains on its rivals by the order of turns."""
        claims = [(name, 1.0) for name in private]
        for name in public:
            share = OPEN
            if racing := self.laden_for(name, rivals):
                is_ahead = self._work(ships, name) - head_start < self._work(racing, name)
                share = AHEAD if is_ahead else BEHIND
            claims.append((name, share))
        return tuple(sorted(claims))

    def laden_for(self, contract: str, ships: list[Ship]) -> list[Ship]:
        wanted = set(self.board.contracts[contract].cargo)
        return [ship for ship in ships if not wanted.isdisjoint(ship.cargo)]

    def _work(self, ships: list[Ship], name: str) -> float:
        contract, least = self.board.contracts[name], inf
        for ship in ships:
            if ship.at:
                missing = tuple([cargo for cargo in contract.cargo if cargo not in ship.cargo])
                costs, _ = self.planner.routes(missing, contract.destination)
                least = min(least, costs[ship.at])
        return least

    def strategy(
        self, ships: list[Ship], claims: Claims, to_go: int, sold_out: Ids, is_last_turn: bool
    ) -> Strategy:
        first, second = ships
        return self._strategies(
            self._hurried if is_last_turn else self.navigator,
            ((first.at, first.cargo), (second.at, second.cargo)),
            claims,
            FAR_OFF if is_last_turn else min(to_go, FAR_OFF),
            sold_out,
        )

    def _strategy(
        self,
        navigator: Navigator,
        ships: tuple[Lading, Lading],
        claims: Claims,
        to_go: int,
        sold_out: Ids,
    ) -> Strategy:
        first, second = (
            navigator.offers(at, tuple(sorted(aboard)), claims, to_go, sold_out) if at else []
            for at, aboard in ships
        )
        worth, one, other = _best_pair(first, second)
        swapped, lead, follow = _best_pair(second, first)
        chosen = (one, other) if worth >= swapped else (follow, lead)
        return Strategy(max(worth, swapped, 0), chosen, (first, second))


def _best_pair(leading: list[Offer], following: list[Offer]) -> tuple[float, Offer, Offer]:
    """Two tours with no contract in common, and their worth if the first is sailed first."""
    best = -inf, IDLE, IDLE
    most_added = SECOND_TOUR_SHARE * max(0, following[0].worth) if following else 0
    for lead in leading:
        if lead.worth + most_added <= best[0]:
            break
        taken = set(lead.tour.contracts)
        follow = next((each for each in following if taken.isdisjoint(each.tour.contracts)), IDLE)
        worth = lead.worth + SECOND_TOUR_SHARE * max(0, follow.worth)
        if worth > best[0]:
            best = worth, lead, follow
    return best
