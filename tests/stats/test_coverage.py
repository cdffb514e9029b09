from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta, binom

from success_rates.stats.coverage import exact_coverage, expected_width
from success_rates.stats.intervals import METHODS, interval

# binom.coverage and binom.length, from R's binom 1.1
REFERENCE = pd.read_csv(Path(__file__).parents[1] / "reference/coverage.csv")


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"jeffreys", "modified-wilson"}))
def test_coverage_and_width_are_those_of_r(method):
    cases = REFERENCE[REFERENCE["method"] == method].groupby(["n", "alpha"])
    assert len(cases) == 10
    for (runs, alpha), rows in cases:
        for function, column in ((exact_coverage, "coverage"), (expected_width, "expected_width")):
            ours = function(runs, rows["p"], method, alpha)
            np.testing.assert_allclose(ours, rows[column], rtol=0, atol=1e-9)


def test_jeffreys_differs_from_r_only_by_reaching_0_and_1():
    for row in REFERENCE[REFERENCE["method"] == "jeffreys"].itertuples():
        gap = beta.ppf(row.alpha / 2, 0.5, row.n + 0.5)  # from 0 to R's lower limit at k = 0
        ends = binom.pmf([0, row.n], row.n, row.p)
        coverage = row.coverage + ends @ [row.p < gap, row.p > 1 - gap]
        arguments = (row.n, row.p, "jeffreys", row.alpha)
        assert exact_coverage(*arguments) == pytest.approx(coverage, abs=1e-9)
        assert expected_width(*arguments) == pytest.approx(row.expected_width + gap * ends.sum())


@pytest.mark.parametrize("rate", [0, 1e-5, 0.3, 1])
def test_leaving_out_implausible_counts_changes_nothing(rate):
    runs = 200_000
    counts = np.arange(runs + 1)
    lower, upper = interval(counts, runs)
    pmf = binom.pmf(counts, runs, rate)
    assert exact_coverage(runs, rate) == pytest.approx(pmf[(lower <= rate) & (rate <= upper)].sum())
    assert expected_width(runs, rate) == pytest.approx(pmf @ (upper - lower))


def test_clipping_narrows_walds_interval_near_the_ends():
    assert expected_width(10, 0.1, "wald", clip=True) < expected_width(10, 0.1, "wald") - 0.01


def test_from_eight_runs_the_default_never_dips_as_wilsons_does():
    for runs in range(8, 201):
        limits = np.ravel(
            [interval(range(runs + 1), runs), interval(range(runs + 1), runs, "wilson")]
        )
        rates = np.clip([limits - 1e-9, limits + 1e-9], 0, 1)  # the dips lie beside the limits
        assert exact_coverage(runs, rates, "wilson").min() < 0.84
        assert exact_coverage(runs, rates).min() > 0.909


@pytest.mark.parametrize("rate", [-0.1, 1.5, np.nan])
def test_a_rate_outside_0_to_1_is_refused(rate):
    with pytest.raises(ValueError, match="between 0 and 1"):
        exact_coverage(10, [0.5, rate])
