"""Compare two success rates from runs that come in pairs."""

import numpy as np
from numpy.typing import ArrayLike

from success_rates.stats.anytime import anytime_lower, anytime_p
from success_rates.stats.arguments import Floats, flag, fraction, whole_number
from success_rates.stats.bounded import lowest_mean
from success_rates.stats.comparison import Comparison, once_each, settled, single
from success_rates.stats.coverage import at_least


def compare_paired(
    only_first: int, only_second: int, pairs: int, alpha: float = 0.05, *, anytime: bool = False
) -> Comparison:
    """Compare two algorithms whose runs are paired, as by a shared problem instance.

    Parameters
    ----------
    only_first, only_second : int
        The pairs in which only the first algorithm succeeded, and only the second.
    pairs : int
        All pairs, with those in which both or neither succeeded.
    alpha : float
        1 minus the confidence level.
    anytime : bool
        Give an interval and a p-value that hold even if you look after every pair, and stop when
        you like. They are wider and larger. Take the pairs in the order in which they were
        started: leaving out one that is still running biases the result.

    Returns
    -------
    Comparison
        The first rate minus the second, the interval of that `difference` as a bounded mean, and
        the `p_value` of McNemar's exact test, which is below alpha just when the interval excludes
        0. For `anytime`, see docs/statistics.md.

    References
    ----------
    Gaffke (2005), "Three test statistics for a nonparametric one-sided hypothesis on the mean of a
    nonnegative variable", Mathematical Methods of Statistics 14(4).

    Examples
    --------
    >>> result = sr.compare_paired(11, 0, pairs=50)
    >>> print(f"{result.difference:.2f} [{result.lower:.2f}, {result.upper:.2f}]")
    0.22 [0.08, 0.36]
    >>> round(result.p_value, 6)
    0.000977
    >>> round(sr.compare_paired(20, 3, pairs=50, anytime=True).lower, 3)
    0.065
    """
    alpha, anytime = fraction(alpha, "alpha"), flag(anytime, "anytime")
    won, lost = whole_number(only_first, "only_first"), whole_number(only_second, "only_second")
    pairs = whole_number(pairs, "pairs", 0 if anytime else 1)
    if won + lost > pairs:
        raise ValueError(f"{won} and {lost} pairs are more than all {pairs}")
    return single(compare_paired_many(won, lost, pairs, alpha, anytime=anytime))


def compare_paired_many(
    only_first: ArrayLike,
    only_second: ArrayLike,
    pairs: ArrayLike,
    alpha: float = 0.05,
    *,
    anytime: bool = False,
) -> Comparison:
    """`compare_paired`, for each entry of the counts."""
    won, lost, pairs = np.broadcast_arrays(*np.atleast_1d(only_first, only_second, pairs))

    def lower_limits(won: Floats, lost: Floats, pairs: Floats) -> Floats:
        if anytime:
            return anytime_lower(won, lost, pairs, alpha)
        counts = np.transpose([lost, np.maximum(0, pairs - won - lost), won])
        return lowest_mean(np.array([-1.0, 0, 1]), counts, -1, alpha)

    limits = once_each(lower_limits, *np.hstack([[won, lost, pairs], [lost, won, pairs]]))
    difference = np.subtract(won, lost, dtype=float) / np.where(pairs, pairs, np.nan)
    p_values = anytime_p(won, lost) if anytime else sign_p(won, lost)
    return settled(difference, limits[: won.size], -limits[won.size :], p_values, alpha)


def sign_p(ahead: ArrayLike, behind: ArrayLike) -> Floats:
    """The two-sided sign test, which on pairs of successes and failures is McNemar's exact one."""
    return np.minimum(1, 2 * at_least(np.maximum(ahead, behind), np.add(ahead, behind), 0.5))
