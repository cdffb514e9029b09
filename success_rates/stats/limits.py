"""Find lower confidence limits from a tail probability, for many cases at once."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from success_rates.stats.arguments import Floats

# The probability below one value for each of some cases, which the second argument numbers.
Tail = Callable[[Floats, NDArray[np.intp]], Floats]

_MOST_STEPS = 100  # about five are usual
_TOLERANCE = 1e-7  # in standard deviations, before one last step


def lower_limits(tail: Tail, least: float, centre: Floats, spread: Floats, alpha: float) -> Floats:
    """For each case, the value between `least` and `centre` whose tail is alpha / 2.

    `spread` is a rough standard deviation, to start from. The secant method runs on scales that
    make a tail nearly straight: its normal score, against the logarithm of the height above
    `least`. A step that would leave the known bounds is replaced by halving them.
    """
    z, limits = -ndtri(alpha / 2), np.full(centre.shape, least, float)
    cases = np.flatnonzero(centre > least)
    height = centre[cases] - least
    depth = np.clip(z * spread[cases] / height, 1e-12, 20)
    too_high, too_low = np.zeros_like(depth), np.full_like(depth, np.inf)
    last_depth, last_miss = too_high, np.full_like(depth, z)  # as if the centre were the median
    for _ in range(_MOST_STEPS):
        if not cases.size:
            break
        miss = z + ndtri(np.clip(tail(least + height * np.exp(-depth), cases), 0, 1))
        too_high, too_low = np.where(miss > 0, depth, too_high), np.where(miss > 0, too_low, depth)
        with np.errstate(divide="ignore", invalid="ignore"):
            step = depth - miss * (depth - last_depth) / (miss - last_miss)
        is_found = (abs(miss) < _TOLERANCE) | (too_low - too_high < 1e-13 * depth)
        halfway = np.where(np.isinf(too_low), 2 * depth, (too_high + too_low) / 2)
        fallback = np.where(is_found, depth, halfway)
        step = np.where((too_high < step) & (step < too_low), step, fallback)
        limits[cases] = least + height * np.exp(-step)
        state = np.array([height, step, too_high, too_low, depth, miss])[:, ~is_found]
        height, depth, too_high, too_low, last_depth, last_miss = state
        cases = cases[~is_found]
    return limits
