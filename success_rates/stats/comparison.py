"""What a comparison gives and when it is significant, and that of two independent rates."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from success_rates.stats.arguments import Floats, checked_counts, fraction, whole_number
from success_rates.stats.melded import fisher_tail, lowest_difference

# An exact p can equal alpha, and rounding must not decide that case: within this ratio, they tie.
TIE = 1 + 1e-7
# Stopping at a width makes a test reject a little too often, and this share of its level mends it.
LEVEL_AFTER_STOPPING = 2 / 3
_SWAPPED = [2, 3, 0, 1]  # k2, n2, k1, n1


class Comparison(NamedTuple):
    """The first minus the second, the interval of that difference, and a two-sided p-value.

    Each is a number or, for many comparisons at once, an array.
    """

    difference: Any
    lower: Any
    upper: Any
    p_value: Any

    def is_equivalent(self, margin: float) -> bool:
        """Whether the whole interval lies within ±`margin`, which is 0.05 for 5 points."""
        return max(-self.lower, self.upper) < fraction(margin, "the margin")


def single(result: Comparison) -> Comparison:
    """Python's numbers, in place of arrays with one entry."""
    return Comparison(*(field.item() for field in result))


class Family(NamedTuple):
    """The `size` comparisons that answer one question, and share its alpha (Bonferroni)."""

    alpha: float
    size: int
    stopped_at_width: bool = False

    @property
    def level(self) -> float:
        """The alpha of each comparison."""
        share = LEVEL_AFTER_STOPPING if self.stopped_at_width else 1
        return self.alpha * share / max(1, self.size)

    def adjusted(self, p_values: ArrayLike) -> Floats:
        """The p-values on the scale of the family's alpha."""
        return np.minimum(1, np.asarray(p_values, float) * (self.alpha / self.level))

    def significant(self, p_values: ArrayLike) -> np.ndarray:
        """Of p-values that are not yet adjusted."""
        return is_significant(np.asarray(p_values, float), self.level)


def is_significant(p_value: Any, alpha: float) -> Any:
    """Whether p < alpha, for a number or an array."""
    return p_value * TIE < alpha


def settled(difference: Any, lower: Any, upper: Any, p_value: Any, alpha: float) -> Comparison:
    """The comparisons, where p settles the side of a limit that is 0 but for rounding."""
    rounding = 1e-15
    difference = np.where(abs(difference) < rounding, 0.0, difference)  # leads that cancel
    lead = np.sign(difference) * is_significant(p_value, alpha)
    lower = np.where(lead > 0, np.maximum(lower, rounding), np.minimum(lower, 0))
    upper = np.where(lead < 0, np.minimum(upper, -rounding), np.maximum(upper, 0))
    return Comparison(difference, lower, upper, p_value)


def once_each(function: Callable[..., Floats], *counts: ArrayLike) -> Floats:
    """A function of arrays of counts, computed only once for the entries that are alike."""
    distinct, places = np.unique(np.array(counts, float), axis=1, return_inverse=True)
    return function(*distinct)[places.ravel()]


def compare(k1: int, n1: int, k2: int, n2: int, alpha: float = 0.05) -> Comparison:
    """Compare the success rates of two independent sets of runs.

    Swapping the sides only flips the sign.

    Parameters
    ----------
    k1, n1 : int
        The successes and the runs of the first set.
    k2, n2 : int
        Those of the second.
    alpha : float
        1 minus the confidence level.

    Returns
    -------
    Comparison
        The first rate minus the second, the melded interval for that `difference`, and the
        `p_value` of Fisher's exact test, as twice its smaller tail. The interval excludes 0 just
        when p < alpha.

    References
    ----------
    Fay, Proschan and Brittain (2015), "Combining one-sample confidence procedures for inference in
    the two-sample case", Biometrics 71(1).

    Examples
    --------
    >>> result = sr.compare(29, 50, 12, 50)
    >>> print(f"{result.difference:.2f} [{result.lower:.2f}, {result.upper:.2f}]")
    0.34 [0.13, 0.52]
    >>> round(result.p_value, 3)
    0.001
    """
    k1, k2 = whole_number(k1, "k1"), whole_number(k2, "k2")
    n1, n2 = whole_number(n1, "n1", 1), whole_number(n2, "n2", 1)
    return single(compare_many(k1, n1, k2, n2, fraction(alpha, "alpha")))


def compare_many(
    k1: ArrayLike, n1: ArrayLike, k2: ArrayLike, n2: ArrayLike, alpha: float = 0.05
) -> Comparison:
    """`compare`, for each entry of the counts."""
    k1, n1, k2, n2 = tables = checked_tables(k1, n1, k2, n2)
    both_ways = np.hstack([tables, tables[_SWAPPED]])
    limits = once_each(lambda *counts: lowest_difference(*counts, alpha=alpha), *both_ways)
    lower, upper = limits[: k1.size], -limits[k1.size :]
    return settled(k1 / n1 - k2 / n2, lower, upper, fisher_p(*tables), alpha)


def fisher_p(k1: ArrayLike, n1: ArrayLike, k2: ArrayLike, n2: ArrayLike) -> Floats:
    """The p-values of `compare_many`, without the cost of its intervals."""
    k1, n1, k2, n2 = tables = checked_tables(k1, n1, k2, n2)
    leader_first = np.where(k1 / n1 > k2 / n2, tables, tables[_SWAPPED])
    return np.minimum(1, 2 * fisher_tail(*leader_first))


def checked_tables(k1: ArrayLike, n1: ArrayLike, k2: ArrayLike, n2: ArrayLike) -> Floats:
    """The four counts as the rows of one array."""
    counts = np.atleast_1d(*checked_counts(k1, n1), *checked_counts(k2, n2))
    return np.array(np.broadcast_arrays(*counts))
