"""Symbolic regression of x⁴ + x³ + x² + x, without constants.

Where Python's `math` raises an exception, the primitives return what IEEE 754 prescribes.
"""

import math
import operator
import random
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from deap import gp

from gp_problems.problem import Problem, Program, setting

HUGE_ERROR = 1e15
NEGLIGIBLE_ERROR = 1.11e-15


def div(a: float, b: float) -> float:
    return 1.0 if b == 0 else a / b


def sin(a: float) -> float:
    return math.nan if math.isinf(a) else math.sin(a)


def cos(a: float) -> float:
    return math.nan if math.isinf(a) else math.cos(a)


def exp(a: float) -> float:
    try:
        return math.exp(a)
    except OverflowError:
        return math.inf


def log(a: float) -> float:
    return 0.0 if a == 0 else math.log(abs(a))


def quartic(x: float) -> float:
    return x * x * x * x + x * x * x + x * x + x


def point_error(output: float, target: float) -> float:
    error = abs(output - target)
    if not error < HUGE_ERROR:  # NaN too
        return HUGE_ERROR
    return 0.0 if error < NEGLIGIBLE_ERROR else error


@dataclass(frozen=True, kw_only=True)
class Regression(Problem):
    """The error is the sum of absolute errors over points that each run draws for itself."""

    name = "regression"

    points: int = setting(20, 1, 1000)
    tolerance: float = setting(0.001, 0, 1000)

    def primitive_set(self) -> gp.PrimitiveSet:
        primitives = gp.PrimitiveSet(self.name, 1)
        primitives.renameArguments(ARG0="x")
        for binary in (operator.add, operator.sub, operator.mul, div):
            primitives.addPrimitive(binary, 2)
        for unary in (sin, cos, exp, log):
            primitives.addPrimitive(unary, 1)
        return primitives

    def draw_points(self, draw: Callable[[], float]) -> list[float]:
        return [2 * draw() - 1 for _ in range(self.points)]

    def error_function(self) -> Callable[[Program], float]:
        targets = [(x, quartic(x)) for x in self.draw_points(random.random)]

        def error(program: Program) -> float:
            total = 0.0
            for x, target in targets:  # not sum(), whose rounding changed in Python 3.12
                total += point_error(program(x), target)
            return float(np.float32(total))  # ECJ compares fitness in single precision

        return error

    def is_solved(self, error: float) -> bool:
        return error <= self.tolerance
