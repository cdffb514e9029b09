from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from analysis.exact_grids import PAPER_METHODS, exact_grid, rate_grid
from analysis.resampling import (
    bank_performance,
    bootstrap_successes,
    coverage_noise,
    pseudo_bank_performance,
    pseudo_bank_variance,
    rms_difference,
)

REFERENCE = Path(__file__).parents[1] / "reference"


@pytest.mark.parametrize(
    ("measure", "column"), [("coverage", "coverage"), ("width", "expected_width")]
)
def test_the_exact_grid_is_that_of_r(measure, column):
    """R 4.5.3: binom::binom.coverage(p, n) and binom::binom.length(p, n)."""
    reference = pd.read_csv(REFERENCE / "coverage.csv").query("alpha == 0.05")
    expected = reference.pivot(index=["n", "p"], columns="method", values=column)
    grid = exact_grid(measure, sorted(set(reference["n"])), sorted(set(reference["p"])))
    np.testing.assert_allclose(
        grid.loc[expected.index], expected[list(PAPER_METHODS)], rtol=0, atol=1e-9
    )


@pytest.mark.parametrize("runs", [1, 30, 1000])
def test_bootstrapped_counts_have_the_binomial_moments_even_from_a_sorted_bank(runs):
    labels = np.arange(1000) < 300
    successes = bootstrap_successes(labels, runs, np.random.default_rng(1), resamples=9_999)
    assert len(successes) == 9_999
    assert successes.mean() == pytest.approx(0.3 * runs, abs=4 * np.sqrt(0.21 * runs / 9_999))
    assert successes.var() == pytest.approx(0.21 * runs, rel=0.06)


@pytest.mark.parametrize("method", PAPER_METHODS)
def test_pseudo_banks_give_the_exact_values_plus_the_predicted_noise(method):
    rates = rate_grid(2000)
    simulated = pseudo_bank_performance(rates, [20], [method], np.random.default_rng(2))
    error = rms_difference(simulated["coverage"], exact_grid("coverage", [20], rates)[method])
    assert error == pytest.approx(np.sqrt(pseudo_bank_variance(20, rates, method).mean()), rel=0.07)
    assert rms_difference(simulated["width"], exact_grid("width", [20], rates)[method]) < 0.003


def test_a_bank_gives_the_exact_coverage_at_its_rate_plus_resampling_noise():
    labels, runs = np.arange(1000) < 132, range(5, 201)
    drawn = bank_performance(labels, runs, ["wald"], np.random.default_rng(3))
    exact = exact_grid("coverage", runs, 0.132)["wald"].to_numpy()
    assert rms_difference(drawn["coverage"], exact) == pytest.approx(coverage_noise(exact), rel=0.2)
