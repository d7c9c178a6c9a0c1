"""The strengths that best explain all results at once, with 95% intervals.

The model is Elo's own (Bradley-Terry over the pairs at each table, ties counting half) with a term
for each seat, solved by Newton's method. Pairs from one table are not independent, nor are matches
on one deal, so the intervals come from a sandwich estimate whose unit is the deal.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from ladder.rating.elo import START

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Finish = Sequence[tuple[int, int]]
"""One match, as (player, place) for each seat. A player may hold several seats."""

ELO_PER_LOGIT = 400 / math.log(10)
Z_95 = 1.959964
# The belief before any result, in Elo: wide, but enough to keep an unbeaten player finite.
PRIOR_SPREAD = 600.0
# The same of a seat's advantage.
SEAT_SPREAD = 150.0
# In how far a player may be from the average, the field's spread counts this many times as much
# as the player's own distance. So one that is far out is hardly drawn in.
FIELD_WEIGHT = 3
# How many times the field's spread is learnt from a fit, and the fit made again with it.
REFITS = 2
# The learnt spread may be wrong, so this share of what it moved a rating counts as error too.
# The share is set by simulation: see `benchmarks.ratings`.
SPREAD_DOUBT = 0.8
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


class Result(NamedTuple):
    finish: Finish
    seats: Sequence[int]
    """The number of each seat of `finish`, from 0."""
    deal: int
    """The same for matches that the same players played on one deal."""


class Fit(NamedTuple):
    estimates: dict[int, Estimate]
    seat_advantages: list[float]
    """In Elo, over the average seat."""


def fit(finishes: Iterable[Finish], prior_spread: float = PRIOR_SPREAD) -> dict[int, Estimate]:
    """Estimate every player from matches whose seats and deals are not known."""
    results = (Result(finish, [0] * len(finish), deal) for deal, finish in enumerate(finishes))
    return fit_results(results, prior_spread).estimates


def fit_results(results: Iterable[Result], prior_spread: float | None = None) -> Fit:
    """Without a `prior_spread`, the results say how far apart players are likely to be.

    Memory grows with the square of the largest group's size.
    """
    season = _Season(results)
    if not season.tables:
        return Fit({}, [])
    count = len(season.names)
    wins = scipy.sparse.coo_array(sum(table.wins() for table in season.tables))
    pairs = season.terms[wins.row] - season.terms[wins.col]
    spreads = [prior_spread or PRIOR_SPREAD] * count + [SEAT_SPREAD] * season.seats
    prior = (ELO_PER_LOGIT / np.array(spreads)) ** 2
    values = first = _solve(pairs, wins.data, prior, np.zeros(len(prior)))
    # Pairs from one deal overstate their evidence, so the prior gets as much more weight.
    overstated = 1.0
    for _ in range(0 if prior_spread else REFITS):
        information = season.information(values)
        overstated = season.overlap * season.dispersion(values)
        precision = information / overstated + prior[:count]
        prior[:count] = _prior_of_field(values[:count], precision)
        values = _solve(pairs, wins.data, overstated * prior, values)

    information = season.information(values)
    curvature = season.curvature(values) + scipy.sparse.diags_array(overstated * prior)
    scatter = season.scatter(values) + scipy.sparse.diags_array(overstated**2 * prior)
    matches = np.sum([table.appearances(count) for table in season.tables], axis=0)
    seats = np.arange(count, len(values))
    groups = _groups(wins.row // season.seats, wins.col // season.seats, count)

    estimates = {}
    for group, members in enumerate(groups):
        # Weighting by information keeps a barely known player from blurring everyone's interval.
        weights = information[members].clip(min=0) + prior[members]
        weights /= weights.sum()
        ratings = START + ELO_PER_LOGIT * (values[members] - weights @ values[members])
        terms = np.concatenate([members, seats])
        errors = _standard_errors(curvature[terms][:, terms], scatter[terms][:, terms], weights)
        moved = (first - values)[members]
        margins = Z_95 * ELO_PER_LOGIT * np.hypot(errors, SPREAD_DOUBT * (moved - weights @ moved))
        for member, rating, margin, weight in zip(
            members, ratings.tolist(), margins.tolist(), weights.tolist(), strict=True
        ):
            estimates[season.names[member]] = Estimate(
                rating, rating - margin, rating + margin, int(matches[member]), group, weight
            )
    return Fit(estimates, (ELO_PER_LOGIT * values[seats]).tolist())


class _Tables:
    """Matches of one table size. Arrays are indexed by match, seat and other seat.

    A sitter is one player in one seat, and `strength` is by sitter.
    """

    def __init__(self, cells: Ints, seats: int, players: int) -> None:
        self.players, places, seat_numbers, deals = np.moveaxis(cells, 2, 0)
        self.deals = deals[:, 0]
        self.sitters, self.all_sitters = self.players * seats + seat_numbers, players * seats
        self.size = self.players.shape[1]
        self.rivals = self.players[:, :, None] != self.players[:, None, :]
        self.scores = (1 + np.sign(places[:, None, :] - places[:, :, None])) / 2

    def spread(self, blocks: Floats) -> scipy.sparse.csr_array:
        """Add up seat-by-seat blocks into one sitter-by-sitter matrix."""
        rows = np.repeat(self.sitters, self.size, axis=1).ravel()
        columns = np.tile(self.sitters, self.size).ravel()
        return scipy.sparse.csr_array(
            (blocks.ravel(), (rows, columns)), shape=(self.all_sitters,) * 2
        )

    def by_deal(self, cells: Floats, deals: int) -> scipy.sparse.csr_array:
        """Add up a number for each seat into one deal-by-sitter matrix."""
        where = np.repeat(self.deals, self.size), self.sitters.ravel()
        return scipy.sparse.csr_array((cells.ravel(), where), shape=(deals, self.all_sitters))

    def wins(self) -> scipy.sparse.csr_array:
        wins = self.spread(self.scores * self.rivals)
        wins.eliminate_zeros()
        return wins

    def appearances(self, count: int) -> Ints:
        first_seat = ~np.tril(~self.rivals, -1).any(axis=2)
        return np.bincount(self.players[first_seat], minlength=count)

    def expected(self, strength: Floats) -> Floats:
        seated = strength[self.sitters]
        return scipy.special.expit(seated[:, :, None] - seated[:, None, :])

    def curvature(self, strength: Floats) -> Floats:
        expected = self.expected(strength)
        pairs = expected * (1 - expected) * self.rivals
        return pairs.sum(axis=2, keepdims=True) * np.eye(self.size) - pairs

    def surprises(self, strength: Floats) -> Floats:
        return ((self.scores - self.expected(strength)) * self.rivals).sum(axis=2)


class _Season:
    """All results. The terms of the model are the players, numbered from 0, and then the seats."""

    def __init__(self, results: Iterable[Result]) -> None:
        self.names, arrays = _tabulate(results)
        count = len(self.names)
        self.seats = 1 + max((int(array[..., 2].max()) for array in arrays), default=0)
        blocks = [array[at : at + BLOCK] for array in arrays for at in range(0, len(array), BLOCK)]
        self.tables = [_Tables(block, self.seats, count) for block in blocks]
        # For each sitter, the two terms that its strength is the sum of.
        sitters = np.arange(count * self.seats)
        players, seats = np.divmod(sitters, self.seats)
        self.terms = scipy.sparse.csr_array(
            (np.ones(2 * len(sitters)), (np.r_[sitters, sitters], np.r_[players, count + seats])),
            shape=(len(sitters), count + self.seats),
        )

    @cached_property
    def repeats(self) -> Ints:
        """How many matches each deal has."""
        return np.bincount(np.concatenate([table.deals for table in self.tables]))

    @cached_property
    def overlap(self) -> float:
        """Among n equals, surprises scatter (n+1)/3 times as much as those of independent pairs."""
        sizes, counts = zip(*((table.size, len(table.deals)) for table in self.tables), strict=True)
        return float(np.average(sizes, weights=counts) + 1) / 3

    def curvature(self, values: Floats) -> scipy.sparse.csr_array:
        strength = self.terms @ values
        return self._by_term(table.spread(table.curvature(strength)) for table in self.tables)

    def information(self, values: Floats) -> Floats:
        """The players' part of the curvature's diagonal."""
        strength, total = self.terms @ values, np.zeros(len(self.names))
        for table in self.tables:
            np.add.at(total, table.players, table.curvature(strength).diagonal(axis1=1, axis2=2))
        return total

    def surprises(self, values: Floats) -> scipy.sparse.csr_array:
        """By deal and term, how much more it scored than expected."""
        strength, deals = self.terms @ values, len(self.repeats)
        seen = sum(table.by_deal(table.surprises(strength), deals) for table in self.tables)
        return seen @ self.terms

    def dispersion(self, values: Floats) -> float:
        """How much the players' surprises scatter, over what theory says of independent matches.

        Ties lower it, and so does luck that cancels within a deal. With few results it is near 1.
        """
        count = len(self.names)
        surprises = self.surprises(values)[:, :count]
        deals = np.bincount(surprises.indices, minlength=count).clip(min=1)
        # Fitting a player takes up one deal's worth of its surprises.
        expected = self.overlap * self.information(values) @ (1 - 1 / deals)
        assumed = EVEN_TRUST * self.overlap * self.repeats.mean()
        return float((surprises.data @ surprises.data + assumed) / (expected + assumed))

    def scatter(self, values: Floats) -> scipy.sparse.csr_array:
        """The covariance of the terms' surprises.

        Observed surprises understate it for a new or unbeaten player, who has had none. There we
        lean on theory, scaled to what the season as a whole has shown.
        """
        strength, information = self.terms @ values, self.information(values)
        scale = self.overlap * self.dispersion(values)
        trust, theory = np.zeros(len(self.repeats)), []
        for table in self.tables:
            least = information[table.players].min(axis=1) / self.repeats[table.deals]
            trust[table.deals] = least / (least + EVEN_TRUST)
            doubt = 1 - trust[table.deals, None, None]
            theory.append(table.spread(doubt * scale * table.curvature(strength)))
        surprises = self.surprises(values)
        return surprises.T @ scipy.sparse.diags_array(trust) @ surprises + self._by_term(theory)

    def _by_term(self, by_sitter: Iterable[scipy.sparse.csr_array]) -> scipy.sparse.csr_array:
        return scipy.sparse.csr_array(self.terms.T @ sum(by_sitter) @ self.terms)


def _tabulate(results: Iterable[Result]) -> tuple[list[int], list[Ints]]:
    """The players' names, and by table size, match and seat: (player, place, seat, deal).

    Players and deals are numbered from zero.
    """
    numbers: dict[int, int] = {}
    deals: dict[int, int] = {}
    by_size: dict[int, list[int]] = defaultdict(list)
    for finish, seats, name in results:
        if len(finish) < 2:
            raise ValueError("a match needs at least two seats")
        cells, deal = by_size[len(finish)], deals.setdefault(name, len(deals))
        for (player, place), seat in zip(finish, seats, strict=True):
            cells += numbers.setdefault(player, len(numbers)), place, seat, deal
    return list(numbers), [np.array(cells).reshape(-1, size, 4) for size, cells in by_size.items()]


def _solve(pairs: scipy.sparse.csr_array, wins: Floats, prior: Floats, start: Floats) -> Floats:
    """The most probable terms, in logits. A row of `pairs` is a winner's terms less a loser's."""

    def log_posterior(values: Floats) -> float:
        return float(wins @ scipy.special.log_expit(pairs @ values) - prior @ values**2 / 2)

    values, by_term, belief = start.copy(), pairs.T.tocsr(), scipy.sparse.diags_array(prior).tocsr()
    for _ in range(MOST_NEWTON_STEPS):
        upset = scipy.special.expit(-(pairs @ values))
        pull = wins * upset
        curvature = (by_term * (pull * (1 - upset))).tocsr() @ pairs + belief
        slope = by_term @ pull - prior * values
        step, _ = scipy.sparse.linalg.cg(
            curvature, slope, M=scipy.sparse.diags_array(1 / curvature.diagonal())
        )
        # Far from the answer a whole step can overshoot.
        before = log_posterior(values)
        while abs(step).max() > 1e-3 and log_posterior(values + step) < before:
            step /= 2
        values += step
        if abs(step).max() < 1e-4:
            break
    return values


def _prior_of_field(strength: Floats, precision: Floats) -> Floats:
    """For each player, the precision of a belief that it is average, given a first fit.

    Where winners meet winners, a belief that is too wide stretches a young ladder's scale.
    """
    distance = strength**2 + 1 / precision
    # One imagined player keeps the belief wide in a small field.
    field = np.append(distance, (PRIOR_SPREAD / 2 / ELO_PER_LOGIT) ** 2).mean()
    return (FIELD_WEIGHT + 1) / (FIELD_WEIGHT * field + distance)


def _groups(winners: Ints, losers: Ints, count: int) -> list[Ints]:
    links = scipy.sparse.csr_array((np.ones(len(winners)), (winners, losers)), shape=(count, count))
    _, labels = scipy.sparse.csgraph.connected_components(links, directed=False)
    members = np.split(np.argsort(labels, kind="stable"), np.bincount(labels).cumsum()[:-1])
    return sorted(members, key=len, reverse=True)


def _standard_errors(
    curvature: scipy.sparse.csr_array, scatter: scipy.sparse.csr_array, weights: Floats
) -> Floats:
    """The error of each strength, from the group's weighted average. The seats' terms come last."""
    response = scipy.linalg.inv(curvature.toarray(), overwrite_a=True)[: len(weights)]
    response -= weights @ response
    return np.sqrt(np.einsum("ij,ij->i", response @ scatter.toarray(), response))
