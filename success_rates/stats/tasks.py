"""Many tasks with a few trials each. Every task weighs the same, however many trials it has.

Two questions have the same estimate. On tasks like these, the task is the unit of a bounded mean.
On these very tasks (`these_tasks`), only the trials are random.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from success_rates.stats.arguments import Floats, checked_counts, flag, fraction, whole_number
from success_rates.stats.bounded import chance_of_mean_below, lowest_mean, tally
from success_rates.stats.comparison import Comparison, settled, single
from success_rates.stats.intervals import Estimate, critical_z
from success_rates.stats.overall import stratified


def task_rate(
    successes: ArrayLike,
    trials: ArrayLike,
    alpha: float = 0.05,
    *,
    pass_at: int = 1,
    these_tasks: bool = False,
) -> Estimate:
    """The mean success rate over tasks, or the mean chance that one of `pass_at` trials succeeds.

    Parameters
    ----------
    successes, trials : array_like
        An entry for each task. A single number of trials stands for all tasks.
    alpha : float
        1 minus the confidence level.
    pass_at : int
        The r of pass@r. Every task needs at least that many trials.
    these_tasks : bool
        Whether the interval is for these very tasks, and not for others like them.

    Returns
    -------
    Estimate
        `estimate`, `lower` and `upper`.

    References
    ----------
    Learned-Miller and Thomas (2019), "A new confidence interval for the mean of a bounded random
    variable", arXiv:1905.06208.

    Chen et al. (2021), "Evaluating large language models trained on code", arXiv:2107.03374.

    Examples
    --------
    >>> result = sr.task_rate([0, 0, 1, 2, 3, 5, 5, 5, 4, 0], 5, pass_at=3)
    >>> print(f"{result.estimate:.2f} [{result.lower:.2f}, {result.upper:.2f}]")
    0.65 [0.32, 0.89]
    """
    alpha = fraction(alpha, "alpha")
    rates, attempts = _pass_rates(successes, trials, pass_at)
    rate = float(rates.mean())
    if flag(these_tasks, "these_tasks"):
        # The mean varies no more than if all tasks had its rate and the fewest attempts, nor than
        # if each had a rate of ½. The second bound spares the rest when one task has few trials.
        runs, sides = rates.size * attempts.min(), np.array([rate, 1 - rate])
        limits = np.where(sides > 0, betaincinv(runs * sides, runs * (1 - sides) + 1, alpha / 2), 0)
        reach = critical_z(alpha) * np.sqrt((1 / attempts).sum()) / (2 * rates.size) + 0.5 / runs
        limits = np.maximum(limits, sides - reach)
    else:
        values, counts = tally(rates)
        limits = lowest_mean(np.array([values, 1 - values]), counts, 0, alpha)
    return Estimate(rate, float(limits[0]), float(1 - limits[1]))


def compare_tasks(
    k1: ArrayLike,
    n1: ArrayLike,
    k2: ArrayLike,
    n2: ArrayLike,
    alpha: float = 0.05,
    *,
    pass_at: int = 1,
    these_tasks: bool = False,
) -> Comparison:
    """Compare two algorithms that both tried the same tasks.

    Parameters
    ----------
    k1, n1 : array_like
        The first's successes and trials, with an entry for each task.
    k2, n2 : array_like
        The second's, with the tasks in the same order.
    alpha, pass_at, these_tasks
        As in `task_rate`.

    Returns
    -------
    Comparison
        The mean `difference` over the tasks, first minus second, its limits and its `p_value`.

    Examples
    --------
    >>> first, second = [0, 0, 1, 2, 3, 5, 5, 5, 4, 0], [0, 0, 0, 1, 1, 3, 5, 2, 4, 1]
    >>> result = sr.compare_tasks(first, 5, second, 5)
    >>> print(f"{result.difference:.2f} [{result.lower:.2f}, {result.upper:.2f}]")
    0.16 [-0.21, 0.45]
    """
    alpha = fraction(alpha, "alpha")
    (first, n1), (second, n2) = _pass_rates(k1, n1, pass_at), _pass_rates(k2, n2, pass_at)
    if first.size != second.size:
        raise ValueError(f"both need the same tasks, but they have {first.size} and {second.size}")
    if flag(these_tasks, "these_tasks"):
        tables = np.array([[first * n1], [n1], [second * n2], [n2]])
        return single(stratified(tables, np.ones((1, first.size)), alpha))
    return compare_task_leads(first - second, alpha)


def compare_task_leads(leads: ArrayLike, alpha: float = 0.05) -> Comparison:
    """The mean lead on tasks like these, from each task's lead between −1 and 1."""
    difference = float(np.mean(np.asarray(leads)))
    values, counts = tally(np.round(np.asarray(leads, float), 12))  # 0.3 − 0.2 is 0.2 − 0.1
    both_ways = np.array([values, -values])
    lower, opposite = lowest_mean(both_ways, counts, -1, alpha)
    tail = chance_of_mean_below(both_ways[int(difference < 0)], counts, -1, 0)
    return single(settled(difference, lower, -opposite, np.minimum(1, 2 * tail), alpha))


def _pass_rates(successes: ArrayLike, trials: ArrayLike, pass_at: int) -> tuple[Floats, Floats]:
    """Each task's unbiased pass@r, 1 − C(n − k, r) / C(n, r), and its n / r attempts at that."""
    k, n = checked_counts(successes, trials)
    pass_at = whole_number(pass_at, "pass_at", 1)
    if k.ndim != 1 or k.size == 0:
        raise ValueError("the counts must have one entry for each task, and at least one")
    if n.min() < pass_at:
        raise ValueError(
            f"pass@{pass_at} needs at least {pass_at} trials of every task, but one has {n.min():g}"
        )
    all_fail = np.ones_like(k)
    for drawn in range(pass_at):
        all_fail *= np.maximum(0, n - k - drawn) / (n - drawn)
    return k / n if pass_at == 1 else 1 - all_fail, n / pass_at
