"""Which of two algorithms tends to have the lower time, fitness or other measure."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from success_rates.stats.arguments import Floats
from success_rates.stats.comparison import Comparison, settled
from success_rates.stats.intervals import wilson_lower
from success_rates.stats.paired import compare_paired_many


def compare_ranks(
    sides: Iterable[tuple[ArrayLike, ArrayLike]],
    alpha: float = 0.05,
    *,
    paired: bool = False,
    anytime: bool = False,
) -> Comparison:
    """For each two sides, the chance that a run of the first wins, less the chance that it loses.

    That is 2A − 1, for Vargha and Delaney's superiority A. Lower values win, and infinity loses.
    If `paired`, each run meets only its partner, and the test is the sign test.
    """
    if anytime and not paired:
        raise ValueError("only paired runs have an interval that holds at any time")
    describe = _wins if paired else _placements
    numbers = np.reshape([describe(*map(_checked, two)) for two in sides], (-1, 3)).T
    if paired:
        won, lost, pairs = numbers
        return compare_paired_many(won, lost, pairs, alpha, anytime=anytime)
    return _score_test(*numbers, alpha=alpha)


def _checked(values: ArrayLike) -> Floats:
    values = np.asarray(values, float)
    if not values.size or np.isnan(values).any():
        raise ValueError("each side needs at least one run, and a value for every run")
    return values


def _wins(x: Floats, y: Floats) -> tuple[float, float, float]:
    return (x < y).sum(), (x > y).sum(), x.size


def _placements(x: Floats, y: Floats) -> tuple[float, float, float]:
    """A, its continuity correction, and as how many runs of a success rate it is precise."""
    x, y = np.sort(x), np.sort(y)
    n1, n2 = x.size, y.size
    below, not_above = x.searchsorted(y, "left"), x.searchsorted(y, "right")
    beating = (below + not_above) / 2  # how many of the first's runs beat each of the second's
    beaten = (y.searchsorted(x, "left") + y.searchsorted(x, "right")) / 2
    estimate, tied = beating.mean() / n1, (not_above - below).mean() / n1
    binomial = estimate * (1 - estimate)
    seen = 1 / min(n1, n2)  # the most that A's variance can be, relative to `binomial`
    if binomial > 0 and min(n1, n2) > 1:  # Brunner and Konietschke's unbiased variance
        squares = n1 * beaten.var() + n2 * beating.var() - n1 * n2 * (binomial - tied / 4)
        seen = squares / (n1 * (n1 - 1) * n2 * (n2 - 1)) / binomial
    # Few runs can show too little variance, so it is at least Mann-Whitney's, with failures tied.
    failed = sum((side.size - side.searchsorted(np.inf)) / (side.size + 4) for side in (x, y)) / 2
    least = (1 - failed**3) * (n1 + n2 + 1) / (3 * n1 * n2)
    return estimate, 0.5 / min(n1, n2), 1 / max(seen, least)


def _score_test(estimate: Floats, correction: Floats, runs: Floats, *, alpha: float) -> Comparison:
    """Wilson's interval and its test, as those of the lead 2A − 1."""
    shares = np.maximum(0, np.array([estimate, 1 - estimate]) - correction)
    lower, opposite = 2 * wilson_lower(shares * runs, runs, alpha) - 1
    p_values = np.minimum(1, 2 * ndtr((1 - 2 * shares.max(axis=0)) * np.sqrt(runs)))
    return settled(2 * estimate - 1, lower, -opposite, p_values, alpha)
