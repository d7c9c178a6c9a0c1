"""The game's facts, its set-up, and what the house bots need."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Any

from engines.chance import Chance
from engines.contract import Game, Points
from engines.records import Event

from . import points
from .components import ROUNDS, Components, Options
from .records import Bid, Dealt, PrizeShown, PrizeWon, View
from .state import Table


class ThisGame(Game[Components, Options, View]):
    id = "high-bid"
    title = "High Bid"
    summary = "Spend a hidden hand of cards on the prizes that are worth it."
    player_counts = range(2, 6)
    rules_version = 1
    move_types = (Bid,)
    event_types = (Dealt, PrizeShown, PrizeWon)
    options_type = Options
    view_type = View

    def _set_up(self, players: int, seed: str, options: Options) -> Table:
        deck = iter(Chance(seed, "cards").shuffled(self._cards()))
        hands = [sorted(islice(deck, ROUNDS[options.length])) for _ in range(players)]
        prizes = Chance(seed, "prizes").shuffled(self.components.prizes)
        table = Table(self.ruleset, options, hands, prizes)
        for seat, hand in enumerate(hands):
            table.confide(seat, Dealt(seat, tuple(hand)))
        table.begin_round()
        return table

    def _imagine(self, view: View, seed: str) -> Table:
        chance, players = Chance(seed, "imagine"), len(view.hands)
        seen = view.bids + [card for hand in view.hands for card in hand or ()]
        deck = iter(chance.shuffled((Counter(self._cards()) - Counter(seen)).elements()))
        rounds_over, have_bid = divmod(len(view.bids), players)
        hands = []
        for seat, hand in enumerate(view.hands):
            played = rounds_over + ((seat - rounds_over) % players < have_bid)
            hands.append(sorted(hand or islice(deck, ROUNDS[view.options.length] - played)))
        face_down = [prize for prize in self.components.prizes if prize not in view.prizes]
        table = Table(self.ruleset, view.options, hands, view.prizes + chance.shuffled(face_down))
        table.to_act, table.turn = view.to_act, view.turn
        table.bids, table.scores = view.bids[:], view.scores[:]
        return table

    def greedy(self, view: View, moves: Sequence[Any], chance: Chance) -> Bid:
        """Optional. The better the prize, the higher the card."""
        return moves[(view.prizes[-1] - 1) * len(moves) // max(self.components.prizes)]

    def evaluate(self, state: Table) -> list[float]:
        """Optional. What the `search` house bot makes of each seat's position."""
        return [
            score + sum(hand) / 4 for score, hand in zip(state.scores, state.hands, strict=True)
        ]

    def points_by_cause(self, state: Table, events: Sequence[Event]) -> Points:
        """Optional. The table on a match's page, which must add up to the scores."""
        return points.by_cause(state.players, events)

    def _cards(self) -> tuple[int, ...]:
        return self.components.cards * self.components.copies
