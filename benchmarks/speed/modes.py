"""The games and the matches that several benchmarks play."""

import secrets
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from engines import Game, game_ids, get_game
from engines.chance import Chance
from engines.match import Match, Plan
from engines.messages import Clock, Decide, Limits
from engines.replay import SeatInfo
from workers.referee import Result, Watch, play_match
from workers.seats.base import Seat

PLAYERS = 4
# Between programs, the shorter matches of two let a benchmark and its baseline take more turns.
PAIR = 2
# Random bots seldom reach this game's goal, and would play on far longer than real ones do.
CAPS = {"manhattan-project": {"round_cap": 50}}


class Mode(NamedTuple):
    game: Game
    options: dict[str, Any]

    def __str__(self) -> str:
        choices = (value for value in self.options.values() if isinstance(value, str))
        return " ".join([self.game.id, *choices])

    def plan(self, seed: str, players: int = PLAYERS) -> Plan:
        seats = [SeatInfo(f"bot{seat}", 1, "local") for seat in range(players)]
        name = secrets.token_hex(8)
        return Plan(name, self.game.id, self.options, seed, Clock(), Limits(), seats)

    def play(self, seats: Sequence[Seat], seed: str, watch: Watch | None = None) -> Result:
        """A whole match, with clocks and replay. One that a forfeit cut short is no measure."""
        result = play_match(self.plan(seed, len(seats)), seats, watch)
        if any(result.faults):
            raise RuntimeError(f"A bot forfeited: {result.faults}")
        return result

    def questions(self, seeds: Sequence[str]) -> Iterator[Decide]:
        """What the seats are asked in two-seat matches of random play."""
        for seed in seeds:
            match, chance = Match(self.plan(seed, PAIR), lambda line: None), Chance(seed, "bots")
            while (seat := match.to_act) is not None:
                question = match.decide_message(seat, Clock().bank_ms)
                yield question
                match.play(seat, chance.choice(question.moves), 0, question.time_left_ms)


def default_modes() -> list[Mode]:
    return [Mode(get_game(game_id), CAPS.get(game_id, {})) for game_id in game_ids()]


def every_mode() -> Iterator[Mode]:
    """Each game with each combination of those of its options that are a choice from a list."""
    for game, _ in default_modes():
        fields = game.schemas()["options"]["$defs"][game.options_type.__name__]["properties"]
        choices = {name: field["enum"] for name, field in fields.items() if "enum" in field}
        for values in product(*choices.values()):
            yield Mode(game, dict(zip(choices, values, strict=True)))
