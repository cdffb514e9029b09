"""How well a regression program's outputs fit the answers. Both engines run this very code."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

Numbers: TypeAlias = Any  # a list or an array of floats, one for each case
Line: TypeAlias = tuple[float, float]  # the intercept and the slope

UNSCALED: Line = (0.0, 1.0)
HUGE_ERROR = 1e15
NEGLIGIBLE_ERROR = 1.11e-15
FLAT = 1e-12  # outputs that vary by less than this share of their mean differ by rounding alone


def least_squares_line(outputs: Numbers, targets: Numbers, mean_target: float) -> Line:
    """The slope is 0 for outputs that are constant, or have no finite variance."""
    mean = squares = products = 0.0
    for output in outputs:  # not sum(), whose rounding changed in Python 3.12
        mean += output
    mean /= len(outputs)
    for case in range(len(outputs)):
        squares += (outputs[case] - mean) * (outputs[case] - mean)
        products += (outputs[case] - mean) * (targets[case] - mean_target)
    if not len(outputs) * (FLAT * mean) * (FLAT * mean) < squares < math.inf:
        return mean_target, 0.0
    slope = products / squares
    return mean_target - slope * mean, slope


def scaled(program: Callable[..., Any], line: Line | None) -> Callable[..., Any]:
    return program if line is None else lambda *point: line[0] + line[1] * program(*point)


def summed_error(
    outputs: Numbers, targets: Numbers, line: Line, deviation: float, errors: Numbers
) -> float:
    """Fill in the `errors` on single cases, and return their sum.

    They are parts of `nmse` if the targets' `deviation` is given, and absolute errors if it is 0.
    """
    (intercept, slope), total = line, 0.0
    for case in range(len(outputs)):
        error = abs(intercept + slope * outputs[case] - targets[case])
        if deviation:
            error /= deviation
        if not error < HUGE_ERROR:  # NaN too
            error = HUGE_ERROR
        elif error < NEGLIGIBLE_ERROR:
            error = 0.0
        if deviation:
            error = error * error / len(outputs)
        errors[case] = error
        total += error
    return total
