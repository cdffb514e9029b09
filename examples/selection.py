"""Selections to copy. docs/your-operators.md says what such a function is given, and returns.

success-rates run regression --set selection=examples.selection:epsilon_lexicase --runs 20
"""

from typing import Any

import numba
import numpy as np
from numpy.random import Generator


def tournament(population: Any, count: int, rng: Generator, size: int = 7) -> np.ndarray:
    """The built-in selection, with other random numbers."""
    entrants = rng.integers(len(population.errors), size=(count, size))
    return entrants[np.arange(count), population.errors[entrants].argmin(axis=1)]


def double_tournament(
    population: Any, count: int, rng: Generator, size: int = 7, parsimony: float = 1.4
) -> np.ndarray:
    """Against bloat: of two tournaments' winners, take the smaller with chance `parsimony` / 2."""
    first, second = tournament(population, 2 * count, rng, size).reshape(2, count)
    first_is_smaller = population.sizes[first] < population.sizes[second]
    takes_first = first_is_smaller == (rng.random(count) < parsimony / 2)
    return np.choose(takes_first, [second, first])


def epsilon_lexicase(population: Any, count: int, rng: Generator) -> np.ndarray:
    """Lexicase that also keeps those within the candidates' median absolute deviation."""
    return _lexicase(population.case_errors.T.copy(), count, rng, True)


def downsampled_lexicase(
    population: Any, count: int, rng: Generator, share: float = 0.25
) -> np.ndarray:
    """Lexicase on a share of the cases, drawn anew in each generation.

    That saves no evaluations here: the engine still scores every program on every case.
    """
    cases = population.case_errors.shape[1]
    sample = rng.choice(cases, max(1, round(share * cases)), replace=False)
    return _lexicase(population.case_errors.T[sample].copy(), count, rng, False)


@numba.njit(cache=True)
def _lexicase(by_case: np.ndarray, count: int, rng: Generator, has_epsilon: bool) -> np.ndarray:
    parents, cases = np.empty(count, np.int64), np.arange(len(by_case))
    for parent in range(count):
        left = np.arange(by_case.shape[1])
        for turn in range(len(cases)):
            drawn = turn + int(rng.random() * (len(cases) - turn))  # shuffle only as far as needed
            cases[turn], cases[drawn] = cases[drawn], cases[turn]
            errors = by_case[cases[turn]][left]
            epsilon = np.median(np.abs(errors - np.median(errors))) if has_epsilon else 0.0
            left = left[errors <= errors.min() + epsilon]
            if len(left) == 1:
                break
        parents[parent] = left[int(rng.random() * len(left))]
    return parents
