"""The exact power of Fisher's two-sided test, with the same number of runs on both sides."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from success_rates.stats.comparison import TIE
from success_rates.stats.coverage import binomial_pmf, log_ways, plausible_counts
from success_rates.stats.intervals import Floats

Counts = NDArray[np.int64]


class Power(NamedTuple):
    """The power of Fisher's test, and that of its randomized form.

    The randomized test also rejects the first table past Fisher's, by a lottery that brings its
    level up to alpha exactly. It is the most powerful unbiased test (Tocher 1950), so its power
    never falls as runs are added.
    """

    fisher: float
    randomized: float


class _Outcomes(NamedTuple):
    """Consecutive numbers of successes, and their probabilities."""

    counts: Counts
    pmf: Floats

    def exactly(self, counts: Counts) -> Floats:
        padded = np.concatenate([[0.0], self.pmf, [0.0]])
        return padded.take(counts - self.counts[0] + 1, mode="clip")

    def at_least(self, counts: Counts) -> Floats:
        tails = np.concatenate([self.pmf[::-1].cumsum()[::-1], [0.0]])
        return tails.take(counts - self.counts[0], mode="clip")


def exact_power(runs: int, rate1: float, rate2: float, alpha: float) -> Power:
    first, second = _outcomes(runs, rate1), _outcomes(runs, rate2)
    fewest, most = (int(first.counts[end] + second.counts[end]) for end in (0, -1))
    totals = np.arange(fewest, most + 1)
    accepted, lottery = _boundary(runs, fewest, most, alpha)
    fisher = by_lottery = 0.0
    for worse, better in ((first, second), (second, first)):
        # The boundary rises with the total, so a count is rejected from some total onwards.
        rejecting_total = fewest + accepted.searchsorted(worse.counts, side="right")
        fisher += float(worse.pmf @ better.at_least(rejecting_total - worse.counts))
        by_lottery += float(lottery @ (worse.exactly(accepted) * better.exactly(totals - accepted)))
    return Power(min(1.0, fisher), fisher + by_lottery)


def _outcomes(runs: int, rate: float) -> _Outcomes:
    mean = runs * rate
    reach = 7 * math.sqrt(mean * (1 - rate)) + 15  # less than 1e-11 of the probability is beyond
    counts = np.arange(max(0, int(mean - reach)), min(runs, int(mean + reach)) + 1)
    return _Outcomes(counts, binomial_pmf(counts.astype(float), runs, rate))


def _boundary(runs: int, fewest: int, most: int, alpha: float) -> tuple[Counts, Floats]:
    """For each total of successes, the fewest on one side that Fisher's test does not reject, and
    the chance with which the randomized test rejects that table.

    With equal runs the hypergeometric distribution is symmetric, so p is twice its lower tail.
    One more success in the total moves the boundary by at most 1, so the tail is only updated.
    """
    level = alpha / 2 / TIE
    counts = plausible_counts(fewest, 0.5)  # drawing without replacement spreads no further
    pmf = softmax(log_ways(runs, counts) + log_ways(runs, fewest - counts))
    place = int(pmf.cumsum().searchsorted(level))
    count, chance, tail = int(counts[place]), float(pmf[place]), float(pmf[: place + 1].sum())

    accepted, lottery = [count], [1 - (tail - level) / chance]
    for total in range(fewest, most):
        # Of the failures that are left, one becomes a success: on this side, or on the other.
        here = chance * (runs - count) / (2 * runs - total)
        there = chance * (runs - total + count) / (2 * runs - total)
        tail -= here
        if tail < level or there == 0:
            count += 1
            chance = here * (total + 1) / count
            tail += chance
        else:
            chance = there * (total + 1) / (total + 1 - count)
        accepted.append(count)
        lottery.append(1 - (tail - level) / chance)
    return np.array(accepted), np.array(lottery)
