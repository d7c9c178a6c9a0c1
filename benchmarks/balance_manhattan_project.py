"""How well `greedy` plays The Manhattan Project: python -m benchmarks.balance_manhattan_project"""

import argparse
from collections.abc import Container
from statistics import median

from engines import State
from engines.chance import Chance
from engines.manhattan_project import GAME


def play(players: int, seed: str, greedy_seats: Container[int]) -> State:
    state, chance = GAME.start(players, seed), Chance(seed, "bots")
    while (seat := state.to_act) is not None:
        moves = state.legal_moves()
        if seat in greedy_seats:
            state.apply(GAME.greedy(state.view(seat), moves, chance))
        else:
            state.apply(chance.choice(moves))
    return state


def beats_random(players: int, number: int) -> bool:
    """One greedy seat among random ones. A shared first place is no win."""
    seat = number % players
    places = play(players, f"against random {number}", [seat]).outcome().places
    return places[seat] == 1 and places.count(1) == 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="games behind each figure")
    games = parser.parse_args().games
    print("| Players | Self-play reaches the goal | Median rounds | Wins against random |")
    print("|---|---|---|---|")
    for players in GAME.player_counts:
        ended = [play(players, f"self-play {number}", range(players)) for number in range(games)]
        goals = sum(state.outcome().reason == "goal" for state in ended)
        rounds = median(state.view(None).round for state in ended)
        wins = sum(beats_random(players, number) for number in range(games))
        print(f"| {players} | {goals / games:.0%} | {rounds:.0f} | {wins / games:.0%} |")


if __name__ == "__main__":
    main()
