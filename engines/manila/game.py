"""Manila's facts and types, as the ladder meets them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from engines.chance import Chance
from engines.contract import Effort, Game, Points
from engines.manila import greedy, points
from engines.manila.components import MOST_PLAYERS, Components, components_of
from engines.manila.corrections import correction
from engines.manila.events import EVENT_TYPES
from engines.manila.imagine import imagine
from engines.manila.moves import MOVE_TYPES
from engines.manila.position import ManilaOptions
from engines.manila.prospects import prospects
from engines.manila.rules.setup import set_up
from engines.manila.rulesets import RULESETS
from engines.manila.state import ManilaState
from engines.manila.view import ManilaView
from engines.records import Event, Move

if TYPE_CHECKING:
    from engines.encoding import Encoding


class Manila(Game[Components, ManilaOptions, ManilaView]):
    id = "manila"
    title = "Manila"
    summary = (
        "Sail between islands, plant fields, build warehouses and hold off typhoons, "
        "with a cube tower deciding which actions each round offers."
    )
    player_counts = range(2, MOST_PLAYERS + 1)
    rules_version = 2
    rulesets = RULESETS
    move_types = MOVE_TYPES
    event_types = EVENT_TYPES
    options_type = ManilaOptions
    view_type = ManilaView
    # Luck hardly touches a turn, so one deal tells as much as many. What an action prepares
    # shows only in the next round, after a throw of the cubes.
    search_effort = Effort(
        challengers=20, deals=1, pivotal=Effort(challengers=6, deals=12, rounds=1, patience=14)
    )
    earlier_efforts = {1: Effort(challengers=20, deals=1)}

    def greedy(self, view: ManilaView, moves: Sequence[Move], chance: Chance) -> Move:
        game = self.as_in(view)
        if game.ruleset.prices_moves and (habit := greedy.by_habit(view.prompts[0], moves)):
            return habit
        return greedy.choose(game._imagine(view, "greedy"), moves)

    def evaluate(self, state: ManilaState) -> list[float]:
        estimates = [prospects(state, seat) for seat in range(state.players)]
        if not state.ruleset.corrects_estimates:
            return estimates
        return [estimate + correction(state, seat) for seat, estimate in enumerate(estimates)]

    def is_pivotal(self, view: ManilaView) -> bool:
        return view.prompts[0].kind == "action"

    def points_by_cause(self, state: ManilaState, events: Sequence[Event]) -> Points:
        return points.by_cause(state.players, events)

    def question(self, view: ManilaView, moves: Sequence[Move]) -> str:
        from engines.manila import wording

        return wording.question(view, self.components)

    def ending_text(self, state: ManilaState) -> str:
        from engines.manila import wording

        return wording.ending_text(state)

    def _components_under(self, rules_version: int) -> Components:
        return components_of(RULESETS[self.rules_versions.index(rules_version)])

    def _encoding(self) -> "Encoding[ManilaView]":
        from engines.manila.encoding import ManilaEncoding

        return ManilaEncoding(self.components)

    def _set_up(self, players: int, seed: str, options: ManilaOptions) -> ManilaState:
        state = ManilaState(players, self.ruleset)
        set_up(state, self.components, seed)
        state.find_next_decision()
        return state

    def _imagine(self, view: ManilaView, seed: str) -> ManilaState:
        return imagine(self.components, self.ruleset, view, seed)


GAME = Manila(components_of(RULESETS[-1]))
