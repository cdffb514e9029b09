import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm, ttest_1samp
from statsmodels.stats.contingency_tables import StratifiedTable

from success_rates.stats.comparison import single
from success_rates.stats.overall import allow_for_seeds, compare_overall, compare_overall_many
from success_rates.stats.paired import compare_paired_many

CELL = st.integers(0, 60)


def test_a_known_result():
    result = compare_overall([23, 50, 0], 50, [14, 45, 0], 50)
    assert result == pytest.approx((0.093333, 0.020343, 0.17662, 0.01122), rel=5e-5)


@settings(max_examples=40)
@given(st.lists(st.tuples(CELL, CELL, CELL, CELL), min_size=1, max_size=8))
def test_the_sides_can_be_swapped_and_a_problem_without_runs_is_left_out(cells):
    k1, failed1, k2, failed2 = np.transpose(cells)
    first, second = (k1, np.maximum(1, k1 + failed1)), (k2, np.maximum(1, k2 + failed2))
    difference, lower, upper, p = compare_overall(*first, *second)
    assert -1 <= lower <= difference <= upper <= 1
    swapped = np.column_stack([[*second, *first], [3, 5, 0, 0]])[:, None]
    assert single(compare_overall_many(*swapped)) == pytest.approx((-difference, -upper, -lower, p))


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(10, 50), st.integers(10, 50)), min_size=1, max_size=8))
def test_with_equal_sizes_p_is_statsmodels_less_half_a_success(counts):
    tables = StratifiedTable([np.array([[a, 60 - a], [b, 60 - b]]) for a, b in counts])
    k1, k2 = np.transpose(counts)
    lead, score = abs(k1.sum() - k2.sum()), np.sqrt(tables.test_null_odds().statistic)
    expected = 2 * norm.sf(score * (1 - 0.5 / lead)) if lead else 1
    assert compare_overall(k1, 60, k2, 60).p_value == pytest.approx(expected, abs=1e-7)


def test_the_difference_is_a_weighted_mean_and_not_that_of_the_totals():
    # The first leads on both problems, but made most of its runs on the hard one.
    result = compare_overall([9, 30], [10, 100], [80, 1], [100, 10])
    assert result.difference == pytest.approx((0.1 + 0.2) / 2)


def test_the_correction_widens_rs_score_interval_by_half_a_run():
    uncorrected = np.array([-0.50731, -0.14890])  # PropCIs::diffscoreci
    limits = compare_overall(12, 50, 29, 50)[1:3]
    assert limits == pytest.approx(uncorrected + np.array([-0.01, 0.01]), abs=0.002)


def test_a_problem_that_no_run_solves_leaves_p_as_it_is():
    without = compare_overall([20, 9], 30, [12, 8], 30)
    assert compare_overall([20, 9, 0, 30], 30, [12, 8, 0, 30], 30).p_value == pytest.approx(
        without.p_value
    )
    lopsided = compare_overall([20, 15], 30, [100, 900], 1000).p_value
    assert compare_overall([20, 15, 0], 30, [100, 900, 0], 1000).p_value == pytest.approx(lopsided)


@pytest.mark.parametrize("successes", [[0, 0], [25, 25], [0, 25]])
def test_runs_that_all_agree_leave_a_difference_open(successes):
    result = compare_overall(successes, 25, successes, 25)
    assert (result.difference, result.p_value) == (0, 1)
    assert 0.07 < result.upper == pytest.approx(-result.lower)


def over_seeds(won, lost, problems):
    pooled = compare_paired_many(sum(won), sum(lost), problems * len(won))
    return single(allow_for_seeds(pooled, [won], [lost], [[problems] * len(won)], 0.05))


def test_seeds_that_serve_all_problems_give_at_least_students_interval():
    won, lost = np.array([28, 14, 25, 18]), np.array([12, 11, 12, 13])
    result, student = over_seeds(won, lost, 100), ttest_1samp((won - lost) / 100, 0)
    lower, upper = student.confidence_interval()
    assert result.lower <= lower + 1e-12 < upper - 1e-12 <= result.upper
    assert result.p_value >= student.pvalue - 1e-12 > compare_paired_many(85, 48, 400).p_value


@pytest.mark.parametrize(("won", "lost"), [(0, 0), (2, 0), (2, 1)])
def test_a_seed_that_decides_all_problems_counts_as_one_pair(won, lost):
    seeds = np.repeat([1, -1, 0], [won, lost, 15 - won - lost])
    result = over_seeds(24 * (seeds > 0), 24 * (seeds < 0), 24)
    assert result == pytest.approx(single(compare_paired_many(won, lost, 15)))


def test_seeds_that_agree_leave_the_pairs_result_and_one_seed_shows_nothing():
    assert over_seeds([4] * 6, [0] * 6, 10) == pytest.approx(single(compare_paired_many(24, 0, 60)))
    assert over_seeds([12], [0], 30) == (0.4, -1, 1, 1)


def test_impossible_counts_are_refused():
    with pytest.raises(ValueError, match="31/30"):
        compare_overall([1, 31], 30, [1, 2], 30)
    with pytest.raises(ValueError, match="at least one"):
        compare_overall([], [], [], [])
