"""A bot against `greedy` at two seats, on fixed deals, with no process and no clock."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from engines import Game
from engines.chance import Chance
from engines.contract import View
from engines.records import Move

DEALS = 100
NO_HURRY_MS = 10**9

Player = Callable[[View, Sequence[Move]], Move]
# Gives the bot for one game, from the deal's number and the bot's seat.
Seating = Callable[[int, int], Player]


@dataclass
class Tally:
    results: Counter[str] = field(default_factory=Counter)
    cpu_seconds: float = 0.0

    @property
    def score(self) -> float:
        return (self.results["won"] + self.results["tied"] / 2) / self.results.total()

    @property
    def seconds_a_game(self) -> float:
        return self.cpu_seconds / self.results.total()

    def play(self, game: Game, seating: Seating, deal: int) -> None:
        """Add the deal, played from both seats."""
        began = time.process_time()
        self.results.update(_result(game, seating(deal, seat), deal, seat) for seat in range(2))
        self.cpu_seconds += time.process_time() - began

    def __str__(self) -> str:
        counts = ", ".join(f"{self.results[each]} {each}" for each in ("won", "tied", "lost"))
        return f"{counts}: {self.score:.1%}, {self.seconds_a_game:.2f} s of CPU a game"


def _result(game: Game, player: Player, deal: int, seat: int) -> str:
    state, chance = game.start(2, f"deal {deal}"), Chance(str(deal), "greedy")
    while state.to_act is not None:
        view, moves = state.view(state.to_act), list(state.legal_moves())
        mine = state.to_act == seat
        state.apply(player(view, moves) if mine else game.greedy(view, moves, chance))
    own, other = (state.outcome().places[each] for each in (seat, 1 - seat))
    return "tied" if own == other else "won" if own < other else "lost"
