import pytest

from ladder.rating.elo import expected_score, rating_changes


@pytest.mark.parametrize(
    ("before", "places", "after"),
    [
        # The two-seat rows are published with the multielo package.
        ([1200, 1000], [1, 2], [1207.68809835, 992.31190165]),
        ([900, 1000], [1, 2], [920.48207999, 979.51792001]),
        ([1200, 900, 1000], [1, 2, 3], [1206.25972209, 907.82536708, 985.91491083]),
        (
            [1700, 1600, 1500, 1400, 1300],
            [3, 1, 1, 5, 4],
            [1690.736614, 1607.129861, 1512.0, 1388.870139, 1301.263386],
        ),
    ],
)
def test_updates_match_the_reference_figures(before, places, after):
    changes = rating_changes(before, places)
    assert [a + b for a, b in zip(before, changes, strict=True)] == pytest.approx(after, abs=1e-6)
    assert sum(changes) == pytest.approx(0, abs=1e-9)


def test_expectations_match_wikipedias_worked_example():
    expected = [expected_score(1613, other) for other in (1609, 1477, 1388, 1586, 1720)]
    assert expected == pytest.approx([0.505756, 0.686300, 0.785027, 0.538778, 0.350705], abs=1e-6)
    assert round(1613 + 32 * (2.5 - sum(expected))) == 1601


def test_a_tie_among_equals_changes_nothing():
    assert rating_changes([1500] * 4, [1] * 4) == [0] * 4


@pytest.mark.parametrize(("ratings", "places"), [([1500], [1]), ([1500, 1500], [1, 2, 3])])
def test_an_impossible_table_is_refused(ratings, places):
    with pytest.raises(ValueError, match="at least two seats"):
        rating_changes(ratings, places)
