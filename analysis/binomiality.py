"""Is the number of successes binomial? A histogram, a quantile plot and three χ² tests.

Resampling any bank with replacement gives exactly Binomial(n, p̂), whatever ties its runs together.
So the tests of bootstrapped counts say nothing about the bank, and only `block_test` does.
Each test returns NaN where it has no degree of freedom left.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import chdtrc  # scipy.stats takes most of a second to import

from analysis.resampling import RESAMPLES, Counts, Labels, bootstrap_successes
from success_rates.stats.coverage import at_least, binomial_pmf
from success_rates.stats.intervals import Floats

MIN_EXPECTED = 5  # Cochran's rule for a χ² bin


def histogram(successes: Counts, runs: int, rate: float) -> pd.DataFrame:
    """The share of experiments with each k, from least to greatest, and its binomial value."""
    k = np.arange(successes.min(), successes.max() + 1)
    observed = np.bincount(successes)[k] / len(successes)
    binomial = at_least(k, runs, rate) - at_least(k + 1, runs, rate)
    return pd.DataFrame({"successes": k, "observed": observed, "binomial": binomial})


def quantiles(successes: Counts, runs: int, rate: float) -> pd.DataFrame:
    """The sorted counts beside the binomial quantiles at the same plotting positions."""
    levels = (np.arange(len(successes)) + 0.5) / len(successes)
    at_most = 1 - at_least(np.arange(runs + 1) + 1, runs, rate)
    binomial = np.searchsorted(at_most, levels)
    return pd.DataFrame({"level": levels, "binomial": binomial, "observed": np.sort(successes)})


def pearson_test(successes: Counts, runs: int, rate: float, fitted: int = 0) -> float:
    """The p-value of Pearson's test against Binomial(runs, rate), with sparse bins pooled.

    `fitted` is the number of parameters that were estimated from these same counts.
    """
    expected = len(successes) * binomial_pmf(np.arange(runs + 1.0), runs, rate)
    starts = _bin_starts(expected)
    freedom = len(starts) - 1 - fitted
    if freedom < 1:
        return np.nan
    observed = np.add.reduceat(np.bincount(successes, minlength=runs + 1), starts)
    expected = np.add.reduceat(expected, starts)
    return float(chdtrc(freedom, np.sum((observed - expected) ** 2 / expected)))


def block_test(labels: Labels, runs: int) -> float:
    """Pearson's test of the successes in disjoint blocks of `runs` consecutive runs."""
    blocks = len(labels) // runs
    if blocks == 0:
        return np.nan
    successes = labels[: blocks * runs].reshape(blocks, runs).sum(axis=1)
    return pearson_test(successes, runs, successes.mean() / runs, fitted=1)


def reconstructed_test(
    successes: Counts, runs: int, rate: float, rng: np.random.Generator
) -> float:
    """A procedure that gives p-values like those of the paper's Table 4. It is not a valid test.

    It imitates R's `chisq.test(x, y)` on two histograms, one of `successes` and one of binomial
    draws: R takes the bar heights for category labels and tests those for independence.
    """
    observed = np.bincount(successes, minlength=runs + 1)
    simulated = np.bincount(rng.binomial(runs, rate, len(successes)), minlength=runs + 1)
    kept = (observed >= 2) & (simulated >= 2)
    return independence_test(observed[kept], simulated[kept])


def independence_test(first: Counts, second: Counts) -> float:
    """The p-value of R's `chisq.test(first, second)`, which takes the values for categories."""
    rows, row = np.unique(first, return_inverse=True)
    columns, column = np.unique(second, return_inverse=True)
    if min(len(rows), len(columns)) < 2:
        return np.nan
    table = np.zeros((len(rows), len(columns)))
    np.add.at(table, (row, column), 1)
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / len(first)
    freedom = (len(rows) - 1) * (len(columns) - 1)
    yates = 0.5 if freedom == 1 else 0
    deviations = np.maximum(abs(table - expected) - yates, 0)
    return float(chdtrc(freedom, np.sum(deviations**2 / expected)))


def bootstrap_tests(
    successes: Counts, runs: int, rate: float, rng: np.random.Generator
) -> dict[str, float]:
    """The p-values of the reconstruction and of Pearson's test, on one bootstrap of a bank."""
    return {
        "reconstruction": reconstructed_test(successes, runs, rate, rng),
        "pearson": pearson_test(successes, runs, rate),
    }


def repeated_tests(
    labels: Labels, sizes: Sequence[int], repetitions: int, rng: np.random.Generator
) -> list[dict[str, float]]:
    """Table 4's row for each of the rising `sizes`: the bootstrap tests, and the block test.

    Drawing takes most of the time, so each resampled experiment extends that of the size before.
    """
    rate, successes, rows = float(labels.mean()), np.zeros((repetitions, RESAMPLES), np.int64), []
    for before, runs in pairwise([0, *sizes]):
        successes += [bootstrap_successes(labels, runs - before, rng) for _ in range(repetitions)]
        p_values = pd.DataFrame([bootstrap_tests(k, runs, rate, rng) for k in successes])
        row: dict[str, float] = {}
        for test in p_values:
            mean, sd = p_values[test].mean(), p_values[test].std()
            row |= {f"{test}_mean": mean, f"{test}_sd": sd, f"{test}_mean_minus_sd": mean - sd}
        rows.append(
            row | {"blocks": len(labels) // runs, "block_p_value": block_test(labels, runs)}
        )
    return rows


def _bin_starts(expected: Floats) -> list[int]:
    """Close a bin as soon as it expects enough; a short remainder joins the last bin."""
    cumulative = np.cumsum(expected).tolist()
    starts, before = [0], 0.0
    while True:
        last = bisect_left(cumulative, before + MIN_EXPECTED)
        if last == len(cumulative) or cumulative[-1] - cumulative[last] < MIN_EXPECTED:
            return starts
        starts.append(last + 1)
        before = cumulative[last]
