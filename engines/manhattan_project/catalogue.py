"""The components, indexed for play. Every state of a game shares one catalogue."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from engines.manhattan_project.components import (
    KINDS,
    Action,
    Bomb,
    Components,
    Goods,
    Kind,
    Need,
    Workplace,
    amounts,
)
from engines.manhattan_project.moves import DECLINE, BuildBomb, Take, UseBuilding, UseSpace
from engines.records import Move

# Strictest first. Workers are assigned in this order, so no choice strands a later need.
KINDS_FOR: dict[Need, tuple[Kind, ...]] = {
    "engineer": ("engineer",),
    "scientist": ("scientist",),
    "engineer_or_scientist": ("engineer", "scientist"),
    "any": KINDS,
}


@dataclass(frozen=True, slots=True)
class Site:
    """Anywhere that workers are placed: a space, a building or a bomb."""

    id: str
    action: Action | Literal["build_bomb"]
    move: Move
    needs: tuple[Need, ...]
    costs: tuple[Goods, ...]
    outputs: tuple[Goods, ...] = ()
    output_moves: tuple[Move, ...] = ()

    def can_staff(self, laborers: int, engineers: int, scientists: int) -> bool:
        needs = self.needs
        return (
            needs.count("engineer") <= engineers
            and needs.count("scientist") <= scientists
            and len(needs) - needs.count("any") <= engineers + scientists
            and len(needs) <= laborers + engineers + scientists
        )


def _workplace_site(place: Workplace, action: Action, move: Move) -> Site:
    needs = tuple(sorted(place.workers, key=list(KINDS_FOR).index))
    output_moves = (*map(Take, place.outputs), DECLINE)
    return Site(place.id, action, move, needs, place.costs, place.outputs, output_moves)


def _bomb_site(bomb: Bomb) -> Site:
    engineers: tuple[Need, ...] = ("engineer",)
    scientists: tuple[Need, ...] = ("scientist",)
    needs = engineers * bomb.engineers + scientists * bomb.scientists
    fuel = Goods(**{bomb.fuel: bomb.fuel_needed})
    return Site(bomb.id, "build_bomb", BuildBomb(bomb.id), needs, (fuel,))


class Catalogue:
    def __init__(self, components: Components) -> None:
        self.components = components
        self.spaces = {space.id: space for space in components.spaces}
        self.buildings = {building.id: building for building in components.buildings}
        self.bombs = {bomb.id: bomb for bomb in components.bombs}
        # What each built bomb scores: by whether its nation has tested, then whether it is loaded.
        self.bomb_points = [
            [
                {bomb.id: bomb.worth(tested) + loading for bomb in components.bombs}
                for loading in (0, components.loaded_points)
            ]
            for tested in (False, True)
        ]
        self.limits = dict(amounts(components.track_limits))
        sites = [
            *(_workplace_site(s, s.action, UseSpace(s.id)) for s in components.spaces),
            *(_workplace_site(b, "produce", UseBuilding(b.id)) for b in components.buildings),
            *map(_bomb_site, components.bombs),
        ]
        self.sites = {site.id: site for site in sites}
        self.board = [self.sites[space] for space in self.spaces]
        self.air_strikes = [site for site in self.board if site.action == "air_strike"]
        self.construction = next(site for site in self.board if site.action == "construction")
        # A supply can hold only a few hundred mixes of workers, so each is worked out once.
        self.staffable = cache(self._staffable)

    def _staffable(self, laborers: int, engineers: int, scientists: int) -> frozenset[str]:
        return frozenset(
            site.id
            for site in self.sites.values()
            if site.can_staff(laborers, engineers, scientists)
        )
