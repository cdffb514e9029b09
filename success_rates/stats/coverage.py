"""How often an interval holds the true rate, and how wide it is on average, without simulation."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, gammaln, xlog1py, xlogy

from success_rates.stats.arguments import checked_rates, whole_number
from success_rates.stats.intervals import DEFAULT_METHOD, Floats, interval


class CoverageDip(NamedTuple):
    """A true rate at which an interval covers badly, and the coverage there."""

    rate: float
    coverage: float


def exact_coverage(
    runs: int, rates: ArrayLike, method: str = DEFAULT_METHOD, alpha: float = 0.05
) -> Floats:
    """The probability that an interval holds the true rate, summed over all outcomes.

    Parameters
    ----------
    runs : int
        The number of runs behind each interval.
    rates : float or array_like
        True success rates.
    method : str
        The kind of interval, as in `interval`.
    alpha : float
        1 minus the confidence level.

    Returns
    -------
    ndarray
        A probability for each of `rates`.

    References
    ----------
    Brown, Cai and DasGupta (2001), "Interval estimation for a binomial proportion", Statistical
    Science 16(2).

    Examples
    --------
    >>> import success_rates as sr
    >>> sr.exact_coverage(20, [0.05, 0.5], method="wald").round(3).tolist()
    [0.639, 0.959]
    """
    runs, p = whole_number(runs, "runs", 1), checked_rates(rates)
    counts = plausible_counts(runs, p)
    lower, upper = interval(counts, runs, method, alpha)
    # Both limits rise with k, so the counts whose interval holds p are consecutive.
    first = counts[0] + np.searchsorted(upper, p, side="left")
    past_last = counts[0] + np.searchsorted(lower, p, side="right")
    return at_least(first, runs, p) - at_least(past_last, runs, p)


def expected_width(
    runs: int,
    rates: ArrayLike,
    method: str = DEFAULT_METHOD,
    alpha: float = 0.05,
    clip: bool = False,
) -> Floats:
    """The mean width of an interval, over all outcomes.

    Parameters
    ----------
    runs : int
        The number of runs behind each interval.
    rates : float or array_like
        True success rates.
    method : str
        The kind of interval, as in `interval`.
    alpha : float
        1 minus the confidence level.
    clip : bool
        Whether to cut the limits to [0, 1] first. By default they are not, as in R's
        `binom.length`.

    Returns
    -------
    ndarray
        A width for each of `rates`.

    References
    ----------
    Brown, Cai and DasGupta (2001), "Interval estimation for a binomial proportion", Statistical
    Science 16(2).

    Examples
    --------
    >>> import success_rates as sr
    >>> sr.expected_width(50, [0.05, 0.5]).round(3).tolist()
    [0.131, 0.265]
    """
    runs, p = whole_number(runs, "runs", 1), checked_rates(rates)
    counts = plausible_counts(runs, p)
    widths = interval(counts, runs, method, alpha, clip=clip).width
    weights = binomial_pmf(counts, runs, p[..., np.newaxis])
    # Dividing by the total cancels the rounding of log(n!), which shows at millions of runs.
    return weights @ widths / weights.sum(axis=-1)


def plausible_counts(runs: int, rates: ArrayLike) -> Floats:
    """Consecutive success counts that hold all but 1e-21 of the probability at each rate."""
    reach = 5 * np.sqrt(runs)  # Hoeffding: the tails beyond hold at most 2 exp(−50)
    first = max(0, int(runs * np.min(rates, initial=1.0) - reach))
    last = min(runs, int(runs * np.max(rates, initial=0.0) + reach) + 1)
    return np.arange(min(first, last), last + 1, dtype=float)


def at_least(successes: ArrayLike, runs: Any, rates: ArrayLike) -> Floats:
    """The binomial probability of `successes` or more."""
    k = np.asarray(successes, float)
    return np.where(k <= 0, 1.0, np.where(k > runs, 0.0, betainc(k, runs - k + 1, rates)))


def binomial_pmf(successes: Floats, runs: int, rates: ArrayLike) -> Floats:
    p = np.asarray(rates, float)
    log_ways = gammaln(runs + 1) - gammaln(successes + 1) - gammaln(runs - successes + 1)
    # One logarithm for each rate, which is quicker. A finite floor keeps 0 × log 0 at 0.
    log_p, log_q = np.maximum([xlogy(1, p), xlog1py(1, -p)], -1e100)
    return np.exp(log_ways + successes * log_p + (runs - successes) * log_q)
