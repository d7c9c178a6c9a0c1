"""From games to rates, intervals and points; and the odds of reaching a tier."""

from collections.abc import Sequence
from math import ceil, sqrt
from typing import Annotated, Any, NamedTuple

import msgspec
import scipy
from django.core.exceptions import ValidationError

from engines.records import winning_place

Z_95 = 1.959964
MOST_TIERS = 10
MOST_POINTS = 1_000_000
# So that 70% of 60 games is 42, though the floats make it a shade more.
ROUNDING = 1e-9
# How far a bot's true rate is from a tier's, in the table of odds.
MARGINS = (-0.1, -0.05, 0.0, 0.05, 0.1)


class Tier(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    rate: Annotated[float, msgspec.Meta(ge=0, le=1)]
    points: Annotated[float, msgspec.Meta(ge=0, le=MOST_POINTS)]
    # Its place in the list of opponents, from 1. With none, the tier is for each of them.
    opponent: Annotated[int, msgspec.Meta(ge=1)] | None = None


def read_tiers(given: Any) -> list[Tier]:
    try:
        tiers = msgspec.convert(given, Annotated[list[Tier], msgspec.Meta(max_length=MOST_TIERS)])
    except msgspec.ValidationError as error:
        hint = f"Give up to {MOST_TIERS} tiers, each with a rate from 0 to 1 and its points"
        raise ValidationError(f"{hint}: {error}.") from None
    return sorted(tiers, key=lambda tier: (tier.opponent or 0, tier.rate))


class Tally(NamedTuple):
    """A team's games against one opponent."""

    won: float = 0
    played: int = 0
    void: int = 0

    @property
    def rate(self) -> float | None:
        return self.won / self.played if self.played else None

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        if not self.played:
            return 0.0, 1.0
        spread = Z_95 * sqrt(self.won * (self.played - self.won) / self.played + Z_95**2 / 4)
        centre, whole = self.won + Z_95**2 / 2, self.played + Z_95**2
        return max(0.0, (centre - spread) / whole), min(1.0, (centre + spread) / whole)

    def points(self, tiers: Sequence[Tier], opponent: int) -> float | None:
        """Of the best tier that it reaches; with no tiers at all, its rate. None with no games."""
        if not (self.played and tiers):
            return self.rate
        reached = [
            tier.points
            for tier in tiers
            if tier.opponent in (None, opponent) and self.won >= tier.rate * self.played - ROUNDING
        ]
        return max(reached, default=0.0)


def score(own_place: int, their_places: Sequence[int], ties_win: bool = True) -> float:
    if own_place != winning_place([own_place, *their_places], ties_win):
        return 0.0
    return 0.5 if own_place in their_places else 1.0


class Odds(NamedTuple):
    tier: float
    true_rate: float
    chance: float


def odds(games: int, rates: Sequence[float]) -> list[Odds]:
    """How often bots of about each rate reach it, if games are independent and none is tied."""
    return [
        Odds(rate, true, float(scipy.special.bdtrc(ceil(rate * games - ROUNDING) - 1, games, true)))
        for rate in sorted(set(rates) - {0}) or [0.5]
        for true in (round(min(max(rate + margin, 0), 1), 4) for margin in MARGINS)
    ]
