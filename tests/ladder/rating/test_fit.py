import itertools
import math
import random
import statistics

import choix
import pytest

from benchmarks.ratings import covered_share, draw_field, uniform
from ladder.rating.fit import ELO_PER_LOGIT, Z_95, fit

NO_PRIOR = 1e6


def finishes(text):
    return [[(ord(name), place) for place, name in enumerate(order, 1)] for order in text.split()]


def centred(estimates):
    ratings = [estimates[player].rating for player in sorted(estimates)]
    return [rating - statistics.fmean(ratings) for rating in ratings]


def margin(estimate):
    return (estimate.high - estimate.low) / 2


@pytest.mark.parametrize(
    ("orders", "expected"),
    [
        ("ABC ACB CAB CAB BCA", [49.0636, -98.1271, 49.0636]),
        ("ABCDE BADC ACE DB EAB CBAED AD", [166.6679, 96.5810, 36.6312, -156.4576, -143.4225]),
    ],
)
def test_ratings_match_the_reference_figures(orders, expected):
    assert centred(fit(finishes(orders), NO_PRIOR)) == pytest.approx(expected, abs=1e-3)


def test_ratings_agree_with_choix_on_a_large_field():
    chance = random.Random(1)
    played = list(itertools.islice(uniform(draw_field(25, 200, chance), 4, chance), 500))
    pairs = [(a, b) for finish in played for a, p in finish for b, q in finish if p < q]
    expected = choix.ilsr_pairwise(25, pairs) * ELO_PER_LOGIT
    assert centred(fit(played, NO_PRIOR)) == pytest.approx(expected, abs=1e-3)


def test_a_tie_is_half_a_win():
    estimates = fit([[(1, 1), (2, 2)], [(1, 1), (2, 1)]] * 10, NO_PRIOR)
    assert estimates[1].rating - estimates[2].rating == pytest.approx(400 * math.log10(3))


@pytest.mark.parametrize("wins", [1, 20, 5000])
def test_an_unbeaten_player_is_finite_and_stays_uncertain(wins):
    estimates = fit(finishes("AB " * wins + "BC CB " * 200))
    unbeaten, known = estimates[ord("A")], estimates[ord("B")]
    assert known.rating < unbeaten.rating < 4000
    assert margin(unbeaten) > 200
    assert margin(known) < 25


def test_players_with_no_link_between_them_are_in_separate_groups():
    estimates = fit(finishes("XY XY YX AB BC CA"))
    assert [estimates[ord(name)].group for name in "ABCXY"] == [0, 0, 0, 1, 1]
    assert estimates[ord("X")].rating == pytest.approx(fit(finishes("XY XY YX"))[ord("X")].rating)


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_intervals_count_matches_not_pairs(size):
    orders = list(itertools.permutations(range(size))) * (2400 // math.factorial(size))
    estimates = fit([list(enumerate(order)) for order in orders])
    independent_pairs = Z_95 * ELO_PER_LOGIT * math.sqrt(4 * (size - 1) / size**2 / 2400)
    widening = margin(estimates[0]) / independent_pairs
    assert widening == pytest.approx(math.sqrt((size + 1) / 3), rel=0.01)


@pytest.mark.parametrize("size", [2, 5])
def test_intervals_cover_the_true_strength(size):
    assert 0.93 <= covered_share(uniform, size, games_each=60, fields=50) <= 0.97


def test_a_player_in_several_seats_plays_one_match_and_never_itself():
    estimates = fit([[(1, 1), (2, 2), (1, 3)], [(3, 1), (3, 2)]])
    assert [estimates[player].matches for player in (1, 2, 3)] == [1, 1, 1]
    assert estimates[1].rating == pytest.approx(estimates[2].rating)


def test_no_results_give_no_estimates():
    assert fit([]) == {}
