"""A bot against `greedy` in every other seat, on fixed deals, with no process and no clock."""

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

    def play(self, game: Game, seating: Seating, deal: int, players: int = 2) -> None:
        """Add the deal, played from each seat."""
        began = time.process_time()
        for seat in range(players):
            self.results[_result(game, players, seating(deal, seat), deal, seat)] += 1
        self.cpu_seconds += time.process_time() - began

    def __str__(self) -> str:
        counts = ", ".join(f"{self.results[each]} {each}" for each in ("won", "tied", "lost"))
        return f"{counts}: {self.score:.1%}, {self.seconds_a_game:.2f} s of CPU a game"


def _result(game: Game, players: int, player: Player, deal: int, seat: int) -> str:
    state, chance = game.start(players, f"deal {deal}"), Chance(str(deal), "greedy")
    while state.to_act is not None:
        view, moves = state.view(state.to_act), list(state.legal_moves())
        mine = state.to_act == seat
        state.apply(player(view, moves) if mine else game.greedy(view, moves, chance))
    places = state.outcome().places
    return "lost" if places[seat] > 1 else "won" if places.count(1) == 1 else "tied"
