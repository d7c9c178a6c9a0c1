"""How the house bots answer a blockade: the moves that keep the way to the goal open.

It pays off further ahead than `greedy` or a search looks, so both choose only among these.
"""

from collections.abc import Sequence

from engines.manhattan_project import moves as m
from engines.manhattan_project.appraisal import appraise
from engines.manhattan_project.catalogue import Catalogue, Site
from engines.manhattan_project.components import FUELS, KINDS, Kind
from engines.manhattan_project.rulesets import ManhattanRules
from engines.manhattan_project.view import ManhattanView
from engines.records import Move


def narrow(
    catalogue: Catalogue, ruleset: ManhattanRules, view: ManhattanView, moves: Sequence[Move]
) -> Sequence[Move]:
    """Never empty, and usually all of the moves. With no limit on stalling, always all."""
    if not (ruleset.rounds_to_stall or ruleset.longest_place_streak):
        return moves
    quiet_rounds = view.round - (view.last_advance or 0)
    # Half of the time allowed is enough to outlast any block.
    if ruleset.rounds_to_stall and quiet_rounds > ruleset.rounds_to_stall // 2:
        answers = Answers(catalogue, view, moves)
        return answers.advancing() or answers.keeping_at_home("scientist") or moves
    if not ruleset.longest_place_streak:
        return moves
    assert view.seat is not None
    me, patience, squatters = view.nations[view.seat], ruleset.longest_place_streak // 2, []
    for seat, nation in enumerate(view.nations):
        if (nation.place_streak or 0) > patience and nation is not me:
            squatters.append(seat)
    if not squatters and (me.hand or not view.bomb_row):
        return moves
    answers = Answers(catalogue, view, moves)
    return answers.getting_designs() or answers.getting_a_plant(squatters) or moves


def makes(site: Site, fuel: str) -> bool:
    return any(getattr(output, fuel) for output in site.outputs)


class Answers:
    """Each method gives the moves that serve one aim, or none if there is no call for it."""

    def __init__(self, catalogue: Catalogue, view: ManhattanView, moves: Sequence[Move]) -> None:
        assert view.seat is not None
        self.catalogue, self.view, self.moves = catalogue, view, moves
        self.me = view.nations[view.seat]

    def advancing(self) -> list[Move]:
        return list(filter(self._advances, self.moves))

    def _advances(self, move: Move) -> bool:
        if (site := self._site_of(move)) is None:
            return isinstance(move, m.BuildBomb | m.LoadBomb | m.DraftBomb)
        if site.action == "design_bomb":
            return bool(self.view.bomb_row)
        limits = self.catalogue.limits
        return any(makes(site, f) and getattr(self.me, f) != limits.get(f) for f in FUELS)

    def _site_of(self, move: Move) -> Site | None:
        if isinstance(move, m.UseSpace):
            return self.catalogue.sites[move.space]
        return self.catalogue.sites[move.building] if isinstance(move, m.UseBuilding) else None

    def getting_designs(self) -> list[Move]:
        if self.me.hand or not self.view.bomb_row:
            return []
        spaces = [site for site in self.catalogue.board if site.action == "design_bomb"]
        if all(site.id in self.view.board for site in spaces):
            return self.keeping_at_home("engineer", "scientist")
        return [site.move for site in spaces if site.move in self.moves]

    def keeping_at_home(self, *crew: Kind) -> list[Move]:
        """A space whose holder has to retrieve may be free for one turn only."""
        me, everyone = self.me, self.catalogue.components.workers_per_kind
        at_home = {kind: me.workers[kind] + me.contractors[kind] for kind in KINDS}
        away = any(not at_home[kind] and me.unrecruited[kind] < everyone for kind in crew)
        if away and m.RETRIEVE in self.moves:
            return [m.RETRIEVE]
        spare = {kind: max(0, count - (kind in crew)) for kind, count in at_home.items()}
        staffable = self.catalogue.staffable(*spare.values())

        def spares_the_crew(move: Move) -> bool:
            if isinstance(move, m.Assign):
                return spare[move.worker] > 0
            site = self._site_of(move)
            return site is None or site.id in staffable

        return list(filter(spares_the_crew, self.moves))

    def getting_a_plant(self, squatters: list[int]) -> list[Move]:
        """Buy a building that makes the fuel we are denied, or any other, to bring one on."""
        assert self.view.prompt is not None
        # It is too late to go to Construction.
        if self.view.stage == "board_closed" and self.view.prompt.decision != "buy":
            return []
        sites, market = self.catalogue.sites, self.view.market
        fuel = self._fuel_denied(squatters)
        if fuel is None or any(makes(sites[card.id], fuel) for card in self.me.buildings):
            return []
        wanted = [card for card in market if makes(sites[card], fuel)] or market
        construction = self.catalogue.construction.move
        if construction not in self.moves:
            return [buy for buy in self.moves if isinstance(buy, m.Buy) and buy.building in wanted]
        slots = zip(market, self.catalogue.components.market, strict=False)
        affordable = any(card in wanted and slot.price <= self.me.money for card, slot in slots)
        return [construction] if affordable else []

    def _fuel_denied(self, squatters: list[int]) -> str | None:
        """Our next bomb's fuel, if its space is held by a rival who is slow to retrieve."""
        view = self.view
        if not squatters or not (bomb := appraise(self.catalogue, self.me, view.goal).next_bomb):
            return None
        denied = any(
            makes(self.catalogue.sites[space], bomb.fuel) and crew[0].owner in squatters
            for space, crew in view.board.items()
        )
        return bomb.fuel if denied else None
