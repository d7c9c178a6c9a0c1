"""The Manhattan Project's facts and types, as the ladder meets them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from engines.chance import Chance
from engines.components import load_components
from engines.contract import Effort, Game, Points
from engines.manhattan_project import counterplay, greedy, points, wording
from engines.manhattan_project.catalogue import Catalogue
from engines.manhattan_project.components import COMPONENTS_PATH, PLAYER_COUNTS, Components
from engines.manhattan_project.events import EVENT_TYPES
from engines.manhattan_project.imagine import imagine
from engines.manhattan_project.moves import MOVE_TYPES
from engines.manhattan_project.position import ManhattanOptions
from engines.manhattan_project.rules.setup import set_up
from engines.manhattan_project.rulesets import RULESETS
from engines.manhattan_project.state import ManhattanState
from engines.manhattan_project.view import ManhattanView
from engines.records import Event, Move

if TYPE_CHECKING:
    from engines.encoding import Encoding


class ManhattanProject(Game[Components, ManhattanOptions, ManhattanView]):
    id = "manhattan-project"
    title = "The Manhattan Project"
    summary = "Place workers, refine fuel, spy and raid in a race to build the biggest bombs."
    player_counts = PLAYER_COUNTS
    rules_version = 2
    rulesets = RULESETS
    move_types = MOVE_TYPES
    event_types = EVENT_TYPES
    options_type = ManhattanOptions
    view_type = ManhattanView
    # When to retrieve, and what a building is good for, show only some turns later.
    search_effort = Effort(challengers=5, deals=3, rounds=2)
    earlier_efforts = {1: Effort(challengers=3, deals=2, rounds=2)}

    def __init__(self, components: Components, rules_version: int | None = None) -> None:
        super().__init__(components, rules_version)
        self.catalogue = Catalogue(components)

    @property
    def ties_win(self) -> bool:
        return not self.ruleset.only_the_goal_wins

    def greedy(self, view: ManhattanView, moves: Sequence[Move], chance: Chance) -> Move:
        if greedy.is_obvious(moves):
            return moves[0]
        game = self.as_in(view)
        return greedy.choose(game.catalogue, view, game._narrowed(view, moves), chance)

    def evaluate(self, state: ManhattanState) -> list[float]:
        return greedy.evaluate(state)

    def shortlist(self, view: ManhattanView, moves: Sequence[Move]) -> Sequence[Move]:
        game = self.as_in(view)
        return greedy.shortlist(game.catalogue, view, game._narrowed(view, moves))

    def points_by_cause(self, state: ManhattanState, events: Sequence[Event]) -> Points:
        return points.by_cause(state)

    def question(self, view: ManhattanView, moves: Sequence[Move]) -> str:
        return wording.question(view, moves)

    def ending_text(self, state: ManhattanState) -> str:
        return wording.ending_text(state)

    def _narrowed(self, view: ManhattanView, moves: Sequence[Move]) -> Sequence[Move]:
        return counterplay.narrow(self.catalogue, self.ruleset, view, moves)

    def _encoding(self) -> "Encoding[ManhattanView]":
        from engines.manhattan_project.encoding import ManhattanEncoding

        return ManhattanEncoding(self.components)

    def _set_up(self, players: int, seed: str, options: ManhattanOptions) -> ManhattanState:
        state = ManhattanState(self.catalogue, self.ruleset, players, options)
        set_up(state, seed)
        return state

    def _imagine(self, view: ManhattanView, seed: str) -> ManhattanState:
        return imagine(self.catalogue, self.ruleset, view, seed)


GAME = ManhattanProject(load_components(COMPONENTS_PATH, Components))
