from fractions import Fraction
from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, binomtest

from success_rates.stats.bounded import chance_of_mean_below, lowest_mean, tally


@pytest.mark.parametrize("alpha", [0.5, 0.05, 1e-9])
@pytest.mark.parametrize(("k", "n"), [(0, 5), (1, 1), (3, 20), (1, 10**6), (10**6, 10**6)])
def test_zeros_and_ones_give_clopper_and_pearsons_limit(k, n, alpha):
    (lower,) = lowest_mean(np.array([0.0, 1]), np.array([n - k, k]), 0, alpha)
    expected = binomtest(k, n).proportion_ci(1 - alpha).low
    assert lower == pytest.approx(expected, abs=1e-5 * min(expected, 1 - expected) + 2e-12)


@pytest.mark.parametrize(
    ("won", "lost", "tied"), [(11, 0, 39), (2, 3, 0), (400, 0, 5), (5300, 5000, 10**6)]
)
def test_on_pairs_the_tail_is_mcnemars_to_many_digits(won, lost, tied):
    (tail,) = chance_of_mean_below(np.array([1.0, -1, 0]), np.array([won, lost, tied]), -1, 0)
    assert tail == pytest.approx(binom.cdf(lost, won + lost, 0.5), rel=1e-7, abs=0)


@given(st.sets(st.integers(1, 1000), min_size=1, max_size=25), st.integers(1, 999))
def test_the_tail_is_the_exact_one_of_a_b_spline(values, mean):
    """For distinct values it is a divided difference, which fractions compute without error."""
    knots = [Fraction(value - mean) for value in (0, *values)]
    exact = sum(prod(c / (c - other) for other in knots if other != c) for c in knots if c < 0)
    (tail,) = chance_of_mean_below(np.array([*values], float), np.ones(len(values)), 0, mean)
    assert tail == pytest.approx(float(exact), rel=1e-7, abs=0)


@pytest.mark.parametrize("skew", [1, 8])
def test_a_grid_for_very_many_values_keeps_the_mean_and_barely_widens(skew):
    values = np.random.default_rng(1).random(2000) ** skew
    grid, counts = tally(values)
    assert grid.size <= 256
    assert (counts.sum(), grid @ counts) == pytest.approx((2000, values.sum()))
    exact = values.mean() - lowest_mean(values, np.ones(2000), 0, 0.05)
    assert exact <= values.mean() - lowest_mean(grid, counts, 0, 0.05) <= 1.001 * exact
