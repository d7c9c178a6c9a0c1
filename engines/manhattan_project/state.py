"""A position joined to the rules and to its views: what the referee and search bots hold."""

from collections.abc import Sequence

from engines.manhattan_project.moves import Decline, Done, EndTurn, Reject, Retrieve
from engines.manhattan_project.position import Position
from engines.manhattan_project.rules import scoring
from engines.manhattan_project.rules.prompts import OFFERS, PLAYS
from engines.manhattan_project.view import build_view
from engines.records import Move, Outcome


class ManhattanState(Position):
    __slots__ = ()

    passive_moves = (Retrieve, EndTurn, Done, Reject, Decline)

    def outcome(self) -> Outcome:
        return scoring.outcome(self)

    def default_move(self) -> Move:
        # A seat that must place a worker does least harm at Construction, which it cannot block.
        moves, construction = self.legal_moves(), self.catalogue.construction.move
        return self._most_passive([construction, *moves] if construction in moves else moves)

    def _list_moves(self) -> Sequence[Move]:
        assert self.to_act is not None
        return OFFERS[self.decision](self, self.nations[self.to_act])

    def _play(self, move: Move) -> None:
        assert self.to_act is not None
        PLAYS[type(move)](self, self.nations[self.to_act], move)

    def _must_ask(self) -> bool:
        # Ending a turn unasked would show that nothing in the hand can be built.
        return self.decision == "turn"

    _view = build_view
