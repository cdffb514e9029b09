"""Success and fitness generation by generation, with pointwise confidence bands."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import bdtr, stdtrit

from success_rates.stats.arguments import Floats, flag, fraction, real_numbers, whole_number
from success_rates.stats.intervals import Estimate, interval

# The largest float is a common penalty. It stands for infinity, and its square overflows.
_LARGEST_FITNESS = 1e150


class Curve(NamedTuple):
    """An estimate and its band, each with an entry for every one of `generation`."""

    generation: NDArray[np.int64]
    estimate: Floats
    lower: Floats
    upper: Floats


def success_curve(
    success_generations: ArrayLike, last_generation: int, alpha: float = 0.05
) -> Curve:
    """The share of runs that have succeeded by each generation, with the band of `interval`.

    Parameters
    ----------
    success_generations : array_like
        For each run, the generation of its first success, or NaN if it failed. The initial
        population is generation 0.
    last_generation : int
        Where the curve ends.
    alpha : float
        1 minus the confidence level.

    Returns
    -------
    Curve
        `generation`, `estimate`, `lower` and `upper`, from generation 0.

    References
    ----------
    Koza (1992), Genetic Programming, chapter 8: the cumulative probability of success.

    Examples
    --------
    >>> sr.success_curve([2, float("nan"), 0, 2], last_generation=3).estimate.tolist()
    [0.25, 0.25, 0.75, 0.75]
    """
    first_success = checked_generations(success_generations)
    alpha = fraction(alpha, "alpha")
    generation = np.arange(whole_number(last_generation, "last_generation") + 1)
    successes = np.searchsorted(np.sort(first_success), generation, side="right")
    runs = first_success.size
    return Curve(generation, successes / runs, *interval(successes, runs, alpha=alpha))


def fitness_curve(
    histories: Iterable[ArrayLike], alpha: float = 0.05, *, mean: bool = False
) -> Curve:
    """The median fitness in each generation, with a band that holds for any distribution.

    Parameters
    ----------
    histories : iterable of array_like
        For each run, its fitness in generations 0, 1, 2... A run that stopped early carries its
        last value forward.
    alpha : float
        1 minus the confidence level.
    mean : bool
        Give the mean instead, with the Student-t band of Olson's figures, which is for values that
        are about normal. A generation with an infinite fitness then has no mean.

    Returns
    -------
    Curve
        `generation`, `estimate`, `lower` and `upper`. The limits are infinite if the runs are too
        few: under 6 at 95%. All three are NaN in a generation where any run's fitness is.

    References
    ----------
    Thompson (1936), "On confidence ranges for the median and other expectation distributions for
    populations of unknown distribution form", The Annals of Mathematical Statistics 7(3).

    Examples
    --------
    >>> sr.fitness_curve([[9, 0], [7, 6, 5], [2, 2, 1]]).estimate.tolist()
    [7.0, 2.0, 1.0]
    """
    alpha = fraction(alpha, "alpha")
    given = histories if np.iterable(histories) else [histories]
    runs = [real_numbers(history, "a run's fitness") for history in given]
    if any(run.ndim != 1 for run in runs):
        raise ValueError("histories must hold a list of fitness values for each run")
    if not runs or not all(run.size for run in runs):
        raise ValueError("a fitness curve needs at least one run, and a fitness for every run")
    fitness = np.empty((len(runs), max(run.size for run in runs)))
    for row, run in zip(fitness, runs, strict=True):
        row[: run.size], row[run.size :] = run, run[-1]
    generation, is_penalty = np.arange(fitness.shape[1]), np.abs(fitness) > _LARGEST_FITNESS
    if not flag(mean, "mean"):
        fitness[is_penalty] *= np.inf
        return Curve(generation, *median_interval(fitness, alpha))
    fitness[is_penalty] = np.nan
    means = fitness.mean(axis=0)
    margin = -stdtrit(len(runs) - 1, alpha / 2) * fitness.std(axis=0) / np.sqrt(len(runs) - 1 or 1)
    return Curve(generation, means, means - margin, means + margin)


def median_interval(values: ArrayLike, alpha: float = 0.05) -> Estimate:
    """The median along the first axis, and its limits, for any distribution. A failure is infinity.

    The limits are the kth least and kth greatest value, for the largest k that the sign test
    allows, and infinite if it allows none. One NaN among the runs leaves all three unknown.
    """
    alpha = fraction(alpha, "alpha")
    ordered = np.sort(np.atleast_1d(real_numbers(values, "values")), axis=0)
    runs = len(ordered)
    if not runs:
        raise ValueError("a median needs at least one run")
    k = bisect_right(range(runs // 2), alpha / 2, key=lambda fewer: bdtr(fewer, runs, 0.5))
    picked = ordered[[(runs - 1) // 2, runs // 2, k - 1, -k]]
    if not k:
        picked[2], picked[3] = -np.inf, np.inf
    picked = np.where(np.isnan(ordered[-1]), np.nan, picked)
    with np.errstate(invalid="ignore"):  # infinity minus itself
        return Estimate(picked[0] / 2 + picked[1] / 2, picked[2], picked[3])


def checked_generations(success_generations: ArrayLike) -> Floats:
    generations = real_numbers(success_generations, "success_generations")
    if generations.ndim != 1 or generations.size == 0:
        raise ValueError("there must be at least one run, with one success generation each")
    known = generations[~np.isnan(generations)]
    invalid = known[(known < 0) | (known != np.floor(known)) | np.isinf(known)]
    if invalid.size:
        raise ValueError(f"a generation must be a whole number from 0, not {invalid[0]:.15g}")
    return generations
