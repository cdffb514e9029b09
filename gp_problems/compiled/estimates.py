"""Regression's functions on all points at once, each result with a bound on its error.

The C library takes one number at a time, and most of a run's time. These polynomials take a whole
vector. An estimate is a `value` and a `radius`: what the DEAP engine computes lies within the
radius of the value. A radius that is infinite or NaN says that nothing is known.
"""

import math
from typing import Any

import numpy as np

from gp_problems.compiled.exact_outputs import ADD, COS, DIV, EXP, LEAST, MUL, SQRT, SQUARE, SUB
from gp_problems.compiled.float_vectors import (
    Floats,
    exponent_of,
    filled,
    if_below,
    magnitude,
    multiply_add,
    nearest_whole,
    power_of_two,
    square_root,
    total,
)
from gp_problems.compiled.jit import inline
from gp_problems.fit import HUGE_ERROR, NEGLIGIBLE_ERROR

Estimate = tuple[Floats, Floats]

# Relative errors. The series are within a fifth of SLACK, and a C library within a thousandth.
SLACK = 1e-12
ROUNDING = 2.0**-51  # of one operation in both engines, and of the radius itself
TINY, VAST = 1e-300, 1e300  # beyond these, floats lose digits or overflow
ROOT_OF_TINY = math.sqrt(TINY)

# Taylor series, the highest power first.
SINE = tuple((-1) ** n / math.factorial(2 * n + 1) for n in reversed(range(9)))
EXPONENTIAL = tuple(1 / math.factorial(n) for n in reversed(range(12)))
ARTANH = tuple(1 / (2 * n + 1) for n in reversed(range(8)))
LN_2 = math.log(2)


@inline
def estimate(operation: int, slot: Any, value: Floats, radius: Floats, other: Floats) -> Estimate:
    """An operation on an estimate in that `slot` and, if it takes two, an exact `other`."""
    if operation == ADD:
        value = value + other
    elif operation == SUB:
        value = (value - other) * (1 - 2 * slot)
    elif operation == MUL:
        value, radius = value * other, radius * magnitude(other)
    elif operation == DIV and slot == 0:
        value, radius = _divided_by(value, radius, other)
    elif operation == DIV:
        value, radius = _dividing(value, radius, other)
    elif operation == SQRT:
        value = square_root(magnitude(value))
        radius = radius / (value + ROOT_OF_TINY) + ROOT_OF_TINY
    elif operation == SQUARE:
        value, radius = value * value, radius * multiply_add(magnitude(value), 2, radius)
    elif operation <= COS:
        shift = math.pi / 2 * (operation == COS)  # whose rounding the radius must cover
        value, radius = _sin(value + shift, radius + shift * SLACK)
    elif operation == EXP:
        value, radius = _exp(value, radius)
    else:
        value, radius = _log(value, radius)
    reach = magnitude(value) + radius
    return value, if_below(reach, VAST, radius + multiply_add(reach, ROUNDING, TINY), np.inf)


@inline
def _polynomial(coefficients: tuple[float, ...], x: Floats) -> Floats:
    result = filled(coefficients[0])
    for i in range(1, len(coefficients)):
        result = multiply_add(result, x, coefficients[i])
    return result


@inline
def _sin(value: Floats, radius: Floats) -> Estimate:
    half_turns = nearest_whole(value * (1 / math.pi))
    angle = multiply_add(half_turns, -math.pi, value)  # from -π/2 to π/2
    is_odd = magnitude(half_turns - 2 * nearest_whole(half_turns * 0.5))
    result = (1 - 2 * is_odd) * angle * _polynomial(SINE, angle * angle)
    size = magnitude(value)
    return result, if_below(size, 1 / SLACK, multiply_add(size, SLACK, radius), np.inf)


@inline
def _exp(value: Floats, radius: Floats) -> Estimate:
    doublings = nearest_whole(value * (1 / LN_2))
    rest = multiply_add(doublings, -LN_2, value)
    result = _polynomial(EXPONENTIAL, rest) * power_of_two(doublings)
    bound = if_below(radius, 1, result * multiply_add(radius, 2, SLACK), np.inf)
    return result, if_below(magnitude(value), 700, bound, np.inf)


@inline
def _log(value: Floats, radius: Floats) -> Estimate:
    size = magnitude(value)
    doublings = exponent_of(size * math.sqrt(2))
    rest = size * power_of_two(0 - doublings)  # from 1/√2 to √2
    ratio = (rest - 1) / (rest + 1)
    result = multiply_add(doublings, LN_2, 2 * ratio * _polynomial(ARTANH, ratio * ratio))
    bound = multiply_add(magnitude(result), SLACK, 2 * radius / size)
    return _unless_near_zero(size, radius, result, bound, 0.0)


@inline
def _divided_by(value: Floats, radius: Floats, divisor: Floats) -> Estimate:
    size = magnitude(divisor)
    return if_below(size, LEAST, 1, value / divisor), if_below(size, LEAST, 0, radius / size)


@inline
def _dividing(value: Floats, radius: Floats, dividend: Floats) -> Estimate:
    size, result = magnitude(value), dividend / value
    return _unless_near_zero(size, radius, result, magnitude(result) * (2 * radius / size), 1.0)


@inline
def _unless_near_zero(
    size: Floats, radius: Floats, result: Floats, bound: Floats, at_zero: float
) -> Estimate:
    """For a function with a pole at 0, where it is protected."""
    bound = if_below(multiply_add(radius, 2, TINY), size, bound, np.inf)
    bound = if_below(size, VAST, bound, np.inf)
    return if_below(size + radius, LEAST, at_zero, result), if_below(size + radius, LEAST, 0, bound)


@inline
def error_range(
    value: Floats, radius: Floats, targets: Floats, in_use: Floats
) -> tuple[float, float]:
    """The least and the most that the sum of absolute errors can be, but for its own rounding."""
    distance = magnitude(value - targets)
    least, most = distance - 2 * radius - NEGLIGIBLE_ERROR, distance + radius
    least = if_below(0, least, if_below(least, HUGE_ERROR, least, HUGE_ERROR), 0)
    return total(least * in_use), total(if_below(most, HUGE_ERROR, most, HUGE_ERROR) * in_use)
