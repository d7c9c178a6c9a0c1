"""Rough worth, in points, of goods, workers and a building's use. The weights are guesses.

Few different questions ever come up, so the answers are kept in tables that all games share.
"""

from functools import lru_cache, partial
from math import inf

from engines.manhattan_project.catalogue import Catalogue, Site
from engines.manhattan_project.components import (
    FUELS,
    KINDS,
    WORKER_GOODS,
    Goods,
    Kind,
    amounts,
)
from engines.memo import Memo

# A good's worth per unit, how many units have that worth, and the worth of the rest.
Price = tuple[float, int, float]
BASE_PRICES: dict[str, Price] = {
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

# What it is worth to gain so many of one thing or, below 0, to pay them: -inf if we cannot.
Changes = Memo[int, float]
# The name and amount of each good that is gained or, below 0, paid.
Bundle = tuple[tuple[str, int], ...]


class Curve:
    """What one good is worth at one price. Both tables are by the amount held."""

    def __init__(self, price: Price, limit: int | None) -> None:
        self.price, self.limit = price, limit
        self.holding: Memo[int, float] = Memo(self._holding)
        self.changes: Memo[int, Changes] = Memo(lambda held: Memo(partial(self._change, held)))

    def _holding(self, amount: int) -> float:
        price, wanted, surplus_price = self.price
        amount = min(amount, self.limit or amount)
        if amount <= wanted:
            return price * amount
        return price * wanted + surplus_price * (amount - wanted)

    def _change(self, held: int, amount: int) -> float:
        if held + amount < 0:
            return -inf
        return self.holding[held + amount] - self.holding[held]


curve = lru_cache(maxsize=256)(Curve)


@lru_cache(maxsize=256)
def recruiting(kind: Kind, everyone: int, unrecruited: int, urgency: float) -> Memo[int, Changes]:
    """What new workers of one kind are worth, by the contractors left in the general supply."""
    employed = everyone - unrecruited

    def worth(contractors_left: int, count: int) -> float:
        permanent = min(count, unrecruited)
        own = permanent * PERMANENT[kind] * (1.3 - 0.2 * employed) + (urgency if permanent else 0)
        return own + min(count - permanent, contractors_left) * CONTRACTOR[kind]

    return Memo(lambda contractors_left: Memo(partial(worth, contractors_left)))


def labour(site: Site) -> float:
    return sum(LABOUR[need] for need in site.needs)


@lru_cache(maxsize=1024)
def yields(
    catalogue: Catalogue, fuel_prices: tuple[float, ...], unrecruited: tuple[int, ...]
) -> Memo[str, float]:
    """What each building nets in an ordinary use, whatever happens to be in stock now."""

    def list_price(goods: Goods) -> float:
        worth = 0.0
        for name, amount in amounts(goods):
            if kind := WORKER_GOODS.get(name):
                worth += amount * (CONTRACTOR[kind] + 0.2 * unrecruited[KINDS.index(kind)])
            elif name in FUELS:
                worth += amount * max(fuel_prices[FUELS.index(name)], 0.7 * FUEL)
            else:
                worth += amount * BASE_PRICES[name][0] * (0.4 if name == "bombers" else 1.0)
        return worth

    def net(building: str) -> float:
        site = catalogue.sites[building]
        output = max(map(list_price, site.outputs))
        cost = min(map(list_price, site.costs), default=0.0)
        return max(0.0, output - 0.8 * cost - labour(site))

    return Memo(net)


class Terms:
    """What a site gives and what it takes, ready to be priced."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.outputs = [amounts(output) for output in site.outputs]
        self.costs = [paying(cost) for cost in site.costs]
        # The workers' time, by the laborers at home: a specialist has to stand in for any lacking.
        self.labour: Memo[int, float] = Memo(
            lambda laborers: labour(site) + 0.3 * max(0, site.needs.count("any") - laborers)
        )


@lru_cache(maxsize=8)
def terms_of(catalogue: Catalogue) -> dict[str, Terms]:
    return {name: Terms(site) for name, site in catalogue.sites.items()}


def paying(cost: Goods) -> Bundle:
    return tuple((name, -amount) for name, amount in amounts(cost))
