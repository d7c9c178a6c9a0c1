"""Rough worth, in points, of a nation's goods, buildings and designs. The weights are guesses."""

from math import tanh

from engines.manhattan_project.catalogue import Catalogue, Site
from engines.manhattan_project.components import (
    FUELS,
    KINDS,
    WORKER_GOODS,
    Bomb,
    Goods,
    Kind,
    amounts,
)
from engines.manhattan_project.view import NationView

# For each good: its worth per unit, how many units have that worth, and the worth of the rest.
Prices = dict[str, tuple[float, int, float]]
BASE_PRICES: Prices = {
    "money": (0.4, 12, 0.1),
    "yellowcake": (0.8, 8, 0.15),
    "uranium": (1.0, 8, 0.0),
    "plutonium": (1.0, 8, 0.0),
    "fighters": (0.4, 2, 0.05),
    "bombers": (1.2, 1, 0.1),
    "spies": (0.5, 3, 0.1),
}
FUEL = 4.0
PERMANENT: dict[Kind, float] = {"laborer": 1.0, "engineer": 2.4, "scientist": 3.0}
CONTRACTOR: dict[Kind, float] = {"laborer": 0.4, "engineer": 0.7, "scientist": 0.9}
# What it costs to have a worker busy until the next retrieval.
LABOUR = {"any": 0.25, "engineer": 0.4, "engineer_or_scientist": 0.4, "scientist": 0.5}
# Gathering a bomb's crew and loading it delay it about as much as this many more units of fuel.
BOMB_OVERHEAD = 2.0
# Low enough that turning fuel into a bomb improves the prospects.
ASSET_SHARE = 0.45


class Appraisal:
    """One nation's outlook, given its hand: the bomb to build next, and what things are worth."""

    def __init__(self, catalogue: Catalogue, nation: NationView, goal: int) -> None:
        self.catalogue = catalogue
        self.nation = nation
        self.goal = goal
        self.to_go = goal - nation.score
        self.hand = [catalogue.bombs[bomb] for bomb in nation.hand or ()]
        self.next_bomb = max(self.hand, key=self.appeal, default=None)
        self.prices = self._prices()

    def points(self, bomb: Bomb) -> float:
        """What building and loading it adds. A first plutonium bomb also makes a test possible."""
        loading = self.catalogue.components.loaded_points
        if self.nation.test:
            return bomb.worth(tested=True) + loading
        return 0.7 * bomb.points + 0.3 * bomb.worth(tested=True) + loading

    def appeal(self, bomb: Bomb) -> float:
        """Useful points per unit of work still to do."""
        missing = max(0, bomb.fuel_needed - getattr(self.nation, bomb.fuel))
        work = missing + BOMB_OVERHEAD + 0.5 * sum(self.crew_missing(bomb).values())
        return min(self.points(bomb), self.to_go + 3) / work

    def crew_missing(self, bomb: Bomb) -> dict[Kind, int]:
        return {
            "engineer": max(0, bomb.engineers - self.employed("engineer")),
            "scientist": max(0, bomb.scientists - self.employed("scientist")),
        }

    def employed(self, kind: Kind) -> int:
        return self.catalogue.components.workers_per_kind - self.nation.unrecruited[kind]

    def is_fuelled(self, bomb: Bomb) -> bool:
        return getattr(self.nation, bomb.fuel) >= bomb.fuel_needed

    def _prices(self) -> Prices:
        prices = BASE_PRICES.copy()
        if self.next_bomb is None:
            prices["uranium"] = prices["plutonium"] = (0.8 * FUEL, 5, 1.0)
        else:
            for bomb in self.hand:
                prices[bomb.fuel] = (0.6 * FUEL, bomb.fuel_needed, 1.0)
            prices[self.next_bomb.fuel] = (1.1 * FUEL, self.next_bomb.fuel_needed, 0.6 * FUEL)
        if unloaded := sum(not bomb.loaded for bomb in self.nation.bombs):
            prices["bombers"] = (3.5, unloaded, 0.3)
        return prices

    def holding(self, name: str, amount: int) -> float:
        price, wanted, surplus_price = self.prices[name]
        amount = min(amount, self.catalogue.limits.get(name, amount))
        if amount <= wanted:
            return price * amount
        return price * wanted + surplus_price * (amount - wanted)

    def gain(self, goods: Goods, general_supply: dict[Kind, int]) -> float:
        worth = 0.0
        for name, amount in amounts(goods):
            if kind := WORKER_GOODS.get(name):
                worth += self._recruits(kind, amount, general_supply[kind])
            else:
                held = getattr(self.nation, name)
                worth += self.holding(name, held + amount) - self.holding(name, held)
        return worth

    def loss(self, goods: Goods) -> float:
        worth = 0.0
        for name, amount in amounts(goods):
            held = getattr(self.nation, name)
            worth += self.holding(name, held) - self.holding(name, held - amount)
        return worth

    def _recruits(self, kind: Kind, count: int, contractors_left: int) -> float:
        permanent = min(count, self.nation.unrecruited[kind])
        worth = permanent * PERMANENT[kind] * (1.3 - 0.2 * self.employed(kind))
        if permanent and self.next_bomb and self.crew_missing(self.next_bomb).get(kind):
            worth += 4.0 if self.is_fuelled(self.next_bomb) else 0.5
        return worth + min(count - permanent, contractors_left) * CONTRACTOR[kind]

    def yield_of(self, site: Site) -> float:
        """What a building nets in an ordinary use, whatever happens to be in stock now."""
        output = max(map(self._list_price, site.outputs))
        cost = min(map(self._list_price, site.costs), default=0.0)
        return max(0.0, output - 0.8 * cost - sum(LABOUR[need] for need in site.needs))

    def _list_price(self, goods: Goods) -> float:
        worth = 0.0
        for name, amount in amounts(goods):
            if kind := WORKER_GOODS.get(name):
                worth += amount * (CONTRACTOR[kind] + 0.2 * self.nation.unrecruited[kind])
            elif name in FUELS:
                worth += amount * max(self.prices[name][0], 0.7 * FUEL)
            else:
                worth += amount * BASE_PRICES[name][0] * (0.4 if name == "bombers" else 1.0)
        return worth

    def building(self, card: str, others: list[str]) -> float:
        """A building's future uses. Each other one competes with it for workers and inputs."""
        buildings = self.catalogue.buildings
        alike = sum(buildings[other].kind == buildings[card].kind for other in others)
        uses = (1.0 + 2.5 * self.to_go / self.goal) * 0.55**alike * 0.9 ** len(others)
        return uses * self.yield_of(self.catalogue.sites[card])

    def prospects(self) -> float:
        """The score, plus a discounted share of all that is on its way to becoming points."""
        nation = self.nation
        assets = sum(self.holding(name, getattr(nation, name)) for name in self.prices)
        for kind in KINDS:
            assets += PERMANENT[kind] * self.employed(kind)
            assets += LABOUR.get(kind, LABOUR["any"]) * nation.workers[kind]
            assets += 0.5 * CONTRACTOR[kind] * nation.contractors[kind]
        cards = [card.id for card in nation.buildings]
        for place, card in enumerate(nation.buildings):
            assets += self.building(card.id, cards[:place]) * (0.3 if card.damage else 1.0)
        designs = sorted(map(self.points, self.hand), reverse=True)
        assets += sum(0.25 * points * 0.5**place for place, points in enumerate(designs))
        # Assets count for less near the goal, and never for as much as reaching it.
        return nation.score + self.to_go * tanh(ASSET_SHARE * assets / self.to_go)
