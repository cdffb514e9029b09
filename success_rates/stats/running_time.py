"""The expected running time: what a success costs, if each failure is followed by a restart."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from success_rates.stats.intervals import Floats, check_alpha

LEAST_ALPHA = 0.001  # a smaller one would take too many resamples
_FEWEST_RESAMPLES = 2000
_MOST_DISTINCT_COSTS = 500


class RunningTime(NamedTuple):
    """The expected running time, in evaluations, and its interval."""

    ert: float
    lower: float
    upper: float


def expected_running_time(
    evaluations: ArrayLike, success: ArrayLike, alpha: float = 0.05, *, seed: int = 0
) -> RunningTime:
    """All evaluations spent, divided by the number of successes.

    Parameters
    ----------
    evaluations : array_like
        For each run, the evaluations until its first success or, if it failed, until its end.
    success : array_like of bool
        For each run, whether it succeeded.
    alpha : float
        1 minus the confidence level. Below 0.001, the limits are NaN.
    seed : int
        Of the resampling. The order of the runs does not matter.

    Returns
    -------
    RunningTime
        `ert`, and the limits `lower` and `upper`. With no success, `ert` and `upper` are infinite.

    Notes
    -----
    The interval is a Bayesian bootstrap over the runs. A small sample often lacks a rare outcome,
    such as a failure, and resampling alone would then be too sure. So the lower limit allows for
    one more success, as quick as the shortest run, and the upper limit for one more failure, as
    long as the longest. For runs of equal length this is the Clopper-Pearson interval of the rate.

    References
    ----------
    Hansen, Auger, Brockhoff, Tušar and Tušar (2016), "COCO: performance assessment",
    arXiv:1605.03560.

    Rubin (1981), "The Bayesian bootstrap", The Annals of Statistics 9(1).

    Examples
    --------
    >>> import success_rates as sr
    >>> sr.expected_running_time([200, 400, 1000, 1000], [True, True, False, False]).ert
    1300.0
    """
    check_alpha(alpha)
    costs, solved = _checked_runs(evaluations, success)
    successes = int(solved.sum())
    ert = float(costs.sum() / successes) if successes else math.inf
    if alpha < LEAST_ALPHA:
        return RunningTime(ert, math.nan, math.nan)

    # Each run gets an exponential weight, so equal runs can share one gamma draw.
    (won, won_runs), (lost, lost_runs) = _tally(costs[solved]), _tally(costs[~solved])
    random = np.random.default_rng(seed)
    resamples = max(_FEWEST_RESAMPLES, math.ceil(20 / alpha))
    weights = random.standard_gamma([*won_runs, *lost_runs], (resamples, won.size + lost.size))
    spent, solutions = weights @ np.concatenate([won, lost]), weights[:, : won.size].sum(axis=1)
    unseen = random.standard_exponential(resamples)
    lower = np.quantile((spent + unseen * costs.min()) / (solutions + unseen), alpha / 2)
    if not successes:
        return RunningTime(ert, float(lower), math.inf)
    upper = np.quantile((spent + unseen * costs.max()) / solutions, 1 - alpha / 2)
    return RunningTime(ert, min(ert, float(lower)), max(ert, float(upper)))


def _tally(costs: Floats) -> tuple[Floats, Floats]:
    """The distinct costs, and how many runs have each. Among very many, close ones are merged."""
    distinct, runs = np.unique(costs, return_counts=True)
    if distinct.size <= _MOST_DISTINCT_COSTS:
        return distinct, runs.astype(float)
    merged, edges = np.histogram(distinct, _MOST_DISTINCT_COSTS, weights=runs)
    sums = np.histogram(distinct, edges, weights=runs * distinct)[0]
    return sums[merged > 0] / merged[merged > 0], merged[merged > 0].astype(float)


def _checked_runs(evaluations: ArrayLike, success: ArrayLike) -> tuple[Floats, np.ndarray]:
    costs, solved = np.asarray(evaluations, float), np.asarray(success, float)
    if costs.ndim != 1 or costs.size == 0 or costs.shape != solved.shape:
        raise ValueError("there must be at least one run, with its evaluations and its success")
    if (invalid := costs[~(np.isfinite(costs) & (costs >= 0))]).size:
        raise ValueError(f"evaluations must be finite and not negative, not {invalid[0]:.15g}")
    if (invalid := solved[(solved != 0) & (solved != 1)]).size:
        raise ValueError(f"a success must be true or false, not {invalid[0]:.15g}")
    return costs, solved == 1
