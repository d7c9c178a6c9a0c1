import itertools
import math
import random
import statistics

import choix
import pytest

from benchmarks.fields import Simulated
from benchmarks.ratings import covered_share, covered_shares, draw_field, uniform
from ladder.rating.fit import ELO_PER_LOGIT, Z_95, Result, fit, fit_results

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


def in_seats(tables, field):
    chance = random.Random(2)
    return [
        Result(list(zip(table, *field.play([table], chance), strict=True)), range(len(table)), deal)
        for deal, table in enumerate(tables)
    ]


def test_a_bot_is_not_credited_with_the_seat_that_it_mostly_had():
    tables = [(0, 1, 2)] * 1600 + [(1, 2, 0), (2, 0, 1)] * 400
    results = in_seats(tables, Simulated([1500] * 3, seat_edge=200))
    plain = fit(result.finish for result in results)
    assert plain[0].low > plain[2].high + 50
    estimates, seat_advantages = fit_results(results)
    assert seat_advantages == pytest.approx([100, 0, -100], abs=15)
    assert centred(estimates) == pytest.approx([0, 0, 0], abs=15)


def test_bots_that_never_changed_seats_cannot_be_told_from_their_seats():
    field = Simulated([1500, 1500])
    stuck = fit_results(in_seats([(0, 1)] * 1000, field)).estimates
    swapped = fit_results(in_seats([(0, 1), (1, 0)] * 500, field)).estimates
    assert margin(stuck[0]) > 10 * margin(swapped[0])


def test_a_seat_keeps_its_number_when_another_is_left_out():
    orders = [[(1, 1), (2, 2)], [(2, 1), (1, 2)]] * 20
    results = [Result(finish, [0, 2], deal) for deal, finish in enumerate(orders)]
    first, unknown, last = fit_results(results).seat_advantages
    assert first > 100 and unknown == pytest.approx(0) and last < -100


def test_a_result_repeated_on_one_deal_narrows_no_interval():
    results = in_seats([(0, 1), (1, 0)] * 200, Simulated([1450, 1550]))
    once, thrice = (fit_results(results * times).estimates[0] for times in (1, 3))
    assert margin(thrice) == pytest.approx(margin(once), rel=0.03)


def test_a_bot_far_from_a_close_field_is_not_drawn_into_it():
    tables = [*itertools.permutations(range(21), 2)] * 4
    results = in_seats(tables, Simulated([1500] * 20 + [2100]))
    plain = fit(result.finish for result in results)[20]
    learnt = fit_results(results).estimates[20]
    assert learnt.low < 2100 < learnt.high
    assert learnt.rating == pytest.approx(plain.rating, abs=50)


@pytest.mark.parametrize(
    "case", ["The ladder's", "Sets, luck stays with the seat", "Sets, luck stays with the bot"]
)
def test_intervals_cover_the_true_strength_on_a_young_two_seat_ladder(case):
    (share,) = covered_shares(case, size=2, ages=(30,), fields=60)
    assert 0.93 <= share <= 0.97
