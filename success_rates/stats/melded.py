"""The two halves of comparing independent rates: Fisher's exact tail, and the limit that it gives.

scipy.stats has the test, but importing it takes longer than the `compare` command may.
"""

import numpy as np
from scipy.special import betainc, betainccinv, betaincinv, betaln, xlog1py, xlogy

from success_rates.stats.arguments import Floats
from success_rates.stats.coverage import log_ways
from success_rates.stats.limits import lower_limits

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(32)
_TABLES_AT_ONCE = np.arange(32)


def fisher_tail(k1: Floats, n1: Floats, k2: Floats, n2: Floats) -> Floats:
    """The chance, given the total, of k1 or more successes on the side with the higher rate."""
    logs = log_ways(n1, k1) + log_ways(n2, k2) - log_ways(n1 + n2, k1 + k2)
    tails, last, rows, moved = np.ones_like(k1), np.ones_like(k1), np.arange(k1.size), 0
    while rows.size:  # add up tables, relative to the observed one, until they no longer count
        first = k1[rows, None] + moved + _TABLES_AT_ONCE
        second = k2[rows, None] - moved - _TABLES_AT_ONCE
        ways_in = (n1[rows, None] - first) * second
        terms = last[:, None] * np.cumprod(
            ways_in / ((first + 1) * (n2[rows, None] - second + 1)), axis=1
        )
        tails[rows] += terms.sum(axis=1)
        goes_on = terms[:, -1] > 1e-17
        last, rows, moved = terms[goes_on, -1], rows[goes_on], moved + _TABLES_AT_ONCE.size
    return np.exp(logs) * tails


def lowest_difference(k1: Floats, n1: Floats, k2: Floats, n2: Floats, *, alpha: float) -> Floats:
    """The alpha / 2 quantile of Beta(k1, n1 − k1 + 1) − Beta(k2 + 1, n2 − k2).

    Plus 1, that is a sum of two like terms: for the first's successes and the second's failures.
    """
    a = np.array([k1, n2 - k2])
    b = np.array([n1, n2]) - a + 1
    # A term with a count of 0 is always 0, which leaves the other's Clopper-Pearson limit.
    sums = np.where(a > 0, betaincinv(a, b, alpha / 2), 0).sum(axis=0)
    both = (a > 0).all(axis=0)
    sums[both] = _lowest_sum(a[:, both], b[:, both], alpha)
    return sums - 1


def _lowest_sum(a: Floats, b: Floats, alpha: float) -> Floats:
    """The alpha / 2 quantile of the sum of two beta variables, whose parameters are rows."""
    starts, ends = betaincinv(a, b, alpha * 1e-10), betainccinv(a, b, alpha * 1e-10)
    parameters = np.array([a, b, starts, ends])[..., None]

    def tail(sums: Floats, cases: np.ndarray) -> Floats:
        (a1, a2), (b1, b2), (start1, start2), (end1, end2) = parameters[:, :, cases]
        # Only where both terms are plausible is there anything to integrate, and it is smooth.
        start, end = (np.clip(sums[:, None] - other, start1, end1) for other in (end2, start2))
        first = start + (end - start) * (_NODES + 1) / 2
        density = np.exp(xlogy(a1 - 1, first) + xlog1py(b1 - 1, -first) - betaln(a1, b1))
        second_fits = betainc(a2, b2, np.clip(sums[:, None] - first, 0, 1))
        return betainc(a1, b1, start)[:, 0] + (density * second_fits * (end - start) / 2) @ _WEIGHTS

    means = a / (a + b)
    spread = np.sqrt((means * (1 - means) / (a + b + 1)).sum(axis=0))
    return lower_limits(tail, 0, means.sum(axis=0), spread, alpha)
