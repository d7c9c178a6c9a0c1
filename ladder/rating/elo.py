"""Elo for tables of any size: every seat plays every other, and ties count half."""

from collections.abc import Sequence

START = 1500.0
K = 32.0


def expected_score(rating: float, opponent: float) -> float:
    """The chance of finishing ahead of the opponent, a tie counting half."""
    return 1 / (1 + 10 ** ((opponent - rating) / 400))


def pair_score(place: int, opponent_place: int) -> float:
    if place == opponent_place:
        return 0.5
    return 1.0 if place < opponent_place else 0.0


def rating_changes(ratings: Sequence[float], places: Sequence[int], k: float = K) -> list[float]:
    """What each seat gains or loses. The changes sum to zero.

    A pair is worth k/(n-1), so that a match moves a rating by at most k at any table size.
    """
    if len(ratings) < 2 or len(ratings) != len(places):
        raise ValueError("a match needs at least two seats, each with a rating and a place")
    step = k / (len(ratings) - 1)
    seats = list(zip(ratings, places, strict=True))
    # A seat set against itself scores the half that it expects, which adds nothing.
    return [
        step * sum(pair_score(place, p) - expected_score(rating, r) for r, p in seats)
        for rating, place in seats
    ]
