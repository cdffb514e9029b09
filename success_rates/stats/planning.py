"""How many runs an experiment needs: for a precise rate, or to tell two rates apart."""

import math
from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from success_rates.stats.comparison import TIE
from success_rates.stats.coverage import binomial_pmf, checked_rates, plausible_counts
from success_rates.stats.intervals import Floats, check_alpha, critical_z

MOST_RUNS = 100_000_000
MOST_RUNS_PER_VARIANT = 100_000
# Power rises with the runs in a sawtooth, so the search looks this far below each answer it finds.
_SAWTOOTH = 20


def runs_for_half_width(half_width: float, rate: float = 0.5, alpha: float = 0.05) -> int:
    """The fewest runs whose Wilson interval, around an observed `rate`, is at most that wide.

    No rate needs more runs than ½ does, which makes it the choice when the rate is unknown.
    """
    if not 0 < half_width < 0.5:
        raise ValueError(
            f"the half-width must lie strictly between 0 and 0.5, not {half_width:g} "
            "(±5 percentage points is 0.05)"
        )
    checked_rates(rate)
    check_alpha(alpha)
    candidates = range(1, MOST_RUNS + 1)
    place = bisect_left(
        candidates, True, key=lambda runs: wilson_half_width(runs, rate, alpha) <= half_width
    )
    if place == len(candidates):
        raise ValueError(f"a half-width of {half_width:g} needs more than {MOST_RUNS:,} runs")
    return candidates[place]


def wilson_half_width(runs: int, rate: float, alpha: float = 0.05) -> float:
    """Half the width of Wilson's interval, where `rate` × `runs` need not be a whole count."""
    z = critical_z(alpha)
    return z * math.sqrt(runs * rate * (1 - rate) + z**2 / 4) / (runs + z**2)


def runs_to_detect(rate1: float, rate2: float, power: float = 0.8, alpha: float = 0.05) -> int:
    """The fewest runs of each variant at which Fisher's test has this `power` for the true rates.

    A few more runs can have slightly less power, because the test is discrete.
    """
    checked_rates([rate1, rate2])
    check_alpha(alpha)
    if rate1 == rate2:
        raise ValueError(f"both rates are {rate1:g}, so there is no difference to detect")
    if not alpha < power <= 0.9999:
        raise ValueError(f"the power must lie above alpha and be at most 0.9999, not {power:g}")

    def is_enough(runs: int) -> bool:
        return fisher_power(runs, rate1, rate2, alpha) >= power

    too_few, enough = 0, 1
    while not is_enough(enough):
        if enough == MOST_RUNS_PER_VARIANT:
            raise ValueError(
                f"telling {rate1:g} from {rate2:g} needs more than {enough:,} runs of each variant"
            )
        too_few, enough = enough, min(2 * enough, MOST_RUNS_PER_VARIANT)
    enough = bisect_left(range(enough), True, lo=too_few + 1, key=is_enough)
    runs = enough - 1
    while runs >= max(1, enough - _SAWTOOTH):
        if is_enough(runs):
            enough = runs
        runs -= 1
    return enough


def fisher_power(runs: int, rate1: float, rate2: float, alpha: float = 0.05) -> float:
    """The exact probability that `compare` finds p < alpha, with `runs` runs of each variant."""
    check_alpha(alpha)
    (first, first_pmf), (second, second_pmf) = (_outcomes(runs, rate) for rate in (rate1, rate2))
    totals = np.arange(first[0] + second[0], first[-1] + second[-1] + 1)
    critical = _critical_counts(runs, totals, alpha)[np.add.outer(first, second) - totals[0]]
    return float(first_pmf @ (np.minimum.outer(first, second) <= critical) @ second_pmf)


def _outcomes(runs: int, rate: float) -> tuple[NDArray[np.int64], Floats]:
    """The success counts that matter to the power, and their probabilities."""
    counts = plausible_counts(runs, checked_rates(rate))
    pmf = binomial_pmf(counts, runs, rate)
    return counts[pmf > 1e-11].astype(np.int64), pmf[pmf > 1e-11]


def _critical_counts(runs: int, totals: NDArray[np.int64], alpha: float) -> NDArray[np.int64]:
    """For each total of successes, the most that the worse variant can have with p < alpha.

    With equal runs the hypergeometric distribution is symmetric, so p is twice its lower tail.
    """
    deviation = np.sqrt((totals * (2 * runs - totals)).max() / (8 * runs))
    depth = int((critical_z(alpha) + 5) * deviation) + 10
    worse = totals[:, np.newaxis] // 2 - np.arange(depth, -1, -1)
    better = totals[:, np.newaxis] - worse
    counts = np.arange(worse.min(), better.max() + 1)
    # Outside 0..runs gammaln is infinite, which gives impossible tables a weight of 0.
    log_ways = -gammaln(counts + 1) - gammaln(runs - counts + 1)
    logs = log_ways[worse - counts[0]] + log_ways[better - counts[0]]
    weights = np.exp(logs - logs[:, -1:])
    weights[totals % 2 == 0, -1] /= 2  # the even split belongs to both tails
    tails = weights.cumsum(axis=1)
    return worse[:, 0] - 1 + (tails * TIE < alpha * tails[:, -1:]).sum(axis=1)
