from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import fisher_exact
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep

from success_rates.stats.comparison import compare, fisher_p, holm, is_significant

REFERENCE = pd.read_csv(Path(__file__).parents[1] / "reference/two_sample.csv")
COUNTS = st.one_of(st.integers(1, 30), st.integers(1, 5000)).flatmap(
    lambda runs: st.tuples(st.integers(0, runs), st.just(runs))
)
seeded = settings(derandomize=True, deadline=None, max_examples=150)


def test_newcombes_interval_for_a_known_case():
    result = compare(63, 93, 38, 92)
    assert (result.lower, result.upper) == pytest.approx((0.12116, 0.39286), abs=5e-6)


@pytest.mark.parametrize("case", [*REFERENCE.itertuples()], ids=lambda c: f"{c.k1}/{c.n1}-{c.k2}")
def test_p_is_that_of_rs_fisher_test(case):
    p = compare(case.k1, case.n1, case.k2, case.n2).p_value
    assert p == pytest.approx(case.fisher_p, rel=1e-8, abs=0)


@seeded
@given(COUNTS, COUNTS)
def test_results_are_those_of_scipy_and_statsmodels(first, second):
    (k1, n1), (k2, n2) = first, second
    result = compare(k1, n1, k2, n2, alpha=0.01)
    p = fisher_exact([[k1, n1 - k1], [k2, n2 - k2]]).pvalue
    assert result.p_value == pytest.approx(p, rel=1e-8, abs=1e-250)
    limits = confint_proportions_2indep(k1, n1, k2, n2, method="newcomb", alpha=0.01)
    assert (result.lower, result.upper) == pytest.approx(limits, abs=1e-9)


def test_p_is_scipys_at_millions_of_runs():
    p = fisher_exact([[600_000, 1_400_000], [902_000, 2_098_000]]).pvalue
    assert fisher_p(600_000, 2_000_000, 902_000, 3_000_000) == pytest.approx(p, rel=1e-6)


@seeded
@given(COUNTS, COUNTS)
def test_swapping_the_sides_only_flips_the_sign(first, second):
    difference, lower, upper, p = compare(*first, *second)
    assert compare(*second, *first) == (-difference, -upper, -lower, p)


def test_a_p_equal_to_alpha_is_not_significant():
    p = fisher_p(3, 3, 0, 3)  # 2 of the 20 ways to place three successes
    assert not is_significant(p, 0.1)
    assert is_significant(p, 0.1001)


def test_holm_is_that_of_statsmodels():
    p = np.random.default_rng(1).uniform(size=40).round(1) ** 4
    np.testing.assert_allclose(holm(p), multipletests(p, method="holm")[1])


def test_impossible_counts_are_refused():
    with pytest.raises(ValueError, match="11/10"):
        compare(1, 10, 11, 10)
