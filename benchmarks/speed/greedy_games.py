"""A script for either release: for each table that it reads, a game of `greedy` in every seat.

It prints the decisions, the CPU time that the views and choices took, and that of the whole game.
"""

import json
import sys
from time import perf_counter, process_time
from typing import Any

import engines
from engines.chance import Chance


def play(game: Any, players: int, seed: str, options: dict[str, Any]) -> tuple[int, float, float]:
    cpu_before, began = process_time(), perf_counter()
    state, chance = game.start(players, seed, options), Chance(seed, "bots")
    decisions, choosing = 0, 0.0
    while state.to_act is not None:
        moves = state.legal_moves()
        asked = perf_counter()
        move = game.greedy(state.view(state.to_act), moves, chance)
        choosing += perf_counter() - asked
        state.apply(move)
        decisions += 1
    # The CPU clock is too slow to read at every decision, so the wall clock shares its time out.
    cpu = process_time() - cpu_before
    return decisions, cpu * choosing / (perf_counter() - began), cpu


def main() -> None:
    for seed, line in enumerate(sys.stdin):
        game_id, rules_version, players, options = json.loads(line)
        game = engines.get_game(game_id)
        # The first release has only one version, and no `under`.
        if game.rules_version != rules_version:
            game = game.under(rules_version)
        print(json.dumps(play(game, players, str(seed), options)))


if __name__ == "__main__":
    main()
