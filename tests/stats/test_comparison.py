from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.stats import beta, fisher_exact
from statsmodels.stats.multitest import multipletests

from success_rates.stats.comparison import Family, compare, compare_many, fisher_p, is_significant

REFERENCE = Path(__file__).parents[1] / "reference"
COUNTS = st.one_of(st.integers(1, 30), st.integers(1, 5000)).flatmap(
    lambda runs: st.tuples(st.integers(0, runs), st.just(runs))
)
ALPHAS = st.sampled_from([0.5, 0.1, 0.05, 0.001, 1e-9])


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ((29, 50, 12, 50), (0.34, 0.12952, 0.52322, 0.0010238)),
        ((15, 15, 15, 15), (0, -0.21802, 0.21802, 1)),
        ((1, 10, 3, 300), (0.09, -0.013196, 0.43524, 0.24698)),
    ],
)
def test_known_results(counts, expected):
    assert compare(*counts) == pytest.approx(expected, rel=5e-5)


def test_results_are_those_of_rs_melded_test():
    """R finds a limit to 3e-5, and p to 2e-10."""
    for alpha, rows in pd.read_csv(REFERENCE / "melded.csv").groupby("alpha"):
        _, lower, upper, p_values = compare_many(rows.k1, rows.n1, rows.k2, rows.n2, alpha)
        np.testing.assert_allclose([lower, upper], [rows.lower, rows.upper], rtol=0, atol=4e-5)
        np.testing.assert_allclose(p_values, rows.p_value, rtol=1e-6, atol=3e-10)


def test_with_equal_runs_p_is_that_of_rs_fisher_test():
    rows = pd.read_csv(REFERENCE / "two_sample.csv").query("n1 == n2")
    assert len(rows) > 5
    np.testing.assert_allclose(fisher_p(rows.k1, rows.n1, rows.k2, rows.n2), rows.fisher_p, 1e-8)


@pytest.mark.parametrize("alpha", [0.05, 1e-8])
@pytest.mark.parametrize("counts", [(1, 2, 3, 10**6), (5, 5, 0, 900), (3493, 50_000, 305, 5000)])
def test_the_lower_limit_leaves_half_of_alpha_even_far_out(counts, alpha):
    k1, n1, k2, n2 = counts
    lower, second = compare(*counts, alpha).lower, beta(k2 + 1, n2 - k2)
    ends = max(-lower, second.ppf(1e-18)), second.isf(1e-18)
    tail, _ = quad(lambda y: second.pdf(y) * beta.cdf(y + lower, k1, n1 - k1 + 1), *ends, epsabs=0)
    assert tail == pytest.approx(alpha / 2, rel=1e-5)


@given(COUNTS, COUNTS)
def test_p_is_twice_scipys_smaller_tail(first, second):
    (k1, n1), (k2, n2) = first, second
    tails = (
        fisher_exact([[k1, n1 - k1], [k2, n2 - k2]], side).pvalue for side in ("less", "greater")
    )
    assert fisher_p(*first, *second) == pytest.approx(min(1, 2 * min(tails)), rel=1e-8, abs=1e-250)


def test_p_is_scipys_at_millions_of_runs():
    p = 2 * fisher_exact([[600_000, 1_400_000], [902_000, 2_098_000]], "less").pvalue
    assert fisher_p(600_000, 2_000_000, 902_000, 3_000_000) == pytest.approx(p, rel=1e-6)


@given(st.lists(st.tuples(COUNTS, COUNTS), min_size=1, max_size=4), ALPHAS)
def test_many_at_once_are_each_as_alone(sides, alpha):
    tables = [(*first, *second) for first, second in sides * 2]
    alone = [compare(*table, alpha) for table in tables]
    np.testing.assert_allclose(
        np.transpose(compare_many(*np.transpose(tables), alpha)), alone, atol=1e-12
    )


@given(COUNTS, COUNTS)
def test_swapping_the_sides_only_flips_the_sign(first, second):
    difference, lower, upper, p = compare(*first, *second)
    assert compare(*second, *first) == pytest.approx((-difference, -upper, -lower, p))


def test_a_p_equal_to_alpha_is_not_significant():
    # 2 of the 20 ways to place three successes are as extreme.
    tied, clear = compare(3, 3, 0, 3, 0.1), compare(3, 3, 0, 3, 0.1001)
    assert not is_significant(tied.p_value, 0.1)
    assert is_significant(clear.p_value, 0.1001)
    assert tied.lower <= 0 < clear.lower


def test_a_family_is_bonferronis_of_statsmodels():
    p, family = np.random.default_rng(1).uniform(size=40) ** 4, Family(0.05, 40)
    rejected, adjusted, _, level = multipletests(p, method="bonferroni")
    assert family.level == level
    assert 0 < rejected.sum() < 40
    np.testing.assert_array_equal(family.significant(p), rejected)
    np.testing.assert_allclose(family.adjusted(p), adjusted)


def test_stopping_at_a_width_costs_a_third_of_the_level():
    family = Family(0.06, 2, stopped_at_width=True)
    assert family.level == pytest.approx(0.02)
    assert family.adjusted([0.01, 0.9]) == pytest.approx([0.03, 1])


def test_impossible_counts_are_refused():
    with pytest.raises(ValueError, match="11/10"):
        compare(1, 10, 11, 10)
