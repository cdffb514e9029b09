"""Plant a known dependence between runs, and count how often each binomiality test finds it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.binomiality import block_test, bootstrap_tests
from analysis.exact_grids import ALPHA
from analysis.resampling import Labels, bootstrap_successes
from success_rates.stats.intervals import interval


def correlated_labels(
    size: int, rate: float, correlation: float, rng: np.random.Generator
) -> Labels:
    """Runs that repeat the previous outcome with probability `correlation`, or else are fresh.

    This is a Markov chain whose success rate is `rate` and whose lag-1 correlation is as given.
    It is drawn a streak at a time, which is quicker than a run at a time.
    """
    outcomes = np.array([True, False] if rng.random() < rate else [False, True])
    ending = (1 - correlation) * np.where(outcomes, 1 - rate, rate)  # of a streak, after each run
    lengths = np.empty((0, 2), np.int64)
    while (missing := size - lengths.sum()) > 0:
        pairs = int(missing / np.sum(1 / ending)) + 10
        lengths = np.vstack([lengths, rng.geometric(ending, (pairs, 2))])
    return np.repeat(np.tile(outcomes, len(lengths)), lengths.ravel())[:size]


def rejection_rates(
    correlations: Sequence[float],
    *,
    banks: int,
    bank_size: int,
    rate: float,
    runs: int,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """The share of `banks` banks that each test rejects at each correlation, with its interval."""
    rows = []
    for correlation in correlations:
        p_values = []
        for _ in range(banks):
            labels = correlated_labels(bank_size, rate, correlation, rng)
            successes = bootstrap_successes(labels, runs, rng)
            on_bootstrap = bootstrap_tests(
                successes, runs, np.count_nonzero(labels) / bank_size, rng
            )
            p_values.append({"blocks": block_test(labels, runs)} | on_bootstrap)
        for test, rejected in (pd.DataFrame(p_values) < ALPHA).sum().items():
            rows.append({"test": test, "correlation": correlation, "rejected": rejected})
    frame = pd.DataFrame(rows).assign(banks=banks)
    lower, upper = interval(frame["rejected"], banks, "wilson")
    return frame.assign(rejection_rate=frame["rejected"] / banks, lower=lower, upper=upper)
