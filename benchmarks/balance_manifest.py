"""Manifest's balance under `greedy`: python -m benchmarks.balance_manifest --help"""

from collections import Counter
from collections.abc import Collection
from itertools import product
from statistics import mean, median
from typing import Annotated, NamedTuple

import typer

from engines.chance import Chance
from engines.contract import SetupError
from engines.manifest import GAME
from engines.manifest.components import Ability
from engines.manifest.game import Manifest
from engines.manifest.moves import Defend, Deliver, UseAbility
from engines.manifest.position import TARGETS, Position
from engines.manifest.rules.abilities import USES
from engines.records import Event, Outcome, Played

MODES = ("standard", "expert")
DEFENCES = ("coast_guard_rescue", "double_defence", "pirate_defence", "rent_a_card")


class Table(NamedTuple):
    game: Manifest
    players: int
    options: dict[str, str]


class Match:
    """One game, played when it is made."""

    def __init__(self, table: Table, seed: str, greedy_seats: Collection[int]) -> None:
        game, players, options = table
        self.cards = game.board.cards
        state, chance = game.start(players, seed, options), Chance(seed, "bots")
        assert isinstance(state, Position)
        # How often each contract was completed and each ability used.
        self.tally: Counter[str] = Counter()
        # The ranking when the round in which the target fell is over, and turns are still equal.
        level = None
        while state.to_act is not None:
            moves, began_in = state.legal_moves(), state.round
            if state.to_act in greedy_seats:
                state.apply(game.greedy(state.view(state.to_act), moves, chance))
            else:
                state.apply(chance.choice(moves))
            self._count(state.all_events())
            if level is None and state.last_turn and state.round > began_in:
                level = state.outcome()
        self.outcome, self.rounds = state.outcome(), state.round
        self.level = level or self.outcome

    def _count(self, events: list[Event]) -> None:
        for event in events:
            match event:
                case Played(move=Deliver(contract)):
                    self.tally[contract] += 1
                case Played(move=UseAbility(card, rented) | Defend(card, rented)):
                    self.tally.update(self.cards[name].ability for name in (card, rented) if name)


def against_random(table: Table, games: int) -> str:
    wins = 0
    for game in range(games):
        seat = game % table.players
        places = Match(table, f"against random {game}", [seat]).outcome.places
        wins += places[seat] == 1 and places.count(1) == 1
    return f"{wins} of {games}"


def wins_by_seat(outcomes: list[Outcome]) -> str:
    shares = [[(place == 1) / o.places.count(1) for place in o.places] for o in outcomes]
    return " / ".join(f"{100 * mean(seat):.0f}" for seat in zip(*shares, strict=True))


def self_play(table: Table, games: int, tally: Counter[str]) -> str:
    players = table.players
    matches = [Match(table, f"self-play {n}", range(players)) for n in range(games)]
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


def abilities_in(game: Manifest, mode: str) -> set[Ability]:
    standard = game.components.standard_deck
    cards = [card for card in game.components.cards if (card in standard) == (mode == "standard")]
    return {card.ability for card in cards if card.ability in (*USES, *DEFENCES)}


def extremes(tally: Counter[str], names: Collection[str], games: int) -> str:
    ranked = sorted(names, key=lambda name: (tally[name], name))
    return ", ".join(
        f"{name} {100 * tally[name] / games:.1f}" for name in (*ranked[:3], ranked[-1])
    )


def main(
    games: Annotated[int, typer.Option(min=1, help="For each row.")] = 1000,
    length: Annotated[str | None, typer.Option(help="short or long. Both, if not given.")] = None,
    rules: Annotated[int, typer.Option(help="The version of the rules.")] = GAME.rules_version,
) -> None:
    lengths = [length] if length else list(TARGETS)
    try:
        game = GAME.under(rules)
        game.parse_options({"length": lengths[0]})
    except SetupError as error:
        raise typer.BadParameter(str(error)) from None
    tallies: dict[str, Counter[str]] = {mode: Counter() for mode in MODES}
    print(
        "| Game | Mode | Players | Wins % | On equal turns % | Rounds | By target % "
        "| Beats random |"
    )
    for each, mode, players in product(lengths, MODES, game.player_counts):
        table = Table(game, players, {"mode": mode, "length": each})
        alone = self_play(table, games, tallies[mode])
        beaten = against_random(table, max(1, games // 25))
        print(f"| {each} | {mode} | {players} | {alone} | {beaten} |", flush=True)
    played = games * len(lengths) * len(game.player_counts)
    for mode, tally in tallies.items():
        print(f"{mode}, the three rarest and the commonest, per 100 games")
        print(f"  contracts completed: {extremes(tally, game.board.contracts, played)}")
        print(f"  abilities used: {extremes(tally, abilities_in(game, mode), played)}")


if __name__ == "__main__":
    typer.run(main)
