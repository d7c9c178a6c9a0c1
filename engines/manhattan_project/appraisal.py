"""One nation's outlook, given its hand: the bomb to build next, and what things are worth."""

from collections.abc import Sequence
from functools import lru_cache
from math import tanh

from engines.manhattan_project.catalogue import Catalogue
from engines.manhattan_project.components import KINDS, Bomb, Kind
from engines.manhattan_project.prices import (
    BASE_PRICES,
    CONTRACTOR,
    FUEL,
    LABOUR,
    PERMANENT,
    Changes,
    Curve,
    Price,
    curve,
    recruiting,
    terms_of,
    yields,
)
from engines.manhattan_project.view import BuildingView, NationView

# Gathering a bomb's crew and loading it delay it about as much as this many more units of fuel.
BOMB_OVERHEAD = 2.0
# Low enough that turning fuel into a bomb improves the prospects.
ASSET_SHARE = 0.45


class Appraisal:
    """`appraise` makes it from the facts that seldom change, so that it serves many decisions."""

    def __init__(
        self,
        catalogue: Catalogue,
        goal: int,
        score: int,
        hand: tuple[str, ...],
        tested: bool,
        unloaded: int,
        uranium: int,
        plutonium: int,
        unrecruited: tuple[int, int, int],
    ) -> None:
        self.catalogue, self.goal, self.tested, self.unloaded = catalogue, goal, tested, unloaded
        self.terms = terms_of(catalogue)
        self.to_go = goal - score
        self.fuel = {"uranium": uranium, "plutonium": plutonium}
        everyone = catalogue.components.workers_per_kind
        laborers, engineers, scientists = unrecruited
        self.employed: dict[Kind, int] = {
            "laborer": everyone - laborers,
            "engineer": everyone - engineers,
            "scientist": everyone - scientists,
        }
        self.hand = [catalogue.bombs[bomb] for bomb in hand]
        self.points_in_hand = sum(map(self.points, self.hand))
        self.next_bomb = bomb = max(self.hand, key=self.appeal) if hand else None

        self.curves = _base_curves(catalogue).copy()
        for name, price in self._prices().items():
            self.curves[name] = curve(price, catalogue.limits.get(name))
        fuel_prices = self.curves["uranium"].price[0], self.curves["plutonium"].price[0]
        self.yields = yields(catalogue, fuel_prices, unrecruited)

        more_engineers, more_scientists = self.crew_missing(bomb) if bomb else (0, 0)
        urgency = 4.0 if bomb and self.is_fuelled(bomb) else 0.5
        self.recruits = (
            recruiting("laborer", everyone, laborers, 0.0),
            recruiting("engineer", everyone, engineers, urgency if more_engineers else 0.0),
            recruiting("scientist", everyone, scientists, urgency if more_scientists else 0.0),
        )

    def points(self, bomb: Bomb) -> float:
        """What building and loading it adds. A first plutonium bomb also makes a test possible."""
        loading = self.catalogue.components.loaded_points
        if self.tested:
            return bomb.worth(tested=True) + loading
        return 0.7 * bomb.points + 0.3 * bomb.worth(tested=True) + loading

    def appeal(self, bomb: Bomb) -> float:
        """Useful points per unit of work still to do."""
        missing = max(0, bomb.fuel_needed - self.fuel[bomb.fuel])
        work = missing + BOMB_OVERHEAD + 0.5 * sum(self.crew_missing(bomb))
        return min(self.points(bomb), self.to_go + 3) / work

    def crew_missing(self, bomb: Bomb) -> tuple[int, int]:
        """The engineers and the scientists that have yet to be recruited for it."""
        return (
            max(0, bomb.engineers - self.employed["engineer"]),
            max(0, bomb.scientists - self.employed["scientist"]),
        )

    def is_fuelled(self, bomb: Bomb) -> bool:
        return self.fuel[bomb.fuel] >= bomb.fuel_needed

    def _prices(self) -> dict[str, Price]:
        """Those that differ from the base prices."""
        prices: dict[str, Price] = {}
        if self.next_bomb is None:
            prices["uranium"] = prices["plutonium"] = (0.8 * FUEL, 5, 1.0)
        else:
            for bomb in self.hand:
                prices[bomb.fuel] = (0.6 * FUEL, bomb.fuel_needed, 1.0)
            prices[self.next_bomb.fuel] = (1.1 * FUEL, self.next_bomb.fuel_needed, 0.6 * FUEL)
        if self.unloaded:
            prices["bombers"] = (3.5, self.unloaded, 0.3)
        return prices

    def changes(self, nation: NationView, general_supply: dict[Kind, int]) -> dict[str, Changes]:
        """For each of the fields of `Goods`, what more or less of it is worth right now."""
        curves = self.curves
        laborers, engineers, scientists = self.recruits
        return {
            "money": curves["money"].changes[nation.money],
            "yellowcake": curves["yellowcake"].changes[nation.yellowcake],
            "uranium": curves["uranium"].changes[nation.uranium],
            "plutonium": curves["plutonium"].changes[nation.plutonium],
            "fighters": curves["fighters"].changes[nation.fighters],
            "bombers": curves["bombers"].changes[nation.bombers],
            "spies": curves["spies"].changes[nation.spies],
            "laborers": laborers[general_supply["laborer"]],
            "engineers": engineers[general_supply["engineer"]],
            "scientists": scientists[general_supply["scientist"]],
        }

    def building(self, card: str, others: Sequence[BuildingView]) -> float:
        """A building's future uses. Each other one competes with it for workers and inputs."""
        buildings = self.catalogue.buildings
        kind, alike = buildings[card].kind, 0
        for other in others:
            alike += buildings[other.id].kind == kind
        uses = (1.0 + 2.5 * self.to_go / self.goal) * 0.55**alike * 0.9 ** len(others)
        return uses * self.yields[card]

    def prospects(self, nation: NationView) -> float:
        """The score, plus a discounted share of all that is on its way to becoming points."""
        assets = sum(self.curves[name].holding[getattr(nation, name)] for name in BASE_PRICES)
        for kind in KINDS:
            assets += PERMANENT[kind] * self.employed[kind]
            assets += LABOUR.get(kind, LABOUR["any"]) * nation.workers[kind]
            assets += 0.5 * CONTRACTOR[kind] * nation.contractors[kind]
        for place, card in enumerate(nation.buildings):
            worth = self.building(card.id, nation.buildings[:place])
            assets += worth * (0.3 if card.damage else 1.0)
        designs = sorted(map(self.points, self.hand), reverse=True)
        assets += sum(0.25 * points * 0.5**place for place, points in enumerate(designs))
        # Assets count for less near the goal, and never for as much as reaching it.
        return nation.score + self.to_go * tanh(ASSET_SHARE * assets / self.to_go)


_appraisal = lru_cache(maxsize=512)(Appraisal)


def appraise(catalogue: Catalogue, nation: NationView, goal: int) -> Appraisal:
    unrecruited, unloaded = nation.unrecruited, 0
    for bomb in nation.bombs:
        unloaded += not bomb.loaded
    return _appraisal(
        catalogue,
        goal,
        nation.score,
        nation.hand or (),
        nation.test is not None,
        unloaded,
        nation.uranium,
        nation.plutonium,
        (unrecruited["laborer"], unrecruited["engineer"], unrecruited["scientist"]),
    )


@lru_cache(maxsize=8)
def _base_curves(catalogue: Catalogue) -> dict[str, Curve]:
    return {name: curve(price, catalogue.limits.get(name)) for name, price in BASE_PRICES.items()}
