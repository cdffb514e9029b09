"""The expected running time: what a success costs, if each failure is followed by a restart."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from success_rates.stats.arguments import Floats, fraction, real_number, real_numbers
from success_rates.stats.bounded import lowest_ratio, tally

_SLACK = 1.1  # runs overshoot a budget a little, or stop just short of it


class RunningTime(NamedTuple):
    """The expected running time, in evaluations, and its interval."""

    ert: float
    lower: float
    upper: float


def expected_running_time(
    evaluations: ArrayLike, success: ArrayLike, alpha: float = 0.05, *, budget: float | None = None
) -> RunningTime:
    """All evaluations spent, divided by the number of successes.

    Parameters
    ----------
    evaluations : array_like
        For each run, the evaluations until its first success or, if it failed, until its end.
    success : array_like of bool
        For each run, whether it succeeded.
    alpha : float
        1 minus the confidence level.
    budget : float, optional
        The evaluations after which a run is given up. It is not needed if the failures show it, by
        all lasting about as long as the longest run. Without one, `upper` is infinite.

    Returns
    -------
    RunningTime
        `ert`, and the limits `lower` and `upper`. With no success, `ert` and `upper` are infinite.

    Notes
    -----
    A small sample often lacks a rare outcome. So the lower limit allows for one more success at no
    cost, and the upper for one more failure at the budget: see the bounded mean in
    docs/statistics.md.

    References
    ----------
    Hansen, Auger, Brockhoff, Tušar and Tušar (2016), "COCO: performance assessment",
    arXiv:1605.03560.

    Examples
    --------
    >>> sr.expected_running_time([200, 400, 1000, 1000], [True, True, False, False]).ert
    1300.0
    """
    alpha = fraction(alpha, "alpha")
    costs, solved = _checked_runs(evaluations, success)
    if budget is None:
        budget = 0 if solved.all() else costs[~solved].min()
    elif not 0 < (budget := real_number(budget, "the budget")) < math.inf:
        raise ValueError(f"the budget must be positive and finite, not {budget:.15g}")
    (won, won_runs), (lost, lost_runs) = tally(costs[solved]), tally(costs[~solved])
    spent, solutions = np.append(won, lost), np.repeat([1.0, 0], [won.size, lost.size])
    counts = np.tile([*won_runs, *lost_runs, 1], (2, 1))
    # The upper limit is one over the lower limit of the successes for each evaluation.
    above = np.array([[*spent, 0], [*solutions, 0]])
    below = np.array([[*solutions, 1], [*spent, max(budget, costs.max()) or 1]])
    lower, least_yield = lowest_ratio(above, below, counts, alpha).tolist()
    has_budget = budget > 0 and costs.max() <= _SLACK * budget
    ert = float(costs.sum() / solved.sum()) if solved.any() else math.inf
    return RunningTime(ert, lower, 1 / least_yield if has_budget and least_yield else math.inf)


def _checked_runs(evaluations: ArrayLike, success: ArrayLike) -> tuple[Floats, np.ndarray]:
    costs, solved = real_numbers(evaluations, "evaluations"), real_numbers(success, "success")
    if costs.ndim != 1 or costs.size == 0 or costs.shape != solved.shape:
        raise ValueError("there must be at least one run, with its evaluations and its success")
    if (invalid := costs[~(np.isfinite(costs) & (costs >= 0))]).size:
        raise ValueError(f"evaluations must be finite and not negative, not {invalid[0]:.15g}")
    if (invalid := solved[(solved != 0) & (solved != 1)]).size:
        raise ValueError(f"a success must be true or false, not {invalid[0]:.15g}")
    return costs, solved == 1
