"""The strengths that best explain all results at once, with 95% intervals.

The model is Elo's own (Bradley-Terry over the pairs at each table, ties counting half), solved by
Newton's method. Pairs from one table are not independent, so the intervals come from a sandwich
estimate whose unit is the match.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg
from scipy.special import expit, log_expit

from ladder.rating.elo import START

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Finish = Sequence[tuple[int, int]]
"""One match, as (player, place) for each seat. A player may hold several seats."""

ELO_PER_LOGIT = 400 / math.log(10)
Z_95 = 1.959964
# The belief before any result, in Elo: wide, but enough to keep an unbeaten player finite.
PRIOR_SPREAD = 600.0
# The information at which a player's observed scatter counts as much as the theoretical one.
# A pair of equals carries a quarter.
EVEN_TRUST = 10.0
MOST_NEWTON_STEPS = 100
# Matches are worked through this many at a time, to bound the memory used.
BLOCK = 20_000


@dataclass(frozen=True)
class Estimate:
    rating: float
    low: float
    high: float
    matches: int
    group: int
    """Only players of one group are linked by results, and so comparable. 0 is the largest."""
    weight: float
    """The player's share in its group's average, which is pinned to the starting Elo."""


def fit(finishes: Iterable[Finish], prior_spread: float = PRIOR_SPREAD) -> dict[int, Estimate]:
    """Estimate every player. Memory grows with the square of the largest group's size."""
    names, tables = _tabulate(finishes)
    if not tables:
        return {}
    count = len(names)
    prior = (ELO_PER_LOGIT / prior_spread) ** 2
    wins = sum(table.wins(count) for table in tables)
    strength = _solve(sparse.coo_array(wins), prior)

    curvature = sum(table.spread(table.curvature(strength), count) for table in tables)
    information = curvature.diagonal()
    scatter = sum(table.spread(table.scatter(strength, information), count) for table in tables)
    matches = np.sum([table.appearances(count) for table in tables], axis=0)

    estimates = {}
    for group, members in enumerate(_groups(wins)):
        # Weighting by information keeps a barely known player from blurring everyone's interval.
        weights = information[members].clip(min=0) + prior
        weights /= weights.sum()
        ratings = START + ELO_PER_LOGIT * (strength[members] - weights @ strength[members])
        errors = _standard_errors(
            curvature[members][:, members], scatter[members][:, members], weights, prior
        )
        margins = Z_95 * ELO_PER_LOGIT * errors
        for member, rating, margin, weight in zip(
            members, ratings.tolist(), margins.tolist(), weights.tolist(), strict=True
        ):
            estimates[names[member]] = Estimate(
                rating, rating - margin, rating + margin, int(matches[member]), group, weight
            )
    return estimates


class _Tables:
    """Matches of one table size. Arrays are indexed by match, seat and other seat."""

    def __init__(self, players: Ints, places: Ints) -> None:
        self.players = players
        self.size = players.shape[1]
        self.rivals = players[:, :, None] != players[:, None, :]
        self.scores = (1 + np.sign(places[:, None, :] - places[:, :, None])) / 2

    def spread(self, blocks: Floats, count: int) -> sparse.csr_array:
        """Add up seat-by-seat blocks into one player-by-player matrix."""
        rows = np.repeat(self.players, self.size, axis=1).ravel()
        columns = np.tile(self.players, self.size).ravel()
        return sparse.csr_array((blocks.ravel(), (rows, columns)), shape=(count, count))

    def wins(self, count: int) -> sparse.csr_array:
        return self.spread(self.scores * self.rivals, count)

    def appearances(self, count: int) -> Ints:
        first_seat = ~np.tril(~self.rivals, -1).any(axis=2)
        return np.bincount(self.players[first_seat], minlength=count)

    def expected(self, strength: Floats) -> Floats:
        seated = strength[self.players]
        return expit(seated[:, :, None] - seated[:, None, :])

    def curvature(self, strength: Floats) -> Floats:
        expected = self.expected(strength)
        pairs = expected * (1 - expected) * self.rivals
        return pairs.sum(axis=2, keepdims=True) * np.eye(self.size) - pairs

    def scatter(self, strength: Floats, information: Floats) -> Floats:
        """The covariance of the seats' surprises in each match.

        Observed surprises understate it for a new or unbeaten player, who has had none. There we
        lean on theory: among n equals it is (n+1)/3 times that of independent pairs.
        """
        surprise = ((self.scores - self.expected(strength)) * self.rivals).sum(axis=2)
        observed = surprise[:, :, None] * surprise[:, None, :]
        theoretical = self.curvature(strength) * (self.size + 1) / 3
        least = information[self.players].min(axis=1)[:, None, None]
        trust = least / (least + EVEN_TRUST)
        return trust * observed + (1 - trust) * theoretical


def _tabulate(finishes: Iterable[Finish]) -> tuple[list[int], list[_Tables]]:
    """Number the players from zero, and sort the matches by table size."""
    numbers: dict[int, int] = {}
    by_size: dict[int, list[int]] = defaultdict(list)
    for finish in finishes:
        if len(finish) < 2:
            raise ValueError("a match needs at least two seats")
        cells = by_size[len(finish)]
        for player, place in finish:
            cells += numbers.setdefault(player, len(numbers)), place
    arrays = [np.array(cells).reshape(-1, size, 2) for size, cells in by_size.items()]
    blocks = [array[at : at + BLOCK] for array in arrays for at in range(0, len(array), BLOCK)]
    return list(numbers), [_Tables(block[..., 0], block[..., 1]) for block in blocks]


def _solve(wins: sparse.coo_array, prior: float) -> Floats:
    """The most probable strengths, in logits, given how often each player beat each other."""
    winner, loser, count = wins.row, wins.col, wins.shape[0]

    def log_posterior(strength: Floats) -> float:
        likelihood = (wins.data * log_expit(strength[winner] - strength[loser])).sum()
        return float(likelihood - prior * (strength @ strength) / 2)

    strength = np.zeros(count)
    for _ in range(MOST_NEWTON_STEPS):
        upset = expit(strength[loser] - strength[winner])
        pull = wins.data * upset
        slope = np.bincount(winner, pull, count) - np.bincount(loser, pull, count)
        links = sparse.csr_array((pull * (1 - upset), (winner, loser)), shape=wins.shape)
        links += links.T
        diagonal = links.sum(axis=1) + prior
        step, _ = cg(
            sparse.diags_array(diagonal) - links,
            slope - prior * strength,
            M=sparse.diags_array(1 / diagonal),
        )
        # Far from the answer a whole step can overshoot.
        before = log_posterior(strength)
        while abs(step).max() > 1e-3 and log_posterior(strength + step) < before:
            step /= 2
        strength += step
        if abs(step).max() < 1e-6:
            break
    return strength


def _groups(wins: sparse.csr_array) -> list[Ints]:
    _, labels = connected_components(wins, directed=False)
    members = np.split(np.argsort(labels, kind="stable"), np.bincount(labels).cumsum()[:-1])
    return sorted(members, key=len, reverse=True)


def _standard_errors(
    curvature: sparse.csr_array, scatter: sparse.csr_array, weights: Floats, prior: float
) -> Floats:
    """The error of each strength, measured from the group's weighted average."""
    belief = prior * sparse.eye_array(len(weights))
    response = linalg.inv((curvature + belief).toarray(), overwrite_a=True)
    response -= weights @ response
    return np.sqrt(np.einsum("ij,ij->i", response @ (scatter + belief).toarray(), response))
