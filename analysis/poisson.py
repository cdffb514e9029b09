"""The Poisson approximation for rare successes, set against the binomial intervals."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import gammainccinv, gammaincinv

from analysis.exact_grids import ALPHA
from success_rates.stats.coverage import binomial_pmf
from success_rates.stats.intervals import Floats, Interval, interval

RUNS = (30, 50, 100)
RARE_RATES = np.arange(1, 501) / 10_000


def poisson_interval(successes: Floats, runs: int, alpha: float = ALPHA) -> Interval:
    """Garwood's exact interval for the mean of a Poisson count, as a rate."""
    lower = np.where(successes == 0, 0.0, gammaincinv(successes, alpha / 2))
    return Interval(lower / runs, gammainccinv(successes + 1, alpha / 2) / runs)


def rare_success_performance(
    runs: Sequence[int] = RUNS, rates: Floats = RARE_RATES
) -> pd.DataFrame:
    """Exact coverage and expected width, averaged over `rates`, indexed by (method, runs)."""
    rows = []
    p = rates[:, np.newaxis]
    for n in runs:
        k = np.arange(n + 1.0)
        pmf = binomial_pmf(k, n, p)
        candidates = {method: interval(k, n, method) for method in ("clopper-pearson", "wilson")}
        for method, limits in (candidates | {"poisson": poisson_interval(k, n)}).items():
            coverage = pmf.sum(axis=1, where=(limits.lower <= p) & (p <= limits.upper))
            rows.append((method, n, coverage.mean(), (pmf @ limits.width).mean()))
    frame = pd.DataFrame(rows, columns=["method", "runs", "coverage", "width"])
    return frame.set_index(["method", "runs"])
