"""Plant a known dependence between runs, and count how often each binomiality test finds it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.binomiality import block_test, bootstrap_tests
from analysis.exact_grids import ALPHA
from analysis.resampling import Labels
from success_rates.stats.intervals import interval


def correlated_labels(
    size: int, rate: float, correlation: float, rng: np.random.Generator
) -> Labels:
    """Runs that repeat the previous outcome with probability `correlation`, or else are fresh.

    This is a Markov chain whose success rate is `rate` and whose lag-1 correlation is as given.
    """
    is_fresh = rng.random(size) >= correlation
    return (rng.random(size + 1) < rate)[np.cumsum(is_fresh)]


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
            p_values.append(
                {"blocks": block_test(labels, runs)} | bootstrap_tests(labels, runs, rng)
            )
        for test, rejected in (pd.DataFrame(p_values) < ALPHA).sum().items():
            rows.append({"test": test, "correlation": correlation, "rejected": rejected})
    frame = pd.DataFrame(rows).assign(banks=banks)
    lower, upper = interval(frame["rejected"], banks)
    return frame.assign(rejection_rate=frame["rejected"] / banks, lower=lower, upper=upper)
