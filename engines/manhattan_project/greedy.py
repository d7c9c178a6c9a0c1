"""The `greedy` house bot, which takes the move worth most right now, and `evaluate` for search."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from engines.chance import Chance
from engines.manhattan_project import moves as m
from engines.manhattan_project.appraisal import CONTRACTOR, LABOUR, Appraisal
from engines.manhattan_project.catalogue import Catalogue, Site
from engines.manhattan_project.components import KINDS, Goods, amounts
from engines.manhattan_project.position import Position
from engines.manhattan_project.rules.scoring import is_drawn
from engines.manhattan_project.view import ManhattanView, NationView, nation_view
from engines.records import Move

# Above anything that the ordinary appraisal gives.
URGENT = 100.0
NEVER = -URGENT
# Half of all decisions, and seldom in doubt.
ROUTINE_DECISIONS = ("crew", "output", "recruit")


def choose(
    catalogue: Catalogue, view: ManhattanView, moves: Sequence[Move], chance: Chance
) -> Move:
    if len(moves) == 1:
        return moves[0]
    judge = Judge(catalogue, view, moves)
    worths = [WORTH[type(move)](judge, move) for move in moves]
    top = max(worths)
    best = [move for move, worth in zip(moves, worths, strict=True) if worth == top]
    return best[0] if len(best) == 1 else chance.choice(best)


def shortlist(catalogue: Catalogue, view: ManhattanView, moves: Sequence[Move]) -> list[Move]:
    assert view.prompt is not None
    if view.prompt.decision in ROUTINE_DECISIONS:
        return []
    judge = Judge(catalogue, view, moves)
    worths = {move: WORTH[type(move)](judge, move) for move in moves}
    return sorted((move for move in moves if worths[move] > NEVER), key=lambda move: -worths[move])


def evaluate(state: Position) -> list[float]:
    """While the game is on, an estimate between the score and the goal. After it, the score.

    A draw wipes the scores out, so that a search that is ahead steers clear of one.
    """
    if is_drawn(state):
        return [0.0] * state.players
    if state.ending:
        return [float(nation.score) for nation in state.nations]
    return [
        Appraisal(state.catalogue, nation_view(state, nation, True), state.goal).prospects()
        for nation in state.nations
    ]


class Judge:
    """Prices the moves of one decision. Doing nothing is worth 0."""

    def __init__(self, catalogue: Catalogue, view: ManhattanView, moves: Sequence[Move]) -> None:
        assert view.seat is not None
        self.catalogue, self.view, self.moves = catalogue, view, moves
        self.me = view.nations[view.seat]

    @cached_property
    def appraisal(self) -> Appraisal:
        return Appraisal(self.catalogue, self.me, self.view.goal)

    @cached_property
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
        if bomb and appraisal.is_fuelled(bomb) and not any(appraisal.crew_missing(bomb).values()):
            return URGENT / 2
        away = sum(
            (appraisal.employed(kind) - me.workers[kind]) * CONTRACTOR[kind] for kind in KINDS
        )
        blocked = sum(bool(card.workers) and not card.damage for card in me.buildings)
        ready = sum(
            max(0.0, self.use_building(other))
            for other in self.moves
            if isinstance(other, m.UseBuilding)
        )
        return 0.6 * away + 0.6 * blocked - ready

    def use_space(self, move: m.UseSpace) -> float:
        site = self.catalogue.sites[move.space]
        worth = ACTION_WORTH[site.action](self, site) - self._outlay(site)
        # The main board closes once a building is used, so a worthwhile space goes first.
        if worth > 0 and (best_building := self._best_building) > 0:
            worth += best_building if self._spare_workers(site) else 0.0
        return worth

    def _spare_workers(self, site: Site) -> bool:
        return sum(self.me.workers.values()) + sum(self.me.contractors.values()) > len(site.needs)

    @cached_property
    def _best_building(self) -> float:
        usable = [move for move in self.moves if isinstance(move, m.UseBuilding)]
        return max(map(self.use_building, usable), default=0.0)

    def use_building(self, move: m.UseBuilding) -> float:
        site = self.catalogue.sites[move.building]
        return self.produce(site) - self._outlay(site)

    def _outlay(self, site: Site) -> float:
        """The cheapest cost that we can pay, and the workers' time."""
        outlay = sum(LABOUR[need] for need in site.needs)
        laborers = self.me.workers["laborer"] + self.me.contractors["laborer"]
        outlay += 0.3 * max(0, site.needs.count("any") - laborers)
        if site.costs:
            payable = filter(self._can_pay, site.costs)
            outlay += min(map(self.appraisal.loss, payable), default=URGENT)
        return outlay

    def _can_pay(self, cost: Goods) -> bool:
        return all(amount <= getattr(self.me, name) for name, amount in amounts(cost))

    def produce(self, site: Site) -> float:
        return max(self.appraisal.gain(output, self.view.contractors) for output in site.outputs)

    def construction(self, site: Site) -> float:
        by_engineer = self.me.workers["engineer"] + self.me.contractors["engineer"] > 0
        return self._best_purchase(by_engineer)

    def _best_purchase(self, by_engineer: bool) -> float:
        best = 0.0
        for card, slot in zip(self.view.market, self.catalogue.components.market, strict=False):
            price = 0 if by_engineer and slot.free_for_engineer else slot.price
            if price <= self.me.money:
                best = max(best, self.buy(m.Buy(card, price)))
        return best

    def buy(self, move: m.Buy) -> float:
        appraisal, money = self.appraisal, self.me.money
        slot = self.catalogue.components.market[self.view.market.index(move.building)]
        left = money - move.price + slot.takes_bribes * self.view.bribes
        worth = appraisal.building(move.building, [card.id for card in self.me.buildings])
        return worth + appraisal.holding("money", left) - appraisal.holding("money", money)

    def design_bomb(self, site: Site) -> float:
        appraisal = self.appraisal
        if not self.view.bomb_row:
            return NEVER
        if not appraisal.hand:
            return 6.0
        in_hand = sum(map(appraisal.points, appraisal.hand))
        return 2.5 if in_hand < appraisal.to_go else 0.0

    def espionage(self, site: Site) -> float:
        if not self._spare_workers(site):
            return 0.0
        own, hired = self.me.workers, self.me.contractors
        staffable = self.catalogue.staffable(*(own[kind] + hired[kind] for kind in KINDS))
        worths = [
            max(0.0, self.use_building(m.UseBuilding(card.id)))
            for rival in self.rivals
            for card in rival.buildings
            if card.id in staffable and not card.workers and not card.damage
        ]
        visits = sorted(worths, reverse=True)[: self.me.spies + 1]
        return self.produce(site) + sum(worth * 0.7**n for n, worth in enumerate(visits, 1))

    def air_strike(self, site: Site) -> float:
        """A raid pays only with spare bombers, on a leader whose fighters we can clear."""
        leader = max(self.rivals, key=lambda rival: rival.score)
        if leader.score < self.me.score or leader.fighters > self.me.fighters:
            return 0.0
        intact = sum(not card.damage for card in leader.buildings)
        return 1.5 * min(self._spare_bombers, intact) / len(self.rivals)

    @property
    def _spare_bombers(self) -> int:
        return max(0, self.me.bombers - 1 - sum(not bomb.loaded for bomb in self.me.bombs))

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
        return 2.0 + self.appraisal.yield_of(self.catalogue.sites[move.building]) + rival.score / 20

    def accept(self, move: m.Accept) -> float:
        """A truce is free, but a joint strike would use up our next placement."""
        assert self.view.prompt and self.view.prompt.offer
        return 1.0 if self.view.prompt.offer.target is None else -1.0

    def repair_space(self, site: Site) -> float:
        worths = [self._mending(card.id) for card in self.me.buildings if card.damage]
        return sum(sorted(worths, reverse=True)[: len(self.catalogue.components.repair_prices)])

    def repair(self, move: m.Repair) -> float:
        return self._mending(move.building) - self.appraisal.loss(Goods(money=move.price))

    def _mending(self, building: str) -> float:
        damage = next(card.damage for card in self.me.buildings if card.id == building)
        intact = [card.id for card in self.me.buildings if not card.damage]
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
        assert self.view.prompt is not None
        worth = -CONTRACTOR[move.worker] + 0.05 * move.contractor
        if self.view.prompt.site == self.catalogue.construction.id:
            worth += self._best_purchase(by_engineer=move.worker == "engineer")
        return worth

    def pay(self, move: m.Pay) -> float:
        return -self.appraisal.loss(move.goods)

    def take(self, move: m.Take) -> float:
        return 0.01 + self.appraisal.gain(move.goods, self.view.contractors)

    def recruit(self, move: m.Recruit) -> float:
        return move.permanent

    def draft_bomb(self, move: m.DraftBomb) -> float:
        return self.appraisal.appeal(self.catalogue.bombs[move.bomb])


ACTION_WORTH: dict[str, Callable[[Judge, Site], float]] = {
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
    m.Recruit: Judge.recruit,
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
