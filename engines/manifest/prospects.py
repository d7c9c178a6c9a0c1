"""An estimate of where each company's score is heading, for search.

Red water is priced in advance. Otherwise a search that stops with the turn would wait in front
of it for ever, since sailing on can only lose cargo. The weights were tried against `greedy`.
"""

from functools import cache, lru_cache
from itertools import permutations, product
from math import exp

from engines.manifest.components import HOLDS
from engines.manifest.planning import PUBLIC_SHARE, Planner, sold_out_of
from engines.manifest.position import Company, Ids, Position, tops

# Work is counted in Move. This much of it shrinks a contract's worth by a factor of e.
WORK_SCALE = 18
PORT_CALL = 2.5
# What each red leg adds to the work, when 1, 2, or more tokens of a needed cargo are aboard.
RED_LEG_RISKS = (4, 2, 1)
# Below 1, so that delivering beats lying in port with the cargo.
UNDELIVERED_SHARE = 0.95
# The ships share one hand, so the lesser job has to wait.
SECOND_JOB_SHARE = 0.8
PER_CONTRACT_HELD = 0.1
PER_POINT_HELD = 0.05
PER_KIND_ABOARD = 0.03
PER_DOLLAR_OWED = 0.1
# An Expert deck earns this for each point still to be played for, per Move of its mean card.
DECK_YIELD = 0.2
PAR_CARD = 4.5
# So near the target, a new card comes too late.
LAST_POINTS = 3

# A contract's worth to one ship, and its id.
Offer = tuple[float, str]
# One for each ship.
Jobs = tuple[Offer, Offer]


class Forecaster:
    """As version 1 has it: each ship is worth its one best contract."""

    for_the_target = 0.0

    def __init__(self, planner: Planner) -> None:
        self.board = planner.board
        self.card_worths = planner.card_worths
        self.distances = cache(self.board.distances)
        self.work = cache(self._work)
        self.offers = lru_cache(maxsize=4096)(self._offers)

    def evaluate(self, state: Position) -> list[float]:
        if state.to_act is None:
            return [c.score + sum(len(s.cargo) for s in c.ships) / 100 for c in state.companies]
        return [self._prospects(state, seat) for seat in range(state.players)]

    def _prospects(self, state: Position, seat: int) -> float:
        company = state.companies[seat]
        if _plays_again(state, seat):
            return company.score + self._to_come(state, company)
        return company.score + (self.for_the_target if company.score >= state.target else 0.0)

    def _to_come(self, state: Position, company: Company) -> float:
        worth = self._under_way(state, company)
        worth += PER_KIND_ABOARD * sum(len(set(ship.cargo)) for ship in company.ships)
        worth -= PER_DOLLAR_OWED * company.debt
        if state.expert:
            deck = (*company.hand, *company.played, *company.deck.draw, *company.deck.discards)
            mean = sum(self.card_worths[card] for card in deck) / len(deck)
            to_go = state.target - max(other.score for other in state.companies)
            worth += DECK_YIELD * (mean - PAR_CARD) * max(0, to_go - LAST_POINTS)
        return worth

    def _under_way(self, state: Position, company: Company) -> float:
        return _together(self._jobs(state, company)) + sum(map(self._held, company.contracts))

    def _held(self, contract: str) -> float:
        """What a private contract is worth before any ship works on it."""
        return PER_CONTRACT_HELD + PER_POINT_HELD * self.board.points[contract]

    def _jobs(self, state: Position, company: Company) -> Jobs:
        """The best pair of different contracts for the two ships, either of which may idle."""
        public = tops(state.display)
        sold_out = sold_out_of(state.supply)
        first, second = (
            [*self.offers(ship.at, ship.cargo, company.contracts, public, sold_out), (0.0, "")]
            for ship in company.ships
        )
        pairs = product(first, second)
        return max(((a, b) for a, b in pairs if a[1] != b[1] or not a[1]), key=_together)

    def _offers(
        self, at: str | None, aboard: Ids, private: Ids, public: Ids, sold_out: Ids
    ) -> list[Offer]:
        """A ship's two best contracts: the other ship may take one of them."""
        if at is None:
            return []
        found = []
        for name in (*private, *public):
            contract = self.board.contracts[name]
            if any(cargo in sold_out and cargo not in aboard for cargo in contract.cargo):
                continue
            tokens = tuple([aboard.count(cargo) for cargo in contract.cargo])
            dumps = max(0, len(aboard) + tokens.count(0) - HOLDS)
            prize = UNDELIVERED_SHARE * contract.points
            prize = prize * PUBLIC_SHARE if name in public else prize - self._held(name)
            work = self.work(at, name, tokens) + dumps
            found.append((prize * exp(-work / WORK_SCALE), name))
        return sorted(found, reverse=True)[:2]

    def _work(self, at: str, name: str, tokens: tuple[int, ...]) -> float:
        """The least work that completes a contract, with so many tokens of each cargo aboard."""
        contract = self.board.contracts[name]
        missing = [cargo for cargo, count in zip(contract.cargo, tokens, strict=True) if not count]
        risk = sum(RED_LEG_RISKS[min(count, len(RED_LEG_RISKS)) - 1] for count in tokens if count)
        return PORT_CALL * len(missing) + min(
            self._voyage(at, (*calls, contract.destination), risk)
            for order in permutations(missing)
            for calls in product(*(self.board.sources[cargo] for cargo in order))
        )

    def _voyage(self, at: str, stops: Ids, risk: int) -> int:
        """Each call takes on one more token that the pirates could seize."""
        work = 0
        for stop in stops:
            work += self.distances(at, risk)[stop]
            at, risk = stop, risk + RED_LEG_RISKS[0]
        return work


def _together(jobs: Jobs) -> float:
    (one, _), (other, _) = jobs
    return max(one, other) + SECOND_JOB_SHARE * min(one, other)


def _plays_again(state: Position, seat: int) -> bool:
    next_turn = state.turn + (seat - state.current.seat) % state.players
    return state.last_turn is None or next_turn <= state.last_turn
