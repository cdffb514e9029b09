"""Exact coverage and width of the paper's four intervals, over grids of runs and rates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from success_rates.stats.coverage import at_least, exact_coverage, expected_width
from success_rates.stats.intervals import Floats, interval

ALPHA = 0.05
NOMINAL = 1 - ALPHA
POOR_COVERAGE = 0.92  # the paper's threshold, in its Figure 4
PAPER_METHODS = ("wald", "clopper-pearson", "agresti-coull", "wilson")
RATES_IN_A_MEAN = 1000  # as in the paper's Figure 7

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


class CoverageDip(NamedTuple):
    """A true rate at which an interval covers badly, and the coverage there."""

    rate: float
    coverage: float


def lowest_coverage(runs: int, method: str, up_to: float = 0.5) -> CoverageDip:
    """The greatest lower bound of coverage over the rates in (0, `up_to`], and where it lies.

    While the same counts have intervals that hold the rate, coverage rises and then falls. So it
    is lowest next to the end of an interval, where a grid of rates would miss it. Coverage is
    symmetric about ½, which makes the default the bound for all rates.
    """
    lower, upper = interval(np.arange(runs + 1), runs, method, ALPHA)
    ends = np.unique([*lower, *upper, 0, up_to])
    ends = ends[ends <= up_to]
    # Between two ends, the counts from `first` to just before `past_last` cover the rate.
    first, past_last = (np.searchsorted(limits, ends[:-1], "right") for limits in (upper, lower))
    rates = np.stack([ends[:-1], ends[1:]])
    coverage = at_least(first, runs, rates) - at_least(past_last, runs, rates)
    return CoverageDip(float(rates.flat[coverage.argmin()]), float(coverage.min()))


def lowest_coverages(runs: Sequence[int], up_to: float = 0.5) -> pd.DataFrame:
    """The `lowest_coverage` with a row for each number of runs and a column for each method."""
    columns = {m: [lowest_coverage(n, m, up_to).coverage for n in runs] for m in PAPER_METHODS}
    return pd.DataFrame(columns, index=pd.Index(list(runs), name="runs"))
