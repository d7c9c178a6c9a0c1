"""Monte Carlo search from one seat's view, for any game. `docs/search.md` gives the reasons.

The policy's move stands unless another does better when both play on in the same imagined deals.
"""

from collections.abc import Sequence
from math import inf
from time import perf_counter
from typing import Any

from engines.chance import Chance
from engines.contract import Effort, Game, State, View
from engines.records import Move

# The lead per deal, in the game's points, that a challenger needs to stay in the race.
LEAST_LEAD = 0.01
# How many challengers may go on to the second deal, to the third, and to every later one.
SURVIVORS = (4, 3, 2)
# Beating every rival in a finished game counts for more than any margin of points.
WIN_WORTH = 100.0
# The last of the clock is left alone, to play the match out at greedy's speed.
RESERVE_MS = 1000
CLOCK_SHARE = 0.1


def seconds_to_spend(time_left_ms: int) -> float:
    """The most that one decision may take, so that the clock lasts however long the match is."""
    return max(0, time_left_ms - RESERVE_MS) * CLOCK_SHARE / 1000


class Search:
    """To make it stronger, raise the effort or override `evaluate`, `policy` or `shortlist`."""

    def __init__(self, game: Game, chance: Chance, effort: Effort | None = None) -> None:
        self.game = game
        self.chance = chance
        self.effort = effort or game.search_effort

    def evaluate(self, state: State) -> list[float]:
        """Each seat's prospects where a playout stops."""
        return self.game.evaluate(state)

    def policy(self, view: Any, moves: Sequence[Move], chance: Chance) -> Move:
        """The move to beat, and every seat's move in a playout."""
        return self.game.search_policy(view, moves, chance)

    def shortlist(self, view: Any, moves: Sequence[Move]) -> Sequence[Move]:
        """The moves that are worth a playout, the most promising first."""
        return self.game.shortlist(view, moves)

    def choose(self, view: View, moves: Sequence[Move], seconds: float = inf) -> Move:
        """The same view, chance and effort give the same move, unless `seconds` cut it short."""
        deadline = perf_counter() + seconds
        favourite = self.policy(view, moves, self.chance)
        # Shuffled, so that a long list is not always cut at the same end.
        listed = self.shortlist(view, self.chance.shuffled(moves))
        effort = self._effort_for(view)
        challengers = [move for move in listed if move != favourite][: effort.challengers]
        leads = dict.fromkeys(challengers, 0.0)
        for deal in range(effort.deals):
            if not leads or perf_counter() >= deadline:
                break
            self._race(view, favourite, leads, effort.rounds, deadline)
            ranked = sorted(leads, key=leads.__getitem__, reverse=True)
            room = SURVIVORS[min(deal, len(SURVIVORS) - 1)]
            least = LEAST_LEAD * (deal + 1) - effort.patience
            leads = {move: leads[move] for move in ranked[:room] if leads[move] > least}
        return next((move for move, lead in leads.items() if lead > 0), favourite)

    def _effort_for(self, view: View) -> Effort:
        effort = self.effort
        if effort is self.game.search_effort:
            # As `greedy` does, it follows the rules of the view's match.
            effort = self.game.as_in(view).search_effort
        return effort.pivotal if effort.pivotal and self.game.is_pivotal(view) else effort

    def _race(
        self, view: View, favourite: Move, leads: dict[Move, float], rounds: int, deadline: float
    ) -> None:
        """Deal once, and add to each challenger's lead what it gains there over the favourite."""
        seed = str(self.chance.below(2**64))
        deal = self.game.guess(view, seed)
        par = self._play_out(deal, favourite, seed, rounds)
        for move in leads:
            if perf_counter() >= deadline:
                return
            leads[move] += self._play_out(deal, move, seed, rounds) - par

    def _play_out(self, deal: State, move: Move, seed: str, rounds: int) -> float:
        """What the move comes to for its seat. Playouts with one seed meet the same luck."""
        seat, state, chance = deal.to_act, deal.clone(), Chance(seed, "playout")
        assert seat is not None
        last_turn = deal.turn + rounds * deal.players
        state.apply(move)
        while state.to_act is not None and state.turn <= last_turn:
            moves = state.legal_moves()
            if len(moves) == 1:
                state.apply(moves[0])
            else:
                state.apply(self.policy(state.view(state.to_act), moves, chance))
        return self._standing(state, seat)

    def _standing(self, state: State, seat: int) -> float:
        """The seat's lead over its best rival, and the result if the game is over."""
        prospects = self.evaluate(state)
        rivals = [rival for rival in range(state.players) if rival != seat]
        lead = prospects[seat] - max(prospects[rival] for rival in rivals)
        if state.to_act is not None:
            return lead
        places = state.outcome().places
        beaten = sum((places[r] > places[seat]) - (places[r] < places[seat]) for r in rivals)
        return lead + WIN_WORTH * beaten / len(rivals)
