import pytest
from scipy.stats import binomtest

from ladder.milestones import scoring
from ladder.milestones.scoring import Tally, Tier


@pytest.mark.parametrize(("won", "played"), [(0, 10), (42, 60), (60, 60), (1, 1)])
def test_the_interval_is_wilsons(won, played):
    expected = binomtest(won, played).proportion_ci(method="wilson")
    assert Tally(won, played).interval == pytest.approx((expected.low, expected.high), abs=1e-6)


def test_a_true_75_percent_bot_misses_70_percent_of_60_games_15_times_in_100():
    chances = {row.true_rate: row.chance for row in scoring.odds(60, [0.7])}
    assert 1 - chances[0.75] == pytest.approx(0.1486, abs=1e-3)
    assert scoring.odds(5, [1])[-1] == (1, 1, 1)


@pytest.mark.parametrize(
    ("won", "opponent", "points"), [(29.5, 1, 0), (30, 1, 1), (41.5, 1, 1), (42, 1, 2), (42, 2, 5)]
)
def test_a_rate_gets_the_best_tier_that_it_reaches(won, opponent, points):
    tiers = [Tier(0.5, 1), Tier(0.7, 2), Tier(0.6, 5, opponent=2)]
    assert Tally(won, 60).points(tiers, opponent) == points


@pytest.mark.parametrize(
    ("own", "theirs", "score"), [(1, [2, 2], 1), (1, [1, 3], 0.5), (2, [1, 3], 0)]
)
def test_a_game_is_won_by_finishing_ahead_of_every_opponent(own, theirs, score):
    assert scoring.score(own, theirs) == score
