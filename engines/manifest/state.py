"""A position joined to the rules and to its views: what the referee and search bots hold."""

from collections.abc import Sequence

from engines.manifest.moves import Accept, DeclineLoot, Done, EndTurn, Keep, Roll
from engines.manifest.position import Position
from engines.manifest.rules.prompts import QUESTIONS
from engines.manifest.rules.turns import next_prompt
from engines.manifest.view import build_view
from engines.records import UNFINISHED, Move, Outcome, places_by

# Every action uses something up, so this is only a backstop.
MOST_DECISIONS_IN_A_TURN = 300


class ManifestState(Position):
    __slots__ = ()

    passive_moves = (EndTurn, Roll, Accept, Done, Keep, DeclineLoot)

    def outcome(self) -> Outcome:
        merits = [(company.score, company.tokens_aboard) for company in self.companies]
        return Outcome(places_by(merits), [score for score, _ in merits], self.ending or UNFINISHED)

    def _list_moves(self) -> Sequence[Move]:
        prompt = self.prompts[-1]
        moves = QUESTIONS[type(prompt)].options(self, prompt)
        if self.current.decisions >= MOST_DECISIONS_IN_A_TURN:
            return [self._most_passive(moves)]
        return moves

    def _play(self, move: Move) -> None:
        prompts = self.prompts
        prompt = prompts.pop()
        self.current.decisions += 1
        QUESTIONS[type(prompt)].answer(self, prompt, move)
        if not prompts and not self.ending:
            prompts.append(next_prompt(self))
        self.to_act = prompts[-1].seat if prompts else None

    def _must_ask(self) -> bool:
        return self.prompts[-1].always_asked

    _view = build_view
