"""Limits for the mean of bounded values, whatever their distribution (Gaffke 2005).

One more unit is added at the lowest possible value, and all are weighted by Dirichlet(1, …, 1).
The lower limit is the alpha / 2 quantile of the weighted mean, and the upper is its mirror image.
For 0s and 1s this is Clopper and Pearson's interval. Pairs, tasks and running times all use it.

Arrays have a row for each case, and a column for each value, which `counts` units share.
"""

import numpy as np

from success_rates.stats.arguments import Floats
from success_rates.stats.limits import lower_limits

_MOST_VALUES = 256
_BLOCK = 1 << 18  # terms that are held in memory at once
_TILTS = 1 / (1 + np.exp(-np.arange(-12, 12.1, 0.5)))  # shares of the way to the nearest pole
_ENDS = np.array([2.75, 3.25, 4, 5, 6, 8, 10, 13, 17, 22, 30])  # where an integral may be cut off


def tally(values: Floats) -> tuple[Floats, Floats]:
    """The distinct values, and how many units have each.

    Among very many, each is shared between its two neighbours on a grid. That keeps the mean, and
    adds a trace of spread.
    """
    distinct, counts = np.unique(values, return_counts=True)
    if distinct.size <= _MOST_VALUES:
        return distinct, counts.astype(float)
    by_rank = distinct[np.linspace(0, distinct.size - 1, _MOST_VALUES // 2).astype(int)]
    grid = np.union1d(by_rank, np.linspace(distinct[0], distinct[-1], _MOST_VALUES // 2))
    place = np.interp(distinct, grid, np.arange(grid.size))
    below = np.minimum(place.astype(int), grid.size - 2)
    raised = counts * (place - below)
    shares = np.bincount(below, counts - raised, grid.size) + np.bincount(below + 1, raised)
    return grid, shares.astype(float)


def lowest_mean(values: Floats, counts: Floats, least: float, alpha: float) -> Floats:
    """The lower limit of the mean of values that cannot be under `least`."""
    heights, counts = _with_added_unit(values - least, counts, 0)
    return least + lowest_ratio(heights, np.ones_like(heights), counts, alpha)


def chance_of_mean_below(values: Floats, counts: Floats, least: float, mean: float) -> Floats:
    """The one-sided p-value that goes with `lowest_mean`."""
    return _chance_of_negative_sum(*_with_added_unit(values - mean, counts, least - mean))


def lowest_ratio(above: Floats, below: Floats, counts: Floats, alpha: float) -> Floats:
    """The lower limit of the ratio of two means. None is negative, and the added unit is there."""
    total = (counts * below).sum(axis=1)
    centre = (counts * above).sum(axis=1) / total
    spread = np.sqrt((counts * (above - centre[:, None] * below) ** 2).sum(axis=1)) / total

    def tail(ratios: Floats, cases: np.ndarray) -> Floats:
        return _chance_of_negative_sum(above[cases] - ratios[:, None] * below[cases], counts[cases])

    return lower_limits(tail, 0, centre, spread, alpha)


def _with_added_unit(values: Floats, counts: Floats, added: float) -> tuple[Floats, Floats]:
    values, counts = np.broadcast_arrays(*np.atleast_2d(values, counts))
    return np.insert(values, 0, added, axis=1), np.insert(counts, 0, 1, axis=1)


def _chance_of_negative_sum(values: Floats, counts: Floats) -> Floats:
    """The chance that the units' values, each times an exponential weight, add up to under 0.

    The moment generating function is inverted along a line through its saddle point, where little
    cancels, so that even a tiny chance has all its digits.
    """
    values = np.where(counts > 0, values, 0)
    lowest, highest = values.min(axis=1), values.max(axis=1)
    chances = (lowest < 0).astype(float)
    mixed = np.flatnonzero((lowest < 0) & (highest > 0))
    rows = max(1, _BLOCK // (_TILTS.size * values.shape[1]))
    for start in range(0, mixed.size, rows):
        block = mixed[start : start + rows]
        scaled, weights = values[block] / -lowest[block, None], counts[block]
        logs = -np.log(_TILTS) - _total(weights, np.log1p(scaled[..., None] * _TILTS))
        tilt = _TILTS[logs.argmin(axis=1), None]
        # The pole at 0 is one more factor of the integrand, like a unit of its own.
        slopes, weights = _with_added_unit(scaled * tilt / (1 + scaled * tilt), weights, 1)
        width = 1 / np.sqrt((weights * slopes**2).sum(axis=1, keepdims=True))
        peak = np.exp(logs.min(axis=1)) * (tilt * width)[:, 0] / np.pi
        chances[block] = peak * _integral(slopes * width, weights)
    return chances


def _integral(slopes: Floats, counts: Floats) -> Floats:
    """The real part of ∫₀^∞ ∏ (1 + i slope t)^−count dt, by the trapezoidal rule in asinh t."""

    def log_size(angles: Floats, rows: np.ndarray) -> Floats:
        return -_total(counts[rows], np.log1p(angles**2)) / 2

    def integrand_sum(shares: Floats, rows: np.ndarray) -> Floats:
        nodes = ends[rows, None] * shares
        angles = slopes[rows, :, None] * np.sinh(nodes)[:, None, :]
        phase = _total(counts[rows], np.arctan(angles))
        return (np.exp(log_size(angles, rows)) * np.cos(phase) * np.cosh(nodes)).sum(axis=1)

    rows, steps = np.arange(len(slopes)), 16
    sizes = log_size(slopes[..., None] * np.sinh(_ENDS), rows) + _ENDS
    ends = _ENDS[np.minimum((sizes > -22).sum(axis=1), _ENDS.size - 1)]
    sums = (0.5 + integrand_sum(np.arange(1, steps) / steps, rows)) * ends / steps
    # Halving the step squares the error. Only many units beside a few far ones need it often.
    while rows.size and steps < _BLOCK:
        parts = min(steps, 1 + rows.size * slopes.shape[1] * steps // _BLOCK)
        between = np.array_split((np.arange(steps) + 0.5) / steps, parts)
        refined = sum(integrand_sum(part, rows) for part in between) * ends[rows] / steps
        change = (refined - sums[rows]) / 2
        sums[rows] += change
        rows, steps = rows[abs(change) > 1e-7], 2 * steps
    return sums


def _total(counts: Floats, terms: Floats) -> Floats:
    """The sum over units, of terms that have the axes case, value and point."""
    return (counts[:, None, :] @ terms)[:, 0]
