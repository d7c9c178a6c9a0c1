"""The rules. Each round a prize is turned up, and each seat bids one card of its hidden hand.

The first of the highest bids takes the prize, and the lead passes to the left.
"""

from collections.abc import Sequence
from typing import Self

from engines.contract import Ruleset, State
from engines.records import UNFINISHED, Outcome, places_by

from .components import ROUNDS, Options
from .records import Bid, PrizeShown, PrizeWon, View


class Table(State[View]):
    __slots__ = ("bids", "hands", "options", "prizes", "scores")

    def __init__(
        self, ruleset: Ruleset, options: Options, hands: list[list[int]], prizes: list[int]
    ) -> None:
        super().__init__(len(hands), ruleset)
        self.options = options
        self.hands = hands
        # In the order that they come up; those after the current round's are face down.
        self.prizes = prizes
        self.bids: list[int] = []
        self.scores = [0] * self.players

    @property
    def round(self) -> int:
        return len(self.bids) // self.players

    def begin_round(self) -> None:
        if self.round == ROUNDS[self.options.length]:
            self.to_act = None
            return
        self.announce(PrizeShown(self.prizes[self.round]))
        self.to_act = self.round % self.players

    def _list_moves(self) -> Sequence[Bid]:
        assert self.to_act is not None
        return [Bid(card) for card in sorted(set(self.hands[self.to_act]))]

    def _must_ask(self) -> bool:
        # Playing for a seat that holds several cards would show that they are all alike.
        assert self.to_act is not None
        return len(self.hands[self.to_act]) > 1

    def _play(self, move: Bid) -> None:
        assert self.to_act is not None
        self.hands[self.to_act].remove(move.card)
        self.bids.append(move.card)
        self.turn += 1
        self.to_act = (self.to_act + 1) % self.players
        if len(self.bids) % self.players == 0:
            self._award_prize(leader=self.to_act)
            self.begin_round()

    def _award_prize(self, leader: int) -> None:
        bids = self.bids[-self.players :]
        winner = (leader + bids.index(max(bids))) % self.players
        prize = self.prizes[self.round - 1]
        self.scores[winner] += prize
        self.announce(PrizeWon(winner, prize))

    def _view(self, seat: int | None, revealed: Sequence[int]) -> View:
        return View(
            seat=seat,
            to_act=self.to_act,
            turn=self.turn,
            options=self.options,
            hands=[hand[:] if owner in revealed else None for owner, hand in enumerate(self.hands)],
            bids=self.bids[:],
            prizes=self.prizes[: min(self.round + 1, ROUNDS[self.options.length])],
            scores=self.scores[:],
        )

    def outcome(self) -> Outcome:
        reason = "last-prize" if self.to_act is None else UNFINISHED
        return Outcome(places_by(self.scores), self.scores[:], reason)

    def clone(self) -> Self:
        twin = self._bare_clone()
        twin.options = self.options
        twin.hands = [hand[:] for hand in self.hands]
        twin.prizes = self.prizes
        twin.bids = self.bids[:]
        twin.scores = self.scores[:]
        return twin
