"""The `greedy` house bot, which takes the move worth most right now, and `evaluate` for search."""

from collections.abc import Callable, Sequence
from typing import Any

from engines.chance import Chance
from engines.manhattan_project import moves as m
from engines.manhattan_project.appraisal import appraise
from engines.manhattan_project.catalogue import Catalogue
from engines.manhattan_project.components import KINDS, MarketSlot, amounts
from engines.manhattan_project.position import Position
from engines.manhattan_project.prices import CONTRACTOR, Bundle, Terms, paying
from engines.manhattan_project.rules.scoring import is_drawn
from engines.manhattan_project.view import ManhattanView, NationView, nation_views
from engines.records import Move

# Above anything that the ordinary appraisal gives.
URGENT = 100.0
NEVER = -URGENT
# Half of all decisions, and seldom in doubt.
ROUTINE_DECISIONS = ("crew", "output", "recruit")


def is_obvious(moves: Sequence[Move]) -> bool:
    """Whether the first is best, unpriced. Any output is better than declining it."""
    if len(moves) == 2:
        return type(moves[0]) is m.Take and type(moves[1]) is m.Decline
    return len(moves) == 1


def choose(
    catalogue: Catalogue, view: ManhattanView, moves: Sequence[Move], chance: Chance
) -> Move:
    worths = _worths(catalogue, view, moves)
    top = max(worths)
    if worths.count(top) == 1:
        return moves[worths.index(top)]
    return chance.choice([move for move, worth in zip(moves, worths, strict=True) if worth == top])


def shortlist(catalogue: Catalogue, view: ManhattanView, moves: Sequence[Move]) -> list[Move]:
    assert view.prompt is not None
    if view.prompt.decision in ROUTINE_DECISIONS:
        return []
    worths = dict(zip(moves, _worths(catalogue, view, moves), strict=True))
    return sorted((move for move in moves if worths[move] > NEVER), key=lambda move: -worths[move])


def _worths(catalogue: Catalogue, view: ManhattanView, moves: Sequence[Any]) -> list[float]:
    assert view.prompt is not None
    if view.prompt.decision == "recruit":
        return [move.permanent for move in moves]
    if view.prompt.decision == "crew" and view.prompt.site != catalogue.construction.id:
        return list(map(_parting_with, moves))
    judge = Judge(catalogue, view, moves)
    return [WORTH[type(move)](judge, move) for move in moves]


def _parting_with(move: m.Assign) -> float:
    return -CONTRACTOR[move.worker] + 0.05 * move.contractor


def evaluate(state: Position) -> list[float]:
    """While the game is on, an estimate between the score and the goal. After it, the score.

    A draw wipes the scores out, so that a search that is ahead steers clear of one.
    """
    if is_drawn(state):
        return [0.0] * state.players
    if state.ending:
        return [float(nation.score) for nation in state.nations]
    nations = nation_views(state, range(state.players))
    return [appraise(state.catalogue, nation, state.goal).prospects(nation) for nation in nations]


class Judge:
    """Prices the moves of one decision. Doing nothing is worth 0."""

    def __init__(self, catalogue: Catalogue, view: ManhattanView, moves: Sequence[Move]) -> None:
        assert view.seat is not None
        self.catalogue, self.view = catalogue, view
        self.me = me = view.nations[view.seat]
        self.appraisal = appraisal = appraise(catalogue, me, view.goal)
        self.terms = appraisal.terms
        self.changes = appraisal.changes(me, view.contractors)
        own, hired = me.workers, me.contractors
        self.laborers = own["laborer"] + hired["laborer"]
        self.engineers = own["engineer"] + hired["engineer"]
        self.scientists = own["scientist"] + hired["scientist"]
        self.at_home = self.laborers + self.engineers + self.scientists
        # The worth of each building that can be used now, and of the best if it beats nothing.
        self.usable: dict[str, float] = {}
        self.best_building = 0.0
        for move in moves:
            if type(move) is m.UseBuilding:
                worth = self.usable[move.building] = self._net(self.terms[move.building])
                if worth > self.best_building:
                    self.best_building = worth

    @property
    def rivals(self) -> list[NationView]:
        return [nation for nation in self.view.nations if nation is not self.me]

    def nothing(self, move: Move) -> float:
        return 0.0

    def never(self, move: Move) -> float:
        return NEVER

    def take_bonus(self, move: m.TakeBonus) -> float:
        return move.worker == "scientist"

    def retrieve(self, move: m.Retrieve) -> float:
        appraisal, me = self.appraisal, self.me
        bomb = appraisal.next_bomb
        if bomb and appraisal.is_fuelled(bomb) and not any(appraisal.crew_missing(bomb)):
            return URGENT / 2
        away, blocked, ready = 0.0, 0, 0.0
        for kind in KINDS:
            away += (appraisal.employed[kind] - me.workers[kind]) * CONTRACTOR[kind]
        for card in me.buildings:
            if card.workers and not card.damage:
                blocked += 1
        for worth in self.usable.values():
            if worth > 0:
                ready += worth
        return 0.6 * away + 0.6 * blocked - ready

    def use_space(self, move: m.UseSpace) -> float:
        terms = self.terms[move.space]
        worth = ACTION_WORTH[terms.site.action](self, terms) - self._outlay(terms)
        # The main board closes once a building is used, so a worthwhile space goes first.
        if self.best_building and worth > 0 and self._spares_a_worker(terms):
            worth += self.best_building
        return worth

    def _spares_a_worker(self, terms: Terms) -> bool:
        return self.at_home > len(terms.site.needs)

    def use_building(self, move: m.UseBuilding) -> float:
        return self.usable[move.building]

    def _net(self, building: Terms) -> float:
        return self._best(building.outputs) - self._outlay(building)

    def _outlay(self, terms: Terms) -> float:
        """The workers' time, and the cheapest cost that we can pay."""
        labour = terms.labour[self.laborers]
        return labour - self._best(terms.costs) if terms.costs else labour

    def _best(self, alternatives: Sequence[Bundle]) -> float:
        """The worth of the best output, or of the cheapest cost, which is below 0."""
        best, changes = NEVER, self.changes
        for bundle in alternatives:
            worth = 0.0
            for name, amount in bundle:
                worth += changes[name][amount]
            if worth > best:
                best = worth
        return best

    def produce(self, terms: Terms) -> float:
        return self._best(terms.outputs)

    def construction(self, terms: Terms) -> float:
        return self._best_purchase(by_engineer=self.engineers > 0)

    def _best_purchase(self, by_engineer: bool) -> float:
        best, money = 0.0, self.me.money
        for card, slot in zip(self.view.market, self.catalogue.components.market, strict=False):
            price = 0 if by_engineer and slot.free_for_engineer else slot.price
            if price <= money and (worth := self._buying(card, slot, price)) > best:
                best = worth
        return best

    def buy(self, move: m.Buy) -> float:
        slot = self.catalogue.components.market[self.view.market.index(move.building)]
        return self._buying(move.building, slot, move.price)

    def _buying(self, card: str, slot: MarketSlot, price: int) -> float:
        holding, money = self.appraisal.curves["money"].holding, self.me.money
        left = money - price + slot.takes_bribes * self.view.bribes
        return self.appraisal.building(card, self.me.buildings) + holding[left] - holding[money]

    def design_bomb(self, terms: Terms) -> float:
        appraisal = self.appraisal
        if not self.view.bomb_row:
            return NEVER
        if not appraisal.hand:
            return 6.0
        return 2.5 if appraisal.points_in_hand < appraisal.to_go else 0.0

    def espionage(self, terms: Terms) -> float:
        if not self._spares_a_worker(terms):
            return 0.0
        staffable = self.catalogue.staffable(self.laborers, self.engineers, self.scientists)
        worths = [
            worth
            for rival in self.view.nations
            if rival is not self.me
            for card in rival.buildings
            if not card.workers and not card.damage and card.id in staffable
            if (worth := self._net(self.terms[card.id])) > 0
        ]
        worths.sort(reverse=True)
        visits = 0.0
        for n, worth in enumerate(worths[: self.me.spies + 1], 1):
            visits += worth * 0.7**n
        return self.produce(terms) + visits

    def air_strike(self, terms: Terms) -> float:
        """A raid pays only with spare bombers, on a leader whose fighters we can clear."""
        if not self._spare_bombers:
            return 0.0
        leader = max(self.rivals, key=lambda rival: rival.score)
        if leader.score < self.me.score or leader.fighters > self.me.fighters:
            return 0.0
        intact = sum(not card.damage for card in leader.buildings)
        return 1.5 * min(self._spare_bombers, intact) / len(self.rivals)

    @property
    def _spare_bombers(self) -> int:
        return max(0, self.me.bombers - 1 - self.appraisal.unloaded)

    def fighter_attack(self, move: m.FighterAttack) -> float:
        rival = self.view.nations[move.rival]
        clears_sky = move.aircraft == "fighter" and rival.fighters <= self.me.fighters
        can_follow_up = self._spare_bombers and any(not card.damage for card in rival.buildings)
        return 1.0 + rival.score / 100 if clears_sky and can_follow_up else -1.0

    def bombing_run(self, move: m.BombingRun) -> float:
        rival = self.view.nations[move.rival]
        damaged = any(card.id == move.building and card.damage for card in rival.buildings)
        if damaged or not self._spare_bombers:
            return -2.0
        return 2.0 + self.appraisal.yields[move.building] + rival.score / 20

    def accept(self, move: m.Accept) -> float:
        """A truce is free, but a joint strike would use up our next placement."""
        assert self.view.prompt and self.view.prompt.offer
        return 1.0 if self.view.prompt.offer.target is None else -1.0

    def repair_space(self, terms: Terms) -> float:
        worths = [self._mending(card.id) for card in self.me.buildings if card.damage]
        return sum(sorted(worths, reverse=True)[: len(self.catalogue.components.repair_prices)])

    def repair(self, move: m.Repair) -> float:
        return self._mending(move.building) + self.changes["money"][-move.price]

    def _mending(self, building: str) -> float:
        damage = next(card.damage for card in self.me.buildings if card.id == building)
        intact = [card for card in self.me.buildings if not card.damage]
        return self.appraisal.building(building, intact) / damage

    def build_bomb(self, move: m.BuildBomb) -> float:
        appraisal, bomb = self.appraisal, self.catalogue.bombs[move.bomb]
        planned = appraisal.next_bomb
        if planned and planned is not bomb and planned.fuel == bomb.fuel:
            return NEVER
        return URGENT + appraisal.points(bomb)

    def load_bomb(self, move: m.LoadBomb) -> float:
        return URGENT

    def test_bomb(self, move: m.TestBomb) -> float:
        """Test if it wins at once, or pays once the next plutonium bomb is counted."""
        cards = self.catalogue.bombs
        change = self.view.test_counters[0]
        for bomb in self.me.bombs:
            card = cards[bomb.id]
            change += -bomb.points if bomb.id == move.bomb else card.worth(True) - card.points
        bombs_ahead = [bomb for bomb in self.appraisal.hand if bomb.fuel == "plutonium"]
        if change < self.appraisal.to_go and self.appraisal.next_bomb in bombs_ahead:
            change += max(bomb.worth(True) - bomb.points for bomb in bombs_ahead)
        return 2 * URGENT + change if change > 0 else NEVER

    def assign(self, move: m.Assign) -> float:
        """Only at Construction does it matter who goes."""
        return _parting_with(move) + self._best_purchase(by_engineer=move.worker == "engineer")

    def pay(self, move: m.Pay) -> float:
        return self._best([paying(move.goods)])

    def take(self, move: m.Take) -> float:
        return 0.01 + self._best([amounts(move.goods)])

    def draft_bomb(self, move: m.DraftBomb) -> float:
        return self.appraisal.appeal(self.catalogue.bombs[move.bomb])


ACTION_WORTH: dict[str, Callable[[Judge, Terms], float]] = {
    "produce": Judge.produce,
    "construction": Judge.construction,
    "air_strike": Judge.air_strike,
    "repair": Judge.repair_space,
    "design_bomb": Judge.design_bomb,
    "espionage": Judge.espionage,
}

WORTH: dict[type[Move], Callable[[Judge, Any], float]] = {
    m.TakeBonus: Judge.take_bonus,
    m.Retrieve: Judge.retrieve,
    m.UseSpace: Judge.use_space,
    m.UseBuilding: Judge.use_building,
    m.BuildBomb: Judge.build_bomb,
    m.LoadBomb: Judge.load_bomb,
    m.TestBomb: Judge.test_bomb,
    m.EndTurn: Judge.nothing,
    m.Assign: Judge.assign,
    m.Pay: Judge.pay,
    m.Take: Judge.take,
    m.Decline: Judge.nothing,
    m.Buy: Judge.buy,
    m.OfferTruce: Judge.never,
    m.OfferJointStrike: Judge.never,
    m.Accept: Judge.accept,
    m.Reject: Judge.nothing,
    m.FighterAttack: Judge.fighter_attack,
    m.BombingRun: Judge.bombing_run,
    m.Repair: Judge.repair,
    m.Done: Judge.nothing,
    m.DraftBomb: Judge.draft_bomb,
}
