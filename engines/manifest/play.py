"""A position joined to the rules: the state that the referee and search bots hold."""

from collections.abc import Sequence

from engines.manifest.moves import Accept, DeclineLoot, Done, EndTurn, Keep, Roll
from engines.manifest.rules.questions import QUESTIONS
from engines.manifest.rules.turns import next_prompt
from engines.manifest.state import Position
from engines.manifest.view import ManifestView, build_view
from engines.records import UNFINISHED, Move

# Every action uses something up, so this is only a backstop.
MOST_DECISIONS_IN_A_TURN = 300
PASSIVE_MOVES = (EndTurn, Roll, Accept, Done, Keep, DeclineLoot)


def _most_passive(moves: Sequence[Move]) -> Move:
    return next((move for move in moves if isinstance(move, PASSIVE_MOVES)), moves[0])


class ManifestState(Position):
    __slots__ = ()

    def default_move(self) -> Move:
        return _most_passive(self.legal_moves())

    def _list_moves(self) -> Sequence[Move]:
        prompt = self.prompts[-1]
        moves = QUESTIONS[type(prompt)].options(self, prompt)
        if self.current.decisions >= MOST_DECISIONS_IN_A_TURN:
            return [_most_passive(moves)]
        return moves

    def _play(self, move: Move) -> None:
        prompts = self.prompts
        prompt = prompts.pop()
        self.current.decisions += 1
        QUESTIONS[type(prompt)].answer(self, prompt, move)
        if not prompts and self.reason == UNFINISHED:
            prompts.append(next_prompt(self))
        self.to_act = prompts[-1].seat if prompts else None

    def _must_ask(self) -> bool:
        return self.prompts[-1].always_asked

    def _view(self, seat: int | None, revealed: Sequence[int]) -> ManifestView:
        return build_view(self, seat, revealed)
