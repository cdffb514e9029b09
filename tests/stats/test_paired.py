import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from scipy.special import xlogy
from scipy.stats import multinomial, norm
from statsmodels.stats.contingency_tables import mcnemar

from success_rates.stats.paired import compare_paired

SOME = st.integers(0, 200)


@given(SOME, SOME, st.integers(1, 200))
def test_p_is_that_of_statsmodels_and_the_sides_can_be_swapped(first, second, alike):
    pairs = first + second + alike
    difference, lower, upper, p = compare_paired(first, second, pairs)
    assert p == pytest.approx(mcnemar([[alike, first], [second, 0]], exact=True).pvalue)
    assert -1 < lower < difference < upper < 1
    assert compare_paired(second, first, pairs) == (-difference, -upper, -lower, p)


@pytest.mark.parametrize(("first", "second", "pairs"), [(1, 7, 21), (11, 0, 50), (30, 22, 400)])
def test_the_score_statistic_is_critical_at_both_limits(first, second, pairs):
    """The likelihood is maximized numerically here, and not by the formula."""
    result = compare_paired(first, second, pairs, alpha=0.1)
    for limit in (result.lower, result.upper):
        counts = [first, second, pairs - first - second]
        chance = minimize_scalar(
            lambda q, d=limit, k=counts: -xlogy(k, [q + d, q, 1 - 2 * q - d]).sum(),
            bounds=(max(0, -limit), (1 - limit) / 2),
            options={"xatol": 1e-10},
        ).x
        deviation = np.sqrt(pairs * (2 * chance + limit - limit**2))
        assert abs(first - second - pairs * limit) / deviation == pytest.approx(norm.ppf(0.95))


def test_the_interval_covers_about_as_it_claims():
    pairs = 30
    tables = np.array([(a, b, pairs - a - b) for a in range(31) for b in range(31 - a)])
    _, lower, upper, _ = np.transpose([compare_paired(a, b, pairs) for a, b, _ in tables])
    coverages = [
        multinomial.pmf(tables, pairs, [a, b, alike]) @ ((lower <= a - b) & (a - b <= upper))
        for a, b, alike in np.random.default_rng(1).dirichlet([1, 1, 2], 200)
    ]
    assert np.mean(coverages) == pytest.approx(0.95, abs=0.005)
    assert min(coverages) > 0.92


def test_pairs_that_all_agree_leave_a_difference_open():
    assert compare_paired(0, 0, 50) == pytest.approx((0, -0.071348, 0.071348, 1), abs=1e-6)
    assert compare_paired(5, 0, 5).upper == 1


def test_impossible_counts_are_refused():
    with pytest.raises(ValueError, match="6 and 5 pairs are more than all 10"):
        compare_paired(6, 5, 10)
