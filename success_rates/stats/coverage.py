"""How often an interval holds the true rate, and how wide it is on average, without simulation."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, gammaln, xlog1py, xlogy

from success_rates.stats.arguments import checked_rates, whole_number
from success_rates.stats.intervals import DEFAULT_METHOD, Floats, interval


def exact_coverage(
    runs: int, rates: ArrayLike, method: str = DEFAULT_METHOD, alpha: float = 0.05
) -> Floats:
    """The probability that an interval holds each true rate, summed over all outcomes.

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

    Examples
    --------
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
    """The mean width of an interval at each true rate, over all outcomes.

    Parameters
    ----------
    runs, rates, method, alpha
        As in `exact_coverage`.
    clip : bool
        Whether to cut the limits to [0, 1] first. By default they are not, as in R's
        `binom.length`.

    Examples
    --------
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
    means = runs * np.asarray(rates)
    reach = (
        10 * np.sqrt(means * np.subtract(1, rates)) + 34
    )  # Bernstein: exp(−50) at most is beyond
    last = int(min(runs, np.max(means + reach, initial=0)))
    return np.arange(max(0, int(np.min(means - reach, initial=last))), last + 1, dtype=float)


def at_least(successes: ArrayLike, runs: Any, rates: ArrayLike) -> Floats:
    """The binomial probability of `successes` or more."""
    k = np.asarray(successes, float)
    return np.where(k <= 0, 1.0, np.where(k > runs, 0.0, betainc(k, runs - k + 1, rates)))


def binomial_pmf(successes: Floats, runs: int, rates: ArrayLike) -> Floats:
    p = np.asarray(rates, float)
    # One logarithm for each rate, which is quicker. A finite floor keeps 0 × log 0 at 0.
    log_p, log_q = np.maximum([xlogy(1, p), xlog1py(1, -p)], -1e100)
    return np.exp(log_ways(runs, successes) + successes * log_p + (runs - successes) * log_q)


def log_ways(n: Any, k: Floats) -> Floats:
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
