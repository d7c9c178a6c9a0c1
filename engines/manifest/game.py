"""Manifest's facts and types, as the ladder meets them."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from engines.chance import Chance
from engines.components import load_components
from engines.contract import Effort, Game, Points, State
from engines.manifest import greedy, points, policy
from engines.manifest.board import Board
from engines.manifest.components import COMPONENTS_PATH, Components
from engines.manifest.events import EVENT_TYPES
from engines.manifest.imagine import imagine
from engines.manifest.moves import MOVE_TYPES
from engines.manifest.outlook import Outlook
from engines.manifest.planning import Planner
from engines.manifest.position import ManifestOptions
from engines.manifest.prompts import Stowing
from engines.manifest.prospects import Forecaster
from engines.manifest.rules.setup import set_up
from engines.manifest.rulesets import RULESETS
from engines.manifest.state import ManifestState
from engines.manifest.strategy import Strategist
from engines.manifest.suspicion import fit_contracts_to_cargo
from engines.manifest.tour_prospects import TourForecaster
from engines.manifest.view import ManifestView
from engines.records import Event, Move

if TYPE_CHECKING:
    from engines.encoding import Encoding


class Manifest(Game[Components, ManifestOptions, ManifestView]):
    id = "manifest"
    title = "Manifest"
    summary = "Race two steamers around the world of the 1920s, filling contracts past pirates."
    player_counts = range(2, 6)
    rules_version = 2
    rulesets = RULESETS
    move_types = MOVE_TYPES
    event_types = EVENT_TYPES
    options_type = ManifestOptions
    view_type = ManifestView
    # With few deals, a poor move is too often chosen for its luck with the pirates.
    search_effort = Effort(challengers=30, deals=16)
    earlier_efforts = {1: Effort(challengers=10, deals=4)}

    @cached_property
    def board(self) -> Board:
        return Board(self.components)

    @cached_property
    def planner(self) -> Planner:
        return Planner(self.board)

    @cached_property
    def strategist(self) -> Strategist:
        return Strategist(self.planner)

    @cached_property
    def forecaster(self) -> Forecaster:
        if self.ruleset.sees_further:
            return TourForecaster(self.strategist)
        return Forecaster(self.planner)

    def greedy(self, view: ManifestView, moves: Sequence[Move], chance: Chance) -> Move:
        if len(moves) == 1:
            return moves[0]
        if type(view.prompts[0]) is Stowing:
            return greedy.choose_hold(view, moves, chance)
        return greedy.choose(self._outlook(view), moves, chance, greedy.SCORES)

    def search_policy(self, view: ManifestView, moves: Sequence[Move], chance: Chance) -> Move:
        game = self.as_in(view)
        if len(moves) == 1 or type(view.prompts[0]) is Stowing or not game.ruleset.sees_further:
            return self.greedy(view, moves, chance)
        outlook = policy.TourOutlook(game.strategist, game.ruleset, view)
        return greedy.choose(outlook, moves, chance, policy.SCORES)

    def evaluate(self, state: ManifestState) -> list[float]:
        return self.under(state.ruleset.version).forecaster.evaluate(state)

    def shortlist(self, view: ManifestView, moves: Sequence[Move]) -> Sequence[Move]:
        return greedy.shortlist(self._outlook(view), moves)

    def guess(self, view: ManifestView, seed: str) -> State[ManifestView]:
        state = self.imagine(view, seed)
        assert isinstance(state, ManifestState)
        if state.ruleset.sees_further:
            fit_contracts_to_cargo(self.under(state.ruleset.version).forecaster, state)
        return state

    def points_by_cause(self, state: ManifestState, events: Sequence[Event]) -> Points:
        return points.by_cause(state.players, events)

    def question(self, view: ManifestView, moves: Sequence[Move]) -> str:
        from engines.manifest import explaining

        return explaining.question(self.board, view, moves)

    def ending_text(self, state: ManifestState) -> str:
        from engines.manifest import explaining

        return explaining.ending_text(state)

    def _outlook(self, view: ManifestView) -> Outlook:
        game = self.as_in(view)
        return Outlook(game.planner, game.ruleset, view)

    def _encoding(self) -> "Encoding[ManifestView]":
        from engines.manifest.encoding import ManifestEncoding

        return ManifestEncoding(self.components)

    def _set_up(self, players: int, seed: str, options: ManifestOptions) -> ManifestState:
        state = ManifestState(self.board, self.ruleset, players, seed, options)
        set_up(state)
        return state

    def _imagine(self, view: ManifestView, seed: str) -> ManifestState:
        return imagine(self.board, self.ruleset, view, seed)


GAME = Manifest(load_components(COMPONENTS_PATH, Components))
