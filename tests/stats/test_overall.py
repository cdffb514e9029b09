import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.contingency_tables import StratifiedTable

from success_rates.stats.overall import compare_overall

CELL = st.integers(1, 60)


@given(st.lists(st.tuples(CELL, CELL, CELL, CELL), min_size=1, max_size=8))
def test_p_is_that_of_statsmodels_and_the_sides_can_be_swapped(cells):
    k1, failed1, k2, failed2 = np.transpose(cells)
    first, second = (k1, k1 + failed1), (k2, k2 + failed2)
    difference, lower, upper, p = compare_overall(*first, *second)
    tables = StratifiedTable([np.reshape(table, (2, 2)) for table in cells])
    assert p == pytest.approx(tables.test_null_odds(correction=False).pvalue, abs=1e-7)
    assert compare_overall(*second, *first) == pytest.approx((-difference, -upper, -lower, p))


def test_the_difference_is_a_weighted_mean_and_not_that_of_the_totals():
    # The first leads on both problems, but made most of its runs on the hard one.
    result = compare_overall([9, 30], [10, 100], [80, 1], [100, 10])
    assert result.difference == pytest.approx((0.1 + 0.2) / 2)


def test_one_problem_has_the_textbook_standard_error():
    result = compare_overall(30, 80, 12, 50)
    error = np.sqrt(0.375 * 0.625 / 80 + 0.24 * 0.76 / 50)
    assert result.upper - result.difference == pytest.approx(1.959964 * error)


def test_a_problem_that_no_run_solves_leaves_p_as_it_is():
    without = compare_overall([20, 9], 30, [12, 8], 30)
    assert compare_overall([20, 9, 0, 30], 30, [12, 8, 0, 30], 30).p_value == without.p_value


@pytest.mark.parametrize("successes", [[0, 0], [25, 25], [0, 25]])
def test_runs_that_all_agree_leave_a_difference_open(successes):
    result = compare_overall(successes, 25, successes, 25)
    assert result == pytest.approx((0, -0.071348, 0.071348, 1), abs=1e-6)


@pytest.mark.parametrize(
    ("first", "second", "runs", "most"),
    [
        ([0.1, 0.3, 0.5, 0.6, 0.8, 0.95], [0.05, 0.2, 0.4, 0.5, 0.7, 0.9], (30, 30), 0.97),
        ([0.4, 0.6, 0.7], [0.2, 0.4, 0.5], (10, 40), 0.97),
        ([0.5] * 24, [0.4] * 24, (5, 5), 0.97),
        ([0, 0.05, 0.02], [0, 0.01, 0.01], (30, 30), 1),
        ([0, 0.8, 0.3], [0, 0.3, 0.6], (50, 50), 1),  # unequal differences widen the interval
    ],
)
def test_the_interval_covers_about_as_it_claims(first, second, runs, most):
    random, truth, (n1, n2) = np.random.default_rng(1), np.mean(first) - np.mean(second), runs
    results = [
        compare_overall(random.binomial(n1, first), n1, random.binomial(n2, second), n2)
        for _ in range(600)
    ]
    assert 0.92 <= np.mean([result.lower <= truth <= result.upper for result in results]) <= most


def test_impossible_counts_are_refused():
    with pytest.raises(ValueError, match="31/30"):
        compare_overall([1, 31], 30, [1, 2], 30)
    with pytest.raises(ValueError, match="at least one"):
        compare_overall([], [], [], [])
