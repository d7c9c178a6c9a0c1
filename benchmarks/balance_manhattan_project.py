"""How well `greedy` plays The Manhattan Project: python -m benchmarks.balance_manhattan_project"""

import argparse
from collections.abc import Container, Sequence
from statistics import mean, median
from typing import Any

from engines import State
from engines.chance import Chance
from engines.manhattan_project import GAME

COLUMNS = (
    "Players",
    "Median rounds",
    "Self-play reaches the goal",
    "Wins against random",
    "Winner named by `evaluate`",
    "Winner named by score",
)


def play(players: int, seed: str, greedy_seats: Container[int]) -> list[State]:
    """The position as each turn begins, and the last one."""
    state, chance = GAME.start(players, seed), Chance(seed, "bots")
    turns: dict[int, State] = {}
    while (seat := state.to_act) is not None:
        if state.turn not in turns:
            turns[state.turn] = state.clone()
        moves = state.legal_moves()
        if seat in greedy_seats:
            state.apply(GAME.greedy(state.view(seat), moves, chance))
        else:
            state.apply(chance.choice(moves))
    return [*turns.values(), state]


def beats_random(players: int, number: int) -> bool:
    """One greedy seat among random ones. A shared first place is no win."""
    seat = number % players
    places = play(players, f"against random {number}", [seat])[-1].outcome().places
    return places[seat] == 1 and places.count(1) == 1


def foresight(forecast: Sequence[float], end: State) -> float:
    """The chance of naming the winner by picking a seat with the highest forecast."""
    favourites = [seat for seat, value in enumerate(forecast) if value == max(forecast)]
    return mean(end.outcome().places[seat] == 1 for seat in favourites)


def table_row(players: int, games: int) -> list[str]:
    goals, rounds, by_evaluate, by_score = [], [], [], []
    for number in range(games):
        positions = play(players, f"self-play {number}", range(players))
        halfway: Any = positions[len(positions) // 2]
        end = positions[-1]
        goals.append(end.outcome().reason == "goal")
        rounds.append(end.view(None).round)
        by_evaluate.append(foresight(GAME.evaluate(halfway), end))
        by_score.append(foresight(halfway.outcome().scores, end))
    wins = [beats_random(players, number) for number in range(games)]
    shares = [f"{mean(share):.0%}" for share in (goals, wins, by_evaluate, by_score)]
    return [str(players), f"{median(rounds):.0f}", *shares]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="games behind each figure")
    games = parser.parse_args().games
    print("|", " | ".join(COLUMNS), "|")
    print("|---" * len(COLUMNS) + "|")
    for players in GAME.player_counts:
        print("|", " | ".join(table_row(players, games)), "|", flush=True)


if __name__ == "__main__":
    main()
