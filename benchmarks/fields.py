"""Fields of bots whose strengths are known, and the games that they play."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from ladder.rating.elo import START
from ladder.rating.fit import ELO_PER_LOGIT

Table = tuple[int, ...]
Places = list[int]


class Field(Protocol):
    strengths: list[float]

    def play(self, seatings: Sequence[Table], chance: random.Random) -> list[Places]:
        """One game of each seating, all on one new deal."""


def draw_field(bots: int, spread: float, chance: random.Random) -> list[float]:
    return [chance.gauss(START, spread) for _ in range(bots)]


@dataclass
class Simulated:
    """Strength plus Gumbel luck gives every pair exactly its Elo odds."""

    strengths: list[float]
    # In Elo, of the first seat over the last.
    seat_edge: float = 0
    # Scores are rounded to this many Elo, which makes ties.
    grain: float = 0
    # On this share of the deals, the luck is the same in every seating, by seat or by bot.
    lasting_luck: float = 0
    luck_of: Literal["seat", "bot"] = "seat"

    def play(self, seatings: Sequence[Table], chance: random.Random) -> list[Places]:
        lasts, size = chance.random() < self.lasting_luck, len(seatings[0])
        luck: dict[int, float] = {}
        games = []
        for table in seatings:
            luck = luck if lasts else {}
            scores = []
            for seat, bot in enumerate(table):
                drawn = -ELO_PER_LOGIT * math.log(chance.expovariate(1))
                own = luck.setdefault(seat if self.luck_of == "seat" else bot, drawn)
                scores.append(self.strengths[bot] + own - self.seat_edge * seat / (size - 1))
            if self.grain:
                offset = chance.uniform(0, self.grain)
                scores = [(score + offset) // self.grain for score in scores]
            games.append([1 + sum(other > score for other in scores) for score in scores])
        return games
