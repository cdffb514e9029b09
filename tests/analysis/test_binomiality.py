from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.binomiality import (
    block_test,
    histogram,
    independence_test,
    pearson_test,
    quantiles,
    reconstructed_test,
    repeated_tests,
)
from analysis.dependence import correlated_labels, rejection_rates
from analysis.resampling import rms_difference

PRINTED = Path(__file__).parents[2] / "data/paper"


@pytest.fixture
def rng():
    return np.random.default_rng(2016)


def test_pearson_pools_bins_until_each_expects_five():
    # 64 experiments of 4 fair runs expect 4, 16, 24, 16, 4, so both tails join their neighbours.
    successes = np.repeat(np.arange(5), [7, 19, 20, 17, 1])
    for fitted in (0, 1):
        by_hand = stats.chisquare([26, 20, 18], [20, 24, 20], ddof=fitted).pvalue
        assert pearson_test(successes, 4, 0.5, fitted) == pytest.approx(by_hand)


def test_p_values_are_uniform_when_the_runs_are_independent(rng):
    pearson = [pearson_test(rng.binomial(30, 0.13, 2000), 30, 0.13) for _ in range(300)]
    blocks = [block_test(rng.random(20_000) < 0.13, 30) for _ in range(300)]
    assert stats.kstest(pearson, "uniform").pvalue > 0.01
    assert stats.kstest(blocks, "uniform").pvalue > 0.01


def test_the_block_test_passes_an_independent_bank_and_rejects_a_correlated_one(rng):
    assert block_test(correlated_labels(100_000, 0.13, 0.0, rng), 50) > 0.01
    assert block_test(correlated_labels(100_000, 0.13, 0.2, rng), 50) < 1e-6


def test_the_block_test_rejects_a_bank_in_which_every_run_is_stored_twice(rng):
    assert block_test(np.repeat(rng.random(5_000) < 0.3, 2), 30) < 1e-6


@pytest.mark.parametrize(
    "labels", [[True], [True, False] * 150, [True] * 10_000, [False] * 10_000], ids=len
)
def test_the_block_test_declines_a_bank_that_cannot_tell(labels):
    assert np.isnan(block_test(np.array(labels), 30))


@pytest.mark.parametrize("correlation", [0, 0.1, 0.5])
def test_planted_banks_have_the_rate_and_correlation_asked_for(correlation, rng):
    labels = correlated_labels(200_000, 0.3, correlation, rng)
    assert labels.mean() == pytest.approx(0.3, abs=0.007)
    assert np.corrcoef(labels[1:], labels[:-1])[0, 1] == pytest.approx(correlation, abs=0.01)


def test_only_the_block_test_gains_power_from_correlation(rng):
    rates = rejection_rates([0, 0.3], banks=60, bank_size=20_000, rate=0.3, runs=30, rng=rng)
    rejected = rates.set_index(["test", "correlation"])["rejection_rate"]
    assert rejected["blocks", 0.3] == 1
    assert rejected.drop(("blocks", 0.3)).max() < 0.17


def test_an_experiment_that_extends_a_smaller_one_is_still_binomial(rng):
    rows = pd.DataFrame(repeated_tests(rng.random(5000) < 0.3, [15, 30, 100], 50, rng))
    assert rows["blocks"].tolist() == [333, 166, 50]
    assert rows["pearson_mean"].tolist() == pytest.approx([0.5] * 3, abs=0.13)


def test_the_reconstruction_cannot_see_a_wrong_rate_and_pearson_can(rng):
    samples = rng.binomial(30, 0.295, (20, 2000))
    assert np.mean([reconstructed_test(k, 30, 0.4, rng) for k in samples]) > 0.2
    assert max(pearson_test(k, 30, 0.4) for k in samples) < 1e-100


def test_the_reconstruction_comes_close_to_the_printed_table_4(rng):
    counts = pd.read_csv(PRINTED / "table3.csv").groupby("problem").first()
    printed = pd.read_csv(PRINTED / "table4.csv")
    rates = printed["problem"].map(counts["k"] / counts["n"])
    means = [
        np.mean([reconstructed_test(k, n, p, rng) for k in rng.binomial(n, p, (40, 2000))])
        for n, p in zip(printed["n"], rates, strict=True)
    ]
    assert rms_difference(means, printed["mean_p"]) < 0.03


def test_the_histogram_and_the_quantiles_of_a_perfect_sample():
    successes = np.array([2, 1, 0, 1])
    bars, points = histogram(successes, 2, 0.5), quantiles(successes, 2, 0.5)
    assert bars["observed"].tolist() == pytest.approx(bars["binomial"]) == [0.25, 0.5, 0.25]
    assert points["observed"].tolist() == points["binomial"].tolist() == [0, 1, 1, 2]


@pytest.mark.parametrize("categories", [2, 3, 12])
def test_the_test_of_independence_is_scipys(categories, rng):
    first, second = rng.integers(categories, size=(2, 30))
    expected = stats.chi2_contingency(stats.contingency.crosstab(first, second).count).pvalue
    assert independence_test(first, second) == pytest.approx(expected)
