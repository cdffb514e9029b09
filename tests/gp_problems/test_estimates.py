"""What the DEAP engine computes lies within the radius of the compiled engine's estimate."""

import math

import numba
import numpy as np
import pytest

from gp_problems.compiled.estimates import error_range, estimate
from gp_problems.compiled.exact_outputs import OPERATIONS
from gp_problems.compiled.float_vectors import VECTOR_SIZE, filled, load, store
from gp_problems.fit import UNSCALED, summed_error

COUNT = 1000 * VECTOR_SIZE
EDGES = [0, 5e-324, 1e-310, 1e-300, 1, math.pi / 2, math.pi, 699.9, 709.9, 1e12, 1e15, 1.7e308]


@numba.njit
def estimate_all(operation, slot, values, radii, others):
    for start in range(0, COUNT, VECTOR_SIZE):
        value, radius = estimate(
            operation, slot, load(values, start), load(radii, start), load(others, start)
        )
        store(values, start, value)
        store(radii, start, radius)


@numba.njit
def range_at_one_point(value, radius, target):
    return error_range(filled(value), filled(radius), filled(target), filled(1 / VECTOR_SIZE))


def numbers(generator):
    """Ordinary ones, ones of every size, and ones at or beside the edges."""
    edges = generator.choice([*EDGES, math.inf, math.nan], COUNT)
    kinds = [generator.uniform(0, 8, COUNT), 10 ** generator.uniform(-20, 20, COUNT), edges]
    kinds += [10 ** generator.uniform(-323, 308, COUNT), edges * generator.uniform(0.9, 1, COUNT)]
    return np.choose(generator.integers(len(kinds), size=COUNT), kinds) * generator.choice(
        [-1, 1], COUNT
    )


def uncertain_numbers(generator):
    """True values, estimates of them, and radii that only just reach from one to the other."""
    true = numbers(generator)
    off = generator.choice([0, 1e-15, -1e-9, 1e-3, -0.3, 0.9, -2], COUNT)
    with np.errstate(all="ignore"):
        values = np.where(off == 0, true, true + off * generator.choice([true, np.ones(COUNT)]))
        return true, values, np.where(off == 0, 0, np.nextafter(abs(true - values), np.inf))


@pytest.mark.parametrize(
    ("operation", "slot"),
    [(number, slot) for number, (_, arity) in enumerate(OPERATIONS) for slot in range(arity)],
)
def test_the_radius_covers_the_true_result_and_is_small_for_ordinary_numbers(operation, slot):
    generator = np.random.default_rng([operation, slot])
    (true, values, radii), others = uncertain_numbers(generator), numbers(generator)
    ordinary = (radii == 0) & (abs(abs(true) - 4) < 3.9) & (abs(abs(others) - 4) < 3.9)
    function, arity = OPERATIONS[operation]
    arguments = [others, true] if slot else [true, others][:arity]
    results = np.array(list(map(function, *(column.tolist() for column in arguments))))

    estimate_all(operation, slot, values, radii, others)
    known = np.isfinite(radii)
    assert (abs(results[known] - values[known]) <= radii[known]).all()
    assert ordinary.sum() > 100
    assert (radii[ordinary] < 1e-10 * np.maximum(1, abs(results[ordinary]))).all()


def test_the_range_of_a_points_error_holds_the_true_one():
    generator = np.random.default_rng(1)
    columns = (*uncertain_numbers(generator), generator.choice([0, 1, -3e9], COUNT))
    for true, value, radius, target in zip(*(c.tolist() for c in columns), strict=True):
        least, most = range_at_one_point(value, radius, target)
        rounding = most * 1e-14
        error = summed_error([true], [target], UNSCALED, 0.0, [0.0])
        assert least - rounding <= error <= most + rounding
