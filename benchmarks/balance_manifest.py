"""Manifest's balance under `greedy`: python -m benchmarks.balance_manifest [--games N]"""

from collections import Counter
from collections.abc import Collection
from itertools import product
from statistics import mean, median
from typing import Annotated

import typer

from engines.chance import Chance
from engines.manifest import GAME
from engines.manifest.components import Ability
from engines.manifest.moves import Defend, Deliver, UseAbility
from engines.manifest.position import Position
from engines.manifest.rules.abilities import USES
from engines.records import Event, Outcome, Played

MODES = ("standard", "expert")
DEFENCES = ("coast_guard_rescue", "double_defence", "pirate_defence", "rent_a_card")


class Match:
    """One game, played when it is made."""

    def __init__(
        self, players: int, options: dict[str, str], seed: str, greedy_seats: Collection[int]
    ) -> None:
        state, chance = GAME.start(players, seed, options), Chance(seed, "bots")
        assert isinstance(state, Position)
        # How often each contract was completed and each ability used.
        self.tally: Counter[str] = Counter()
        # The ranking when the round in which the target fell is over, and turns are still equal.
        level = None
        while state.to_act is not None:
            moves, began_in = state.legal_moves(), state.round
            if state.to_act in greedy_seats:
                state.apply(GAME.greedy(state.view(state.to_act), moves, chance))
            else:
                state.apply(chance.choice(moves))
            self._count(state.all_events())
            if level is None and state.last_turn and state.round > began_in:
                level = state.outcome()
        self.outcome, self.rounds = state.outcome(), state.round
        self.level = level or self.outcome

    def _count(self, events: list[Event]) -> None:
        cards = GAME.board.cards
        for event in events:
            match event:
                case Played(move=Deliver(contract)):
                    self.tally[contract] += 1
                case Played(move=UseAbility(card, rented) | Defend(card, rented)):
                    self.tally.update(cards[name].ability for name in (card, rented) if name)


def against_random(players: int, options: dict[str, str], games: int) -> str:
    wins = 0
    for game in range(games):
        seat = game % players
        places = Match(players, options, f"against random {game}", [seat]).outcome.places
        wins += places[seat] == 1 and places.count(1) == 1
    return f"{wins} of {games}"


def wins_by_seat(outcomes: list[Outcome]) -> str:
    shares = [[(place == 1) / o.places.count(1) for place in o.places] for o in outcomes]
    return " / ".join(f"{100 * mean(seat):.0f}" for seat in zip(*shares, strict=True))


def self_play(players: int, options: dict[str, str], games: int, tally: Counter[str]) -> str:
    matches = [Match(players, options, f"self-play {n}", range(players)) for n in range(games)]
    for match in matches:
        tally += match.tally
    margin = 196 * (1 / players * (1 - 1 / players) / games) ** 0.5
    columns = [
        f"{wins_by_seat([match.outcome for match in matches])} (±{margin:.0f})",
        wins_by_seat([match.level for match in matches]),
        f"{median(match.rounds for match in matches):.0f}",
        f"{100 * mean(match.outcome.reason == 'target' for match in matches):.1f}",
    ]
    return " | ".join(columns)


def abilities_in(mode: str) -> set[Ability]:
    standard = GAME.components.standard_deck
    cards = [card for card in GAME.components.cards if (card in standard) == (mode == "standard")]
    return {card.ability for card in cards if card.ability in (*USES, *DEFENCES)}


def extremes(tally: Counter[str], names: Collection[str], games: int) -> str:
    ranked = sorted(names, key=lambda name: (tally[name], name))
    return ", ".join(
        f"{name} {100 * tally[name] / games:.1f}" for name in (*ranked[:3], ranked[-1])
    )


def main(
    games: Annotated[int, typer.Option(min=1, help="For each mode and player count.")] = 300,
    length: Annotated[str, typer.Option(help="short or long.")] = "short",
) -> None:
    tallies: dict[str, Counter[str]] = {mode: Counter() for mode in MODES}
    print("| Mode | Players | Wins % | On equal turns % | Rounds | By target % | Beats random |")
    for mode, players in product(MODES, GAME.player_counts):
        options = {"mode": mode, "length": length}
        alone = self_play(players, options, games, tallies[mode])
        beaten = against_random(players, options, max(1, games // 10))
        print(f"| {mode} | {players} | {alone} | {beaten} |", flush=True)
    played = games * len(GAME.player_counts)
    for mode, tally in tallies.items():
        print(f"{mode}, the three rarest and the commonest, per 100 games")
        print(f"  contracts completed: {extremes(tally, GAME.board.contracts, played)}")
        print(f"  abilities used: {extremes(tally, abilities_in(mode), played)}")


if __name__ == "__main__":
    typer.run(main)
