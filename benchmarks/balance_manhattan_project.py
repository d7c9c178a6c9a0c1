"""How well `greedy` plays The Manhattan Project, and how often each seat wins.

python -m benchmarks.balance_manhattan_project [--rules 1]
"""

import argparse
from collections.abc import Container, Iterable, Iterator, Sequence
from math import sqrt
from statistics import mean, median
from typing import Any

from engines import State
from engines.chance import Chance
from engines.manhattan_project import GAME
from engines.manhattan_project.game import ManhattanProject

GREEDY_COLUMNS = (
    "Players",
    "Median rounds",
    "Self-play reaches the goal",
    "Wins against random",
    "Winner named by `evaluate`",
    "Winner named by score",
)
SEAT_COLUMNS = ("Players", "First", "Second", "Third", "Fourth", "Fifth", "Even share", "Drawn")


def turns(
    game: ManhattanProject, players: int, seed: str, greedy_seats: Container[int]
) -> Iterator[State]:
    """The one state, as each turn begins and at the end. The other seats play at random."""
    state, chance = game.start(players, seed), Chance(seed, "bots")
    turn = None
    while (seat := state.to_act) is not None:
        if state.turn != turn:
            turn = state.turn
            yield state
        moves = state.legal_moves()
        if seat in greedy_seats:
            state.apply(game.greedy(state.view(seat), moves, chance))
        else:
            state.apply(chance.choice(moves))
    yield state


def play(game: ManhattanProject, players: int, seed: str, greedy_seats: Container[int]) -> State:
    *_, end = turns(game, players, seed, greedy_seats)
    return end


def winner(end: State) -> int | None:
    """A shared first place is no win."""
    places = end.outcome().places
    return places.index(1) if places.count(1) == 1 else None


def beats_random(game: ManhattanProject, players: int, number: int) -> bool:
    """One greedy seat among random ones."""
    seat = number % players
    return winner(play(game, players, f"against random {number}", [seat])) == seat


def foresight(forecast: Sequence[float], end: State) -> float:
    """The chance of naming the winner by picking a seat with the highest forecast."""
    favourites = [seat for seat, value in enumerate(forecast) if value == max(forecast)]
    return mean(seat == winner(end) for seat in favourites)


def greedy_row(game: ManhattanProject, players: int, games: int) -> list[str]:
    goals, rounds, by_evaluate, by_score = [], [], [], []
    for number in range(games):
        states = turns(game, players, f"self-play {number}", range(players))
        positions = [state.clone() for state in states]
        halfway: Any = positions[len(positions) // 2]
        end = positions[-1]
        goals.append(end.outcome().reason == "goal")
        rounds.append(end.view(None).round)
        by_evaluate.append(foresight(game.evaluate(halfway), end))
        by_score.append(foresight(halfway.outcome().scores, end))
    wins = [beats_random(game, players, number) for number in range(games)]
    shares = [f"{mean(share):.0%}" for share in (goals, wins, by_evaluate, by_score)]
    return [str(players), f"{median(rounds):.0f}", *shares]


def seat_row(game: ManhattanProject, players: int, games: int) -> list[str]:
    """Wins by place in the turn order. The seed picks who starts, so seat numbers are all alike."""
    wins = [0] * players
    for number in range(games):
        end = play(game, players, f"seats {number}", range(players))
        if (seat := winner(end)) is not None:
            wins[(seat - end.view(None).first_player) % players] += 1
    shares = [f"{count / games:.1%}" for count in wins]
    absent = [""] * (game.player_counts[-1] - players)
    even = 1 / players
    margin = 1.96 * sqrt(even * (1 - even) / games)
    drawn = games - sum(wins)
    return [str(players), *shares, *absent, f"{even:.1%} ± {100 * margin:.1f}", str(drawn)]


def print_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print("|", " | ".join(columns), "|")
    print("|---" * len(columns) + "|")
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--rules", type=int, choices=GAME.rules_versions, default=GAME.rules_version
    )
    parser.add_argument("--games", type=int, default=100, help="games behind greedy's figures")
    parser.add_argument("--seat-games", type=int, default=1000, help="games at each table size")
    args = parser.parse_args()
    game = GAME.under(args.rules)
    sizes = game.player_counts
    if args.games:
        print_table(GREEDY_COLUMNS, (greedy_row(game, size, args.games) for size in sizes))
    if args.seat_games:
        print_table(SEAT_COLUMNS, (seat_row(game, size, args.seat_games) for size in sizes))


if __name__ == "__main__":
    main()
