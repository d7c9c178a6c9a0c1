"""A position joined to the rules and to its views: what the referee and search bots hold."""

from collections.abc import Sequence

from engines.manila.moves import Stop
from engines.manila.position import Position
from engines.manila.rules import rounds
from engines.manila.rules.prompts import OFFERS, PLAYS
from engines.manila.view import ManilaView, build_view
from engines.records import UNFINISHED, Move, Outcome, places_by


class ManilaState(Position):
    __slots__ = ()

    passive_moves = (Stop,)

    def outcome(self) -> Outcome:
        return Outcome(
            places_by([(player.score, player.track) for player in self.seats]),
            [player.score for player in self.seats],
            "final-scoring" if self.phase == "over" else UNFINISHED,
        )

    def find_next_decision(self) -> None:
        """Run the game on to a prompt that can be answered. One with no answer lapses."""
        while self.phase != "over":
            if not self.pending:
                rounds.move_on(self)
                continue
            prompt = self.pending[-1]
            if moves := OFFERS[prompt.kind](self, prompt):
                self.to_act, self._moves = prompt.seat, moves
                return
            self.pending.pop()
        self.to_act = self._moves = None

    def _list_moves(self) -> Sequence[Move]:
        prompt = self.pending[-1]
        return OFFERS[prompt.kind](self, prompt)

    def _play(self, move: Move) -> None:
        PLAYS[type(move)](self, self.pending.pop(), move)
        self.find_next_decision()

    def _view(self, seat: int | None, revealed: Sequence[int]) -> ManilaView:
        # No seat has secrets, so there is nothing to reveal.
        return build_view(self, seat)
