"""How many runs an experiment needs: for a precise rate, or to tell two rates apart."""

from bisect import bisect_left
from typing import Any

import numpy as np

from success_rates.stats.arguments import checked_rates, fraction, real_number, whole_number
from success_rates.stats.intervals import critical_z
from success_rates.stats.power import exact_power

MOST_RUNS = 100_000_000
MOST_RUNS_PER_VARIANT = 100_000


def runs_for_half_width(half_width: float, rate: float = 0.5, alpha: float = 0.05) -> int:
    """The fewest runs at which the Wilson interval is at most twice `half_width` wide.

    Parameters
    ----------
    half_width : float
        The precision wanted: 0.05 for ±5 percentage points.
    rate : float
        The rate that you expect to observe. None needs more runs than ½, which makes it the choice
        when the rate is unknown.
    alpha : float
        1 minus the confidence level.

    References
    ----------
    Wilson (1927), "Probable inference, the law of succession, and statistical inference", Journal
    of the American Statistical Association 22(158).

    Examples
    --------
    >>> sr.runs_for_half_width(0.1), sr.runs_for_half_width(0.1, rate=0.05)
    (93, 25)
    """
    half_width, rate, alpha = checked_half_width(half_width), _rate(rate), fraction(alpha, "alpha")
    runs = bisect_left(
        range(MOST_RUNS + 1),
        True,
        1,
        key=lambda n: wilson_half_width(rate * n, n, alpha) <= half_width,
    )
    if runs > MOST_RUNS:
        raise ValueError(
            f"a half-width of {half_width:.15g} at α = {alpha:g} needs more than {MOST_RUNS:,} runs"
        )
    return runs


def wilson_half_width(successes: Any, runs: Any, alpha: float) -> Any:
    """Half the width of Wilson's interval. The successes need not be a whole number."""
    z = critical_z(alpha)
    return z * np.sqrt(successes * (runs - successes) / runs + z**2 / 4) / (runs + z**2)


def checked_half_width(value: Any) -> float:
    half_width = real_number(value, "the half-width")
    if not 0 < half_width < 0.5:
        raise ValueError(
            f"the half-width must lie strictly between 0 and 0.5, not {half_width:.15g} "
            "(±5 percentage points is 0.05)"
        )
    return half_width


def runs_to_detect(rate1: float, rate2: float, power: float = 0.8, alpha: float = 0.05) -> int:
    """The fewest runs of each variant at which the test in `compare` has the power wanted.

    A few more runs can have slightly less power, because the test is discrete.

    Parameters
    ----------
    rate1, rate2 : float
        The true success rates to tell apart.
    power : float
        The chance of finding p < alpha.
    alpha : float
        The level of the test.

    Examples
    --------
    >>> sr.runs_to_detect(0.58, 0.7)
    265
    """
    rate1, rate2 = _rate(rate1), _rate(rate2)
    power, alpha = real_number(power, "the power"), fraction(alpha, "alpha")
    if rate1 == rate2:
        raise ValueError(f"both rates are {rate1:.15g}, so there is no difference to detect")
    if not alpha < power <= 0.9999:
        raise ValueError(f"the power must lie above alpha and be at most 0.9999, not {power:.15g}")

    # Power rises with the runs in a sawtooth, so bisection could miss the first tooth that is high
    # enough. The randomized test's power is never lower and never falls: bisect that, then count.
    def may_be_enough(runs: int) -> bool:
        return exact_power(runs, rate1, rate2, alpha).randomized >= power - 1e-9

    candidates = range(1, MOST_RUNS_PER_VARIANT + 1)
    for runs in candidates[bisect_left(candidates, True, key=may_be_enough) :]:
        if exact_power(runs, rate1, rate2, alpha).fisher >= power:
            return runs
    raise ValueError(
        f"telling {rate1:.15g} from {rate2:.15g} with a power of {power:.15g} at α = {alpha:g} "
        f"needs more than {MOST_RUNS_PER_VARIANT:,} runs of each variant"
    )


def fisher_power(runs: int, rate1: float, rate2: float, alpha: float = 0.05) -> float:
    """The exact probability that `compare` finds p < alpha.

    Parameters
    ----------
    runs : int
        The number of runs of each variant.
    rate1, rate2 : float
        The true success rates.
    alpha : float
        The level of the test.

    Examples
    --------
    >>> round(sr.fisher_power(265, 0.58, 0.7), 3)
    0.801
    """
    runs, alpha = whole_number(runs, "runs", 1), fraction(alpha, "alpha")
    return exact_power(runs, _rate(rate1), _rate(rate2), alpha).fisher


def _rate(rate: float) -> float:
    return float(checked_rates(real_number(rate, "a rate")))
