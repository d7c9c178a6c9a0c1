"""Manila's balance under `greedy`: python -m benchmarks.balance_manila [--help]"""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Annotated, Any, get_args

import typer

from engines.chance import Chance
from engines.contract import State
from engines.manila import GAME, events
from engines.manila.names import ACTIONS
from engines.records import Event


def play(players: int, seed: str, greedy_seats: Collection[int]) -> tuple[State[Any], list[Event]]:
    state, chance = GAME.start(players, seed), Chance(seed, "bots")
    seen = state.all_events()
    while state.to_act is not None:
        moves = state.legal_moves()
        if state.to_act in greedy_seats:
            state.apply(GAME.greedy(state.view(state.to_act), moves, chance))
        else:
            state.apply(chance.choice(moves))
        seen += state.all_events()
    return state, seen


def percentages(parts: Iterable[float], whole: float) -> str:
    return " / ".join(f"{100 * part / whole:.0f}" for part in parts) + " %"


def against_random(players: int, games: int) -> None:
    wins = 0
    for game in range(games):
        seat = game % players
        places = play(players, f"against random {game}", [seat])[0].outcome().places
        wins += places[seat] == 1 and places.count(1) == 1
    print(f"  greedy beats random seats: {wins} of {games}")


def self_play(players: int, games: int) -> None:
    by_seat, by_order = [0.0] * players, [0.0] * players
    tally: Counter[Any] = Counter()
    for game in range(games):
        seed = f"self-play {game}"
        first = GAME.start(players, seed).view(None).first_player
        state, seen = play(players, seed, range(players))
        places = state.outcome().places
        for seat in range(players):
            share = (places[seat] == 1) / places.count(1)
            by_seat[seat] += share
            by_order[(seat - first) % players] += share
        tally["islands"] += len(state.view(None).islands)
        tally_events(tally, seen)

    seats = games * players
    margin = 196 * (1 / players * (1 - 1 / players) / games) ** 0.5
    print(f"  wins by seat: {percentages(by_seat, games)} (95% margin {margin:.1f} points)")
    print(f"  wins by opening order: {percentages(by_order, games)}")
    chosen = [tally["action", action] for action in ACTIONS]
    print(f"  {' / '.join(ACTIONS)}: {percentages(chosen, sum(chosen))}")
    print(f"  islands finished: {tally['finished'] / games:.1f} of {tally['islands'] / games:.1f}")
    repelled = [tally["repelled", season] for season in (1, 2, 3)]
    print(f"  typhoons repelled, by season: {percentages(repelled, seats)}")
    points = {reason: tally["points", reason] / seats for reason in get_args(events.Reason)}
    sources = ", ".join(f"{reason} {mean:.0f}" for reason, mean in points.items())
    print(f"  mean score {sum(points.values()):.0f}: {sources}")


def tally_events(tally: Counter[Any], seen: list[Event]) -> None:
    season = 0
    for event in seen:
        match event:
            case events.ActionBegan():
                tally["action", event.action] += 1
            case events.IslandFinished():
                tally["finished"] += 1
            case events.TyphoonStruck():
                season = event.season
            case events.TyphoonRepelled():
                tally["repelled", season] += 1
            case events.Scored():
                tally["points", event.reason] += event.points


def main(
    games: Annotated[int, typer.Option(min=1, help="For each player count.")] = 120,
    only: Annotated[int | None, typer.Option("--players", min=2, max=4)] = None,
) -> None:
    for players in [only] if only else GAME.player_counts:
        print(f"{players} players, {games} games")
        self_play(players, games)
        against_random(players, max(1, games // 4))


if __name__ == "__main__":
    typer.run(main)
