"""The Manhattan Project behind the game contract."""

from collections.abc import Sequence
from typing import Any

from engines.chance import Chance
from engines.components import load_components
from engines.contract import Game
from engines.manhattan_project import greedy
from engines.manhattan_project.catalogue import Catalogue
from engines.manhattan_project.components import COMPONENTS_FILE, PLAYER_COUNTS, Components
from engines.manhattan_project.events import EVENT_TYPES
from engines.manhattan_project.imagine import imagine
from engines.manhattan_project.moves import MOVE_TYPES, Decline, Done, EndTurn, Reject, Retrieve
from engines.manhattan_project.rules import CHOICES, EFFECTS, scoring, setup
from engines.manhattan_project.state import ManhattanOptions, Position
from engines.manhattan_project.view import ManhattanView, build_view
from engines.records import Move, Outcome

HARMLESS = (Retrieve, EndTurn, Done, Reject, Decline)


class ManhattanState(Position):
    """A position, joined to the rules and to its views."""

    __slots__ = ()

    def outcome(self) -> Outcome:
        return scoring.outcome(self)

    def default_move(self) -> Move:
        moves, construction = self.legal_moves(), self.catalogue.construction.move
        fallback = construction if construction in moves else moves[0]
        return next((move for move in moves if isinstance(move, HARMLESS)), fallback)

    def _list_moves(self) -> Sequence[Move]:
        assert self.to_act is not None
        return CHOICES[self.decision](self, self.nations[self.to_act])

    def _play(self, move: Any) -> None:
        assert self.to_act is not None
        EFFECTS[type(move)](self, self.nations[self.to_act], move)

    def _view(self, seat: int | None, revealed: Sequence[int]) -> ManhattanView:
        return build_view(self, seat, revealed)

    def _must_ask(self) -> bool:
        # Ending a turn unasked would show that nothing in the hand can be built.
        return self.decision == "turn"


class ManhattanProject(Game[Components, ManhattanOptions, ManhattanView]):
    id = "manhattan-project"
    title = "The Manhattan Project"
    summary = "Place workers, refine fuel, spy and raid in a race to build the biggest bombs."
    player_counts = PLAYER_COUNTS
    rules_version = 1
    move_types = MOVE_TYPES
    event_types = EVENT_TYPES
    options_type = ManhattanOptions
    view_type = ManhattanView

    def __init__(self, components: Components) -> None:
        super().__init__(components)
        self.catalogue = Catalogue(components)

    def greedy(self, view: ManhattanView, moves: Sequence[Move], chance: Chance) -> Move:
        return greedy.choose(self.catalogue, view, moves, chance)

    def evaluate(self, state: Position) -> list[float]:
        return greedy.evaluate(state)

    def _set_up(self, players: int, seed: str, options: ManhattanOptions) -> ManhattanState:
        state = ManhattanState(self.catalogue, players, options)
        setup.set_up(state, seed)
        return state

    def _imagine(self, view: ManhattanView, seed: str) -> ManhattanState:
        state = ManhattanState(self.catalogue, len(view.nations), view.options)
        imagine(state, view, seed)
        return state


GAME = ManhattanProject(load_components(COMPONENTS_FILE, Components))
