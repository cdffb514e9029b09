"""An interval and a p-value for paired runs that hold however often one looks at them.

Against each candidate difference, a gambler bets pair by pair on which side will do better. The
wealth is averaged over the share b that is staked on the first side, with the density 6b(1 − b).
At the true difference the game is fair, so by Ville's inequality the wealth ever reaches 1/alpha
with a probability of at most alpha. docs/statistics.md has the formula.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaln, expit, logsumexp

from success_rates.stats.arguments import Floats
from success_rates.stats.limits import lower_limits

_STEP = 0.5
_NODES = np.arange(-16, 16 + _STEP, _STEP)  # in standard deviations from the integrand's peak


def anytime_p(only_first: ArrayLike, only_second: ArrayLike) -> Floats:
    """One over the wealth at a difference of 0, where the integral is a beta function."""
    won, lost = np.asarray(only_first, float), np.asarray(only_second, float)
    return np.exp(-np.maximum(0, np.log(6) + (won + lost) * np.log(2) + betaln(won + 2, lost + 2)))


def anytime_lower(won: Floats, lost: Floats, pairs: Floats, alpha: float) -> Floats:
    """The lowest difference, first minus second, that is not ruled out."""

    def tail(differences: Floats, cases: np.ndarray) -> Floats:
        return np.exp(-log_wealth(differences, won[cases], lost[cases], pairs[cases])) / 2

    runs = np.maximum(pairs, 1)
    return lower_limits(tail, -1, (pairs + won - lost) / runs - 1, 1 / np.sqrt(runs), alpha)


def log_wealth(difference: ArrayLike, won: ArrayLike, lost: ArrayLike, pairs: ArrayLike) -> Floats:
    """The logarithm of what betting against `difference` has made of a stake of 1."""
    d, won, lost, pairs = (np.asarray(x, float)[..., None] for x in (difference, won, lost, pairs))
    # Swapping the sides to make the difference positive keeps the root below from cancelling.
    won, lost = np.where(d < 0, lost, won), np.where(d < 0, won, lost)
    d, tied = np.minimum(abs(d), 1 - 1e-15), pairs - won - lost
    mean, rest = (1 + d) / 2, (1 - d) / 2

    # Over logit(b) the integrand is one smooth bump, on which the trapezoidal rule is very
    # accurate. Its peak is the root of a quadratic.
    linear = (won + 2) * (mean + d) + (lost + 2) * mean + tied * d
    constant = (won + 2) * mean
    peak = 2 * constant / (linear + np.sqrt(linear**2 - 4 * d * (pairs + 4) * constant))
    curvature = (won + 2) / peak**2 + (lost + 2) / (1 - peak) ** 2
    curvature += tied * (d / (mean - d * peak)) ** 2
    deviation = 1 / (np.sqrt(curvature) * peak * (1 - peak))
    logits = np.log(peak / (1 - peak)) + deviation * _NODES
    gain, loss = expit(logits) / mean, expit(-logits) / rest
    logs = (won + 2) * np.log(gain) + (lost + 2) * np.log(loss) + tied * np.log((gain + loss) / 2)
    return logsumexp(logs + np.log(6 * (mean * rest) ** 2 * deviation * _STEP), axis=-1)
