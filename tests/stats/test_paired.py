import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from statsmodels.stats.contingency_tables import mcnemar

from success_rates.stats.paired import compare_paired, sign_p

SOME = st.integers(0, 200)


@given(SOME, SOME, st.integers(1, 200))
def test_p_is_that_of_statsmodels_and_the_sides_can_be_swapped(first, second, alike):
    pairs = first + second + alike
    difference, lower, upper, p = compare_paired(first, second, pairs)
    assert p == pytest.approx(mcnemar([[alike, first], [second, 0]], exact=True).pvalue)
    assert -1 < lower < difference < upper < 1
    assert compare_paired(second, first, pairs) == pytest.approx((-difference, -upper, -lower, p))


def test_a_known_result():
    assert compare_paired(11, 0, 50) == pytest.approx((0.22, 0.082937, 0.35961, 0.00097656), 1e-5)


@pytest.mark.parametrize("pairs", [1, 50, 10**6])
def test_pairs_that_all_agree_leave_open_what_no_success_does(pairs):
    upper = binomtest(0, pairs).proportion_ci().high
    assert compare_paired(0, 0, pairs) == pytest.approx((0, -upper, upper, 1), rel=1e-6)
    assert compare_paired(pairs, 0, pairs).upper == 1


def test_the_sign_test_is_scipys():
    expected = [binomtest(9, 11).pvalue, binomtest(0, 6).pvalue, 1, 1]
    assert sign_p([9, 0, 4, 0], [2, 6, 4, 0]) == pytest.approx(expected)


def test_impossible_counts_are_refused():
    with pytest.raises(ValueError, match="6 and 5 pairs are more than all 10"):
        compare_paired(6, 5, 10)
