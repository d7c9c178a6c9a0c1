"""The published figures are those of fastchess's tests, with the counts ordered worst first."""

import numpy as np
import pytest

from benchmarks.sprt_errors import measure, simulate, simulated_sets
from ladder.rating.sprt import MAX_ELO, Sprt, Verdict, empty_counts, estimate, half_points


@pytest.mark.parametrize(
    ("counts", "elo0", "elo1", "llr", "verdict"),
    [
        ([21184, 40708, 21404], 0.5, 2.5, -1.5719, Verdict.UNDECIDED),
        ([57030, 106593, 57433], 0, 2, -2.5930, Verdict.UNDECIDED),
        ([223, 9863, 21279, 10037, 246], 0.5, 2.5, -3.0741, Verdict.NOT_STRONGER),
        ([871, 26175, 55983, 26678, 821], 0, 2, -4.9787, Verdict.NOT_STRONGER),
    ],
)
def test_published_likelihood_ratios(counts, elo0, elo1, llr, verdict):
    test = Sprt(elo0, elo1)
    assert test.llr(counts) == pytest.approx(llr, abs=1e-4)
    assert test.bounds == pytest.approx((-2.944439, 2.944439))
    assert test.verdict(llr) == verdict


@pytest.mark.parametrize(
    ("counts", "elo", "margin", "superiority"),
    [
        ([96, 111, 136], 40.70, 30.43, 99.60),
        ([34, 54, 63, 64, 75], 55.58, 27.65, 100.00),
        ([332, 433, 498, 333, 334], -8.64, 10.33, 5.05),
    ],
)
def test_published_estimates(counts, elo, margin, superiority):
    found = estimate(counts)
    assert (found.elo, found.margin, 100 * found.superiority) == pytest.approx(
        (elo, margin, superiority), abs=0.005
    )
    assert (found.low, found.high) == pytest.approx((elo - margin, elo + margin), abs=1)


def test_a_sweep_and_a_run_of_ties_still_have_an_interval_and_a_verdict():
    sweep, ties = [0, 0, 0, 0, 60], [0, 0, 60, 0, 0]
    found = estimate(sweep)
    assert (found.elo, found.high) == pytest.approx((MAX_ELO, MAX_ELO))
    assert 400 < found.low < 700
    assert estimate(sweep[::-1]).high == pytest.approx(-found.low)
    assert -20 < estimate(ties).low < -5 < 5 < estimate(ties).high < 20
    verdicts = [Sprt().verdict(llr) for llr in Sprt().llr([sweep, ties])]
    assert verdicts == [Verdict.STRONGER, Verdict.NOT_STRONGER]


def test_half_points_count_rivals_beaten_and_tied():
    assert [half_points([3, 1, 1, 5, 4], seat) for seat in range(5)] == [4, 7, 7, 0, 2]
    assert [len(empty_counts(players)) for players in (2, 5)] == [5, 41]


@pytest.mark.parametrize("settings", [{"elo1": 0}, {"elo1": float("nan")}, {"alpha": 0}])
def test_a_senseless_test_is_refused(settings):
    with pytest.raises(ValueError, match="must be"):
        Sprt(**settings)


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_the_simulated_bot_is_as_strong_as_asked(players):
    sets = simulated_sets(np.random.default_rng(1), 20_000, players, elo=80)
    counts = np.bincount(sets, minlength=len(empty_counts(players)))
    assert estimate(counts.tolist()).elo == pytest.approx(80, abs=4)


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_the_error_rates_hold_at_every_table_size(players):
    test = Sprt(0, 80)
    # 9% is two and a half standard errors above the promised 5%.
    assert simulate(test, players, test.elo0, runs=200)[0] < 0.09
    assert simulate(test, players, test.elo1, runs=200)[0] > 0.91


@pytest.mark.parametrize("elo", [0, 40, 80])
@pytest.mark.parametrize("max_games", [60, 20_000])
def test_the_interval_holds_the_truth_however_a_run_stops(elo, max_games):
    assert 0.93 <= measure(Sprt(0, 80), 2, elo, 1500, max_games).covered <= 0.97


def test_a_pass_moves_the_interval_down_and_a_failure_moves_it_up():
    test, passed = Sprt(), [20, 40, 200, 70, 30]
    assert test.verdict(test.llr(passed)) == Verdict.STRONGER
    found, fixed = test.estimate(passed), estimate(passed)
    assert found.low < fixed.low - 1
    assert found.elo == fixed.elo < found.high < fixed.high
    mirrored = Sprt(-20, 0).estimate(passed[::-1])
    assert (mirrored.low, mirrored.high) == pytest.approx((-found.high, -found.low), abs=0.01)


@pytest.mark.parametrize("counts", [[0, 0, 0, 0, 0], [0, 0, 20, 0, 0], [2, 3, 9, 4, 2]])
def test_a_run_that_could_not_yet_have_stopped_has_the_usual_interval(counts):
    assert Sprt().estimate(counts) == pytest.approx(tuple(estimate(counts)), rel=0.1)


def test_a_sweep_that_stopped_the_test_keeps_its_interval():
    found = Sprt().estimate([0, 0, 0, 0, 53])
    assert 400 < found.low < 700
    assert found.high == pytest.approx(MAX_ELO)
