from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2
from statsmodels.stats.proportion import proportion_confint

from success_rates.stats.intervals import METHODS, interval

ROOT = Path(__file__).parents[2]
PLAIN_METHODS = [method for method in METHODS if method != "modified-wilson"]

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
counts = st.integers(1, 10**6).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))
methods = st.sampled_from(METHODS)
alphas = st.floats(0.001, 0.3)


@pytest.mark.parametrize("method", PLAIN_METHODS)
def test_limits_are_those_of_r(method):
    """R 4.5.3: binom::binom.confint(k, n, 1 - alpha), and qbeta for Jeffreys."""
    reference = pd.read_csv(ROOT / "tests/reference/intervals.csv").set_index("method").loc[method]
    reference = reference.reset_index()
    if method == "jeffreys":  # R's bare quantiles do not reach the ends
        reference.loc[reference["k"] == 0, "lower"] = 0
        reference.loc[reference["k"] == reference["n"], "upper"] = 1
    for alpha, rows in reference.groupby("alpha"):
        limits = interval(rows["k"], rows["n"], method, alpha, clip=False)
        np.testing.assert_allclose(limits, [rows["lower"], rows["upper"]], rtol=0, atol=1e-9)


@pytest.mark.parametrize(("runs", "few"), [(30, 2), (50, 2), (51, 3), (10_000, 3)])
def test_the_default_is_wilsons_with_poissons_limit_for_a_few_successes_or_failures(runs, few):
    k = np.arange(runs + 1)
    lower, _ = proportion_confint(k, runs, method="wilson")
    lower[1 : few + 1] = chi2.ppf(0.05, 2 * k[1 : few + 1]) / (2 * runs)
    np.testing.assert_allclose(interval(k, runs), [lower, 1 - lower[::-1]], rtol=0, atol=1e-12)
    assert interval(1, 30) == pytest.approx((0.0017098, 0.16670), rel=3e-5)


def test_the_papers_counts_give_its_table_3():
    printed = pd.read_csv(ROOT / "data/paper/table3.csv")
    ours = [interval(row.k, row.n, row.method, row.alpha) for row in printed.itertuples()]
    assert np.size(ours) == 48
    np.testing.assert_allclose(ours, printed[["lower", "upper"]], rtol=0, atol=1.5e-6)


@seeded
@given(counts, st.sampled_from(PLAIN_METHODS), alphas)
def test_limits_are_those_of_statsmodels(counts, method, alpha):
    names = {"wald": "normal", "clopper-pearson": "beta", "agresti-coull": "agresti_coull"}
    lower, upper = proportion_confint(*counts, alpha, names.get(method, method))
    expected = (0 if counts[0] == 0 else lower, 1 if counts[0] == counts[1] else upper)
    np.testing.assert_allclose(interval(*counts, method, alpha), expected, rtol=0, atol=1e-9)


@seeded
@given(counts, methods, alphas)
def test_more_confidence_never_narrows_an_interval(counts, method, alpha):
    narrow, wide = interval(*counts, method, alpha), interval(*counts, method, alpha / 2)
    assert 0 <= wide.lower <= narrow.lower <= narrow.upper <= wide.upper <= 1


@seeded
@given(st.integers(1, 300), methods, alphas)
def test_limits_rise_with_the_successes(runs, method, alpha):
    assert np.diff(interval(np.arange(runs + 1), runs, method, alpha)).min() >= 0


@seeded
@given(counts, alphas)
def test_agresti_coull_contains_wilson_which_contains_the_estimate(counts, alpha):
    outer, inner = (interval(*counts, method, alpha) for method in ("agresti-coull", "wilson"))
    assert outer.lower - 1e-12 <= inner.lower <= counts[0] / counts[1]
    assert counts[0] / counts[1] <= inner.upper <= outer.upper + 1e-12


@pytest.mark.parametrize("method", ["modified-wilson", "wilson", "clopper-pearson", "jeffreys"])
def test_limits_reach_0_and_1_exactly(method):
    runs = np.arange(1, 500)
    assert (interval(0, runs, method, clip=False).lower == 0).all()
    assert (interval(runs, runs, method, clip=False).upper == 1).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((11, 10), "11/10"),
        ((-1, 10), "-1/10"),
        ((0, 0), "at least one run"),
        ((1.5, 10), "whole numbers"),
        ((1, 10, "exact"), "unknown method 'exact'"),
        ((1, 10, "wilson", 1.0), "alpha"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        interval(*arguments)
