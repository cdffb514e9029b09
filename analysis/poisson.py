"""The Poisson approximation for rare successes, set against the binomial intervals."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.stats import binom, gamma

from analysis.exact_grids import ALPHA
from success_rates.stats.intervals import Floats, Interval, interval


def poisson_interval(successes: Floats, runs: int, alpha: float = ALPHA) -> Interval:
    """Garwood's exact interval for the mean of a Poisson count, as a rate."""
    lower = np.where(successes == 0, 0.0, gamma.ppf(alpha / 2, successes))
    return Interval(lower / runs, gamma.isf(alpha / 2, successes + 1) / runs)


def rare_success_performance(runs: Sequence[int], rates: Floats) -> pd.DataFrame:
    """Exact coverage and expected width, averaged over `rates`, indexed by (method, runs)."""
    rows = []
    p = rates[:, np.newaxis]
    for n in runs:
        k = np.arange(n + 1.0)
        pmf = binom.pmf(k, n, p)
        candidates = {method: interval(k, n, method) for method in ("clopper-pearson", "wilson")}
        for method, limits in (candidates | {"poisson": poisson_interval(k, n)}).items():
            coverage = pmf.sum(axis=1, where=(limits.lower <= p) & (p <= limits.upper))
            rows.append((method, n, coverage.mean(), (pmf @ limits.width).mean()))
    frame = pd.DataFrame(rows, columns=["method", "runs", "coverage", "width"])
    return frame.set_index(["method", "runs"])
