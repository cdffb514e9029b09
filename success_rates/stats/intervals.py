"""Confidence intervals for a binomial proportion, over whole grids of counts at once."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

# scipy.special holds the quantile functions behind scipy.stats, and loads in a third of the time.
from scipy.special import betaincinv, gammaincinv, ndtri

from success_rates.stats.arguments import Floats as Floats
from success_rates.stats.arguments import checked_counts, flag, fraction

DEFAULT_METHOD = "modified-wilson"


class Estimate(NamedTuple):
    """An estimate and its limits: numbers, or arrays of one shape."""

    estimate: Any
    lower: Any
    upper: Any


class Interval(NamedTuple):
    """Lower and upper limits, each with the broadcast shape of the counts."""

    lower: Floats
    upper: Floats

    @property
    def width(self) -> Floats:
        return self.upper - self.lower


def interval(
    successes: ArrayLike,
    runs: ArrayLike,
    method: str = DEFAULT_METHOD,
    alpha: float = 0.05,
    *,
    clip: bool = True,
) -> Interval:
    """The two-sided confidence interval for a success rate.

    Parameters
    ----------
    successes, runs : int or array_like
        Whole numbers, or arrays of them that broadcast together.
    method : {"modified-wilson", "wilson", "wald", "agresti-coull", "clopper-pearson", "jeffreys"}
        The kind of interval. The default is Wilson's, widened to Poisson's limit where only a few
        runs succeed or fail. Jeffreys' starts at 0 when no run succeeds, and ends at 1 when all do.
    alpha : float
        1 minus the confidence level.
    clip : bool
        The Wald and Agresti-Coull limits can leave [0, 1]. False keeps them there, as R's `binom`
        does.

    Returns
    -------
    Interval
        `lower` and `upper`, with the shape of the counts.

    References
    ----------
    Brown, Cai and DasGupta (2001), "Interval estimation for a binomial proportion", Statistical
    Science 16(2).

    Examples
    --------
    >>> result = sr.interval(12, 50)
    >>> print(f"{result.lower:.3f} to {result.upper:.3f}")
    0.143 to 0.374
    >>> sr.interval([0, 25, 50], 50).upper.round(3).tolist()
    [0.071, 0.634, 1.0]
    """
    if not isinstance(method, str) or method not in METHODS:
        raise ValueError(f"unknown method {method!r}: choose from {', '.join(METHODS)}")
    alpha = fraction(alpha, "alpha")
    k, n = checked_counts(successes, runs)
    lower_limit = _LOWER_LIMITS[method]
    # Every method treats successes and failures alike, so one formula gives both limits.
    lower, upper = lower_limit(k, n, alpha), 1 - lower_limit(n - k, n, alpha)
    if flag(clip, "clip"):
        return Interval(np.clip(lower, 0, 1), np.clip(upper, 0, 1))
    return Interval(lower, upper)


def critical_z(alpha: float) -> float:
    """The standard normal quantile that leaves alpha / 2 above it."""
    return float(-ndtri(alpha / 2))


def _wald(k: Floats, n: Floats, alpha: float) -> Floats:
    rate = k / n
    return rate - critical_z(alpha) * np.sqrt(rate * (1 - rate) / n)


def _agresti_coull(k: Floats, n: Floats, alpha: float) -> Floats:
    pseudo_runs = critical_z(alpha) ** 2
    return _wald(k + pseudo_runs / 2, n + pseudo_runs, alpha)


def wilson_lower(k: Floats, n: Floats, alpha: float) -> Floats:
    z = critical_z(alpha)
    spread = z * np.sqrt(k * (n - k) / n + z**2 / 4)
    return np.where(k == 0, 0.0, (k + z**2 / 2 - spread) / (n + z**2))


def _modified_wilson(k: Floats, n: Floats, alpha: float) -> Floats:
    poisson = gammaincinv([1, 2, 3], alpha)[np.clip(k, 1, 3).astype(int) - 1] / n
    return np.minimum(wilson_lower(k, n, alpha), np.where(k <= np.where(n > 50, 3, 2), poisson, 1))


def _clopper_pearson(k: Floats, n: Floats, alpha: float) -> Floats:
    return np.where(k == 0, 0.0, betaincinv(k, n - k + 1, alpha / 2))


def _jeffreys(k: Floats, n: Floats, alpha: float) -> Floats:
    # The bare quantile lies above 0 at k = 0, and would leave out the estimate itself.
    return np.where(k == 0, 0.0, betaincinv(k + 0.5, n - k + 0.5, alpha / 2))


_LOWER_LIMITS: dict[str, Callable[[Floats, Floats, float], Floats]] = {
    DEFAULT_METHOD: _modified_wilson,
    "wilson": wilson_lower,
    "wald": _wald,
    "agresti-coull": _agresti_coull,
    "clopper-pearson": _clopper_pearson,
    "jeffreys": _jeffreys,
}
METHODS = tuple(_LOWER_LIMITS)
