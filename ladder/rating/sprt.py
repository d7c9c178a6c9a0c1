"""A sequential test of whether one bot is stronger than another, and an estimate of by how much.

The unit is a set: one deal, played once with the new bot in each seat. `counts` says how many
sets had each of the equally spaced scores from 0 to 1, worst first. The test is the generalised
SPRT: it assumes nothing about how those scores spread, only what their mean is.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
# Says of each Elo whether an interval holds it.
Holds = Callable[[ArrayLike], NDArray[np.bool_]]

# A score that has not come up yet is rare, but not impossible.
EMPTY_CELL = 0.001
# A clean sweep has no finite Elo, so estimates stop here.
MAX_ELO = 1000.0
Z_95 = NormalDist().inv_cdf(0.975)
HALVINGS = 32
# Equally likely values of a standard normal variable, to average over.
NORMAL_VALUES = np.array([NormalDist().inv_cdf((n + 0.5) / 1000) for n in range(1000)])
# A path that goes from one bound to the other more often than this is too rare to count.
CROSSINGS = 5
# The sum of squares that one lost set adds to a run of ties. Less would claim too much.
LEAST_SPREAD = 0.25


class Verdict(StrEnum):
    STRONGER = "stronger"
    NOT_STRONGER = "not-stronger"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Sprt:
    """A bot `elo0` ahead passes with chance `alpha`; one `elo1` ahead fails with chance `beta`."""

    elo0: float = 0
    elo1: float = 20
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        if not -MAX_ELO <= self.elo0 < self.elo1 <= MAX_ELO:
            raise ValueError(f"elo0 must be below elo1, and both within {MAX_ELO:.0f} of zero.")
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise ValueError("alpha and beta must be above 0 and below 0.5.")

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, counts: ArrayLike) -> Floats:
        """The log-likelihood ratio of `elo1` to `elo0`. Given rows of counts, one for each."""
        return _log_likelihood(counts, self.elo1) - _log_likelihood(counts, self.elo0)

    def verdict(self, llr: float) -> Verdict:
        lower, upper = self.bounds
        if llr >= upper:
            return Verdict.STRONGER
        return Verdict.NOT_STRONGER if llr <= lower else Verdict.UNDECIDED

    def estimate(self, counts: Sequence[int]) -> "Estimate":
        """For a run of this test, whose interval must allow for its stopping on a run of luck."""
        return _estimate(counts, self.in_interval)

    def in_interval(self, counts: ArrayLike) -> Holds:
        """The 95% interval by the stage-wise ordering. Given rows of counts, one for each.

        A run is taken as Brownian motion over one unit of time, in standard errors from halfway
        between `elo0` and `elo1`. Its LLR is about its position times the gap between them.
        """
        errors_above = _signed_root(counts)
        above0, above1 = errors_above(self.elo0), errors_above(self.elo1)
        end, gap = (above0 + above1) / 2, np.maximum(above0 - above1, 1e-9)
        # A real run moves in steps, and so overshoots the bound that stops it.
        lower, upper = np.minimum(self.bounds[0] / gap, end), np.maximum(self.bounds[1] / gap, end)

        def holds(elo: ArrayLike) -> NDArray[np.bool_]:
            better = _chance_of_better_run(end - errors_above(elo), end, lower, upper)
            return (better > 0.025) & (better < 0.975)

        return holds

    def in_words(self, verdict: Verdict, new: str, old: str) -> str:
        if verdict == Verdict.UNDECIDED:
            return f"Undecided: too few games to tell whether {new} is stronger than {old}."
        passed = verdict == Verdict.STRONGER
        if self.elo0:
            # With another baseline, "stronger" alone could say something untrue.
            gain = f"above {self.elo0:+g}" if passed else f"below {self.elo1:+g}"
            return f"The gain of {new} over {old} is {gain} Elo."
        if passed:
            return f"{new} is stronger than {old}."
        return f"{new} is not stronger than {old}: any gain is below {self.elo1:g} Elo."


class Estimate(NamedTuple):
    elo: float
    # A 95% interval from the likelihood, which stays honest for lopsided results.
    low: float
    high: float
    # By the normal approximation, as chess tools print them: the 95% half-width, and the
    # likelihood of superiority.
    margin: float
    superiority: float


def empty_counts(players: int) -> list[int]:
    """A cell for each sum of `half_points` that a set can have."""
    return [0] * (2 * players * (players - 1) + 1)


def half_points(places: Sequence[int], seat: int) -> int:
    """Two for each rival that the seat finished ahead of, and one for each that it tied."""
    rivals = [place for rival, place in enumerate(places) if rival != seat]
    return sum(2 * (places[seat] < place) + (places[seat] == place) for place in rivals)


def side_that_forfeited_all(by_new: int, by_old: int, players: int) -> str | None:
    """Given each side's forfeits in one set: "new" or "old", if it forfeited all its seats."""
    if by_new == players:
        return "new"
    return "old" if by_old == players * (players - 1) else None


def estimate(counts: Sequence[int]) -> Estimate:
    """For a number of sets that was fixed beforehand. Otherwise, use `Sprt.estimate`."""
    return _estimate(counts, in_interval)


def in_interval(counts: ArrayLike) -> Holds:
    """A test of whether an Elo lies in the 95% interval. Given rows of counts, one for each."""
    weights = np.asarray(counts)
    mean = weights @ np.linspace(0, 1, weights.shape[-1]) / weights.sum(-1)
    floor = _log_likelihood(weights, _elo(mean)) - Z_95**2 / 2
    return lambda elo: _log_likelihood(weights, elo) > floor


def _estimate(counts: Sequence[int], interval: Callable[[ArrayLike], Holds]) -> Estimate:
    sets = sum(counts)
    if not sets:
        return Estimate(0, -MAX_ELO, MAX_ELO, MAX_ELO, 0.5)
    scores = np.linspace(0, 1, len(counts))
    mean = float(np.average(scores, weights=counts))
    error = math.sqrt(np.average((scores - mean) ** 2, weights=counts) / sets)
    elo = float(_elo(mean))
    low, high = _last_true(interval(counts), elo, [-MAX_ELO, MAX_ELO])
    margin = (_elo(mean + Z_95 * error) - _elo(mean - Z_95 * error)) / 2
    superiority = NormalDist(0.5, max(error, 1e-9)).cdf(mean)
    return Estimate(elo, float(low), float(high), float(margin), superiority)


def _signed_root(counts: ArrayLike) -> Callable[[ArrayLike], Floats]:
    """How many standard errors the result lies above an Elo, by the quasi-binomial deviance.

    The test's own likelihood leaves room for extreme scores, too much of it at large tables.
    """
    weights = np.asarray(counts)
    scores, sets = np.linspace(0, 1, weights.shape[-1]), weights.sum(-1)
    mean = weights @ scores / sets
    spread, binomial = weights @ scores**2 - sets * mean**2, sets * mean * (1 - mean)
    dispersion = np.maximum(spread, LEAST_SPREAD) / np.maximum(binomial, LEAST_SPREAD)
    found = _expected_score(_elo(mean))

    def errors_above(elo: ArrayLike) -> Floats:
        score = _expected_score(elo)
        drop = found * np.log(found / score) + (1 - found) * np.log((1 - found) / (1 - score))
        return np.sign(found - score) * np.sqrt(2 * sets * np.maximum(drop, 0) / dispersion)

    return errors_above


def _chance_of_better_run(drift: Floats, end: Floats, lower: Floats, upper: Floats) -> Floats:
    """That a path with this drift passes within the time, or is by then running above `end`."""
    drift, end, lower, upper = (np.expand_dims(each, -1) for each in (drift, end, lower, upper))
    unstopped = drift + NORMAL_VALUES
    passed = _chance_of_meeting_first(upper, lower, np.minimum(unstopped, end))
    failed = _chance_of_meeting_first(-lower, -upper, -np.maximum(unstopped, end))
    return np.where(unstopped < end, passed, 1 - failed).mean(-1)


def _chance_of_meeting_first(upper: Floats, lower: Floats, end: Floats) -> Floats:
    """That a Brownian bridge from 0 to `end` meets `upper` before `lower` (Anderson, 1960)."""

    def meets(level: Floats) -> Floats:
        return np.exp(-2 * level * (level - end))

    width = upper - lower
    terms = [meets(upper + n * width) - meets((n + 1) * width) for n in range(CROSSINGS)]
    return np.sum(terms, axis=0)


def _expected_score(elo: ArrayLike) -> Floats:
    return 1 / (1 + 10 ** (-np.asarray(elo) / 400))


def _elo(score: ArrayLike) -> Floats:
    clipped = np.clip(score, _expected_score(-MAX_ELO), _expected_score(MAX_ELO))
    return 400 * np.log10(clipped / (1 - clipped))


def _log_likelihood(counts: ArrayLike, elo: ArrayLike) -> Floats:
    """Up to a constant, that of the likeliest distribution with the mean that `elo` predicts.

    By Lagrange, it gives each score its observed share divided by 1 + tilt * (score - mean),
    for the one tilt that leaves the mean where it should be.
    """
    weights = np.maximum(counts, EMPTY_CELL)
    mean = _expected_score(elo)
    gaps = np.linspace(0, 1, weights.shape[-1]) - mean[..., None]

    def divisors(tilt: Floats) -> Floats:
        return 1 + tilt[..., None] * gaps

    pulls = weights * gaps
    tilt = _last_true(lambda tilt: (pulls / divisors(tilt)).sum(-1) > 0, 1 / (mean - 1), 1 / mean)
    return -(weights * np.log(divisors(tilt))).sum(-1)


def _last_true(
    holds: Callable[[Floats], NDArray[np.bool_]], start: ArrayLike, end: ArrayLike
) -> Floats:
    """Bisects many ranges at once, at a small part of what scipy's solvers cost per call."""
    step = np.subtract(end, start) / 2
    point: Floats = np.add(start, step)
    for _ in range(HALVINGS):
        step = step / 2
        point = point + np.where(holds(point), step, -step)
    return point
