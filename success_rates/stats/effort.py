"""Koza's computational effort: how many individuals it takes to be 99% sure of a solution."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from success_rates.stats.arguments import fraction, whole_number
from success_rates.stats.curves import checked_generations
from success_rates.stats.intervals import Floats, interval

MISS_PROBABILITY = 0.01
_HALVINGS = np.arange(6)  # of a run's length, which give the lengths tried for the upper limit


class Effort(NamedTuple):
    """The least effort, its interval, and the generation at which to restart to achieve it.

    When no run succeeded there is no such generation: `generation` is None, and `effort` and
    `upper` are infinite.
    """

    effort: float
    lower: float
    upper: float
    generation: int | None


def koza_effort(
    success_generations: ArrayLike,
    population: int,
    alpha: float = 0.05,
    *,
    last_generation: int | None = None,
) -> Effort:
    """Koza's computational effort: the individuals needed for a 99% chance of a success.

    It is the minimum over generations i of population × (i + 1) × ⌈ln 0.01 / ln(1 − P(i))⌉, where
    P(i) is the share of runs that have succeeded by generation i.

    Parameters
    ----------
    success_generations : array_like
        For each run, the generation of its first success, or NaN if it failed. The initial
        population is generation 0.
    population : int
        The individuals in each generation.
    alpha : float
        1 minus the confidence level.
    last_generation : int, optional
        The generation at which a run is given up. By default, that of the last success.

    Returns
    -------
    Effort
        The `effort`, the `generation` that gives it, and the limits `lower` and `upper`, which
        allow for the generation's being chosen from the same runs.

    References
    ----------
    Koza (1992), Genetic Programming, chapter 8.

    Examples
    --------
    >>> sr.koza_effort([9] * 10 + [float("nan")] * 10, population=500, last_generation=49)
    Effort(effort=35000.0, lower=12500.0, upper=130000.0, generation=9)
    """
    population, alpha = whole_number(population, "the population", 1), fraction(alpha, "alpha")
    first_success = np.sort(checked_generations(success_generations))
    # Waiting longer only pays at a generation that brings a success.
    generations = np.union1d(0, first_success[~np.isnan(first_success)])
    last = generations[-1] if last_generation is None else last_generation
    lengths = np.unique(np.ceil((whole_number(last, "last_generation") + 1) / 2**_HALVINGS))
    solved, runs = first_success.searchsorted(generations, "right"), first_success.size
    efforts = individuals_needed(solved / runs, generations, population)
    # The lower limit need only hold at the truly best generation, the upper at each one tried.
    highest = interval(solved, runs, "clopper-pearson", alpha).upper
    in_time = first_success.searchsorted(lengths)
    lowest = interval(in_time, runs, "clopper-pearson", alpha / lengths.size).lower
    return Effort(
        float(efforts.min()),
        float(individuals_needed(highest, generations, population).min()),
        float(individuals_needed(lowest, lengths - 1, population).min()),
        int(generations[efforts.argmin()]) if solved.any() else None,
    )


def individuals_needed(rates: ArrayLike, generations: ArrayLike, population: int) -> Floats:
    """Koza's I(M, i, z) for cumulative success `rates`: infinite at 0, and one run's worth at 1."""
    p = np.asarray(rates, float)
    with np.errstate(divide="ignore"):
        runs = np.where(p == 0, np.inf, np.log(MISS_PROBABILITY) / np.log1p(-p))
    # At P = 0.9 or 0.99 the ratio is whole, and rounding error must not add a run.
    whole_runs = np.maximum(1, np.ceil(runs - 1e-9))
    return population * (np.asarray(generations) + 1) * whole_runs
