"""Exact coverage and width of the paper's four intervals, over grids of runs and rates."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from success_rates.stats.coverage import exact_coverage, expected_width
from success_rates.stats.intervals import Floats

ALPHA = 0.05
NOMINAL = 1 - ALPHA
POOR_COVERAGE = 0.92  # the paper's threshold, in its Figure 4
PAPER_METHODS = ("wald", "clopper-pearson", "agresti-coull", "wilson")

_MEASURES = {"coverage": exact_coverage, "width": expected_width}


def rate_grid(size: int) -> Floats:
    """Evenly spaced rates, leaving out 0 and 1, where there is nothing to estimate."""
    return np.arange(1, size + 1) / (size + 1)


def exact_grid(measure: str, runs: Sequence[int], rates: ArrayLike) -> pd.DataFrame:
    """The "coverage" or unclipped expected "width": a row per (runs, rate), a column per method."""
    compute, grid = _MEASURES[measure], np.atleast_1d(np.asarray(rates, float))
    return pd.DataFrame(
        {m: np.concatenate([compute(n, grid, m, ALPHA) for n in runs]) for m in PAPER_METHODS},
        index=pd.MultiIndex.from_product([list(runs), list(grid)], names=["runs", "rate"]),
    )
