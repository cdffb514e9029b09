"""Symbolic regression of a formula in one or two variables, or of a table of cases.

Where Python's `math` raises an exception, the primitives return what IEEE 754 prescribes.
"""

import math
import operator
from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any, Self

import numpy as np
from deap import gp

from gp_problems import fit
from gp_problems.cases import ProblemWithTables
from gp_problems.fit import HUGE_ERROR
from gp_problems.formula import Point, read_formula, worst_points
from gp_problems.history import History
from gp_problems.problem import Functions, Program, SummedError, input_terminals
from gp_problems.settings import checked_number, listed, setting
from gp_problems.sympy_text import sympy_text

ERRORS = ("absolute", "nmse")
LEAST_VARIANCE = 1e-300  # a smaller float loses digits
MOST_CONSTANTS = 50
LARGEST_CONSTANT = 10**12
FORMULA_SETTINGS = ("target", "points", "low", "high")  # which `cases` replaces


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


def sqrt(a: float) -> float:
    return math.sqrt(abs(a))


def square(a: float) -> float:
    return a * a


@dataclass(frozen=True, kw_only=True)
class Regression(ProblemWithTables):
    """A program must fit `cases`, or the `target` at points that each run draws."""

    name = "regression"
    has_cases = True
    most_inputs = 20
    most_rows = 10_000
    optional_functions = ("sqrt", "square")

    points: int = setting(20, 1, most_rows)
    tolerance: float = setting(0.001, 0, 10**12)  # far below HUGE_ERROR, so NaN never succeeds
    target: str = setting("x**4 + x**3 + x**2 + x", optional=True)
    low: float = setting(-1.0, -1_000_000, 1_000_000, optional=True)
    high: float = setting(1.0, -1_000_000, 1_000_000, optional=True)
    constants: tuple[float, ...] = setting((), optional=True)
    random_constants: tuple[float, float] | None = setting(None, optional=True)
    error: str = setting("absolute", optional=True)
    linear_scaling: bool = setting(False, optional=True)

    def all_functions(self) -> Functions:
        binary = (operator.add, operator.sub, operator.mul, div)
        return {
            **{function.__name__: (function, 2) for function in binary},
            **{function.__name__: (function, 1) for function in (sin, cos, exp, log, sqrt, square)},
        }

    def terminal_set(self) -> gp.PrimitiveSet:
        variables = read_formula(self.target).variables
        names = self.terminal_names(self.cases) if self.cases else variables
        primitives = input_terminals(self.name, names)
        for constant in self.constants:
            primitives.addTerminal(constant)
        return primitives

    def constant_range(self) -> tuple[float, float] | None:
        return self.random_constants

    def case_count(self) -> int:
        return len(self.cases.values) if self.cases else self.points

    def draw_cases(self, draw: Callable[[], float]) -> list[tuple[Point, float]]:
        """A run's points, each with the target's value there."""
        if self.cases:
            return [(tuple(row[:-1]), row[-1]) for row in self.cases.values.tolist()]
        formula, width = read_formula(self.target), self.high - self.low
        points = [
            tuple([self.low + width * draw() for _ in formula.variables])
            for _ in range(self.points)
        ]
        return list(zip(points, self._targets_at(points), strict=True))

    def mean_and_deviation(self, targets: Sequence[float]) -> tuple[float, float]:
        """As `fit` takes them. The deviation divides by n, so that `nmse` is 1 - R²."""
        mean = math.fsum(targets) / len(targets)
        if self.error != "nmse":
            return mean, 0.0
        variance = math.fsum((target - mean) * (target - mean) for target in targets) / len(targets)
        if variance < LEAST_VARIANCE or len(set(targets)) == 1:
            source = self.cases.file if self.cases else f"target {self.target}"
            raise ValueError(
                f"{source}: nmse divides by the variance of the answers, so they must vary. "
                "Give cases with different answers, or set error to absolute"
            )
        return mean, math.sqrt(variance)

    def error_function(self, random: Random) -> Callable[[Program], float]:
        points, targets = zip(*self.draw_cases(random.random), strict=True)
        mean, deviation = self.mean_and_deviation(targets)

        def error(program: Program) -> float:
            outputs, line = array("d", [program(*point) for point in points]), fit.UNSCALED
            if self.linear_scaling:
                line = fit.least_squares_line(outputs, targets, mean)
            errors = outputs[:]
            total = fit.summed_error(outputs, targets, line, deviation, errors)
            return SummedError(float(np.float32(total)), errors)  # as ECJ, in single precision

        return error

    def finished(self, history: History, seed: int) -> History:
        line = None
        if self.linear_scaling:
            points, targets = zip(*self.draw_cases(Random(seed).random), strict=True)
            program = gp.compile(history.best_program, self.primitive_set())
            outputs = [program(*point) for point in points]
            line = fit.least_squares_line(outputs, targets, self.mean_and_deviation(targets)[0])
        write_formula = partial(self._formula, history.best_program, line, seed)
        return replace(history, scaling=line, write_formula=write_formula)

    def held_out(self) -> Self | None:
        """It fits no line, since a program is tested with the line of its training cases."""
        problem = super().held_out()
        return problem and replace(problem, linear_scaling=False)

    def passes_test(self, test_error: float, test_cases: int) -> bool:
        is_mean = self.error == "nmse"
        return super().passes_test(test_error, self.case_count() if is_mean else test_cases)

    def is_solved(self, error: float) -> bool:
        return error <= self.tolerance

    def recorded(self) -> dict[str, Any]:
        unused = FORMULA_SETTINGS if self.cases else ()
        return {key: value for key, value in super().recorded().items() if key not in unused}

    def __post_init__(self) -> None:
        super().__post_init__()
        self._normalize("constants", _checked_constants(self.constants))
        self._normalize("random_constants", _checked_range(self.random_constants))
        if (error := str(self.error).strip().lower()) not in ERRORS:
            raise ValueError(f"error must be {' or '.join(ERRORS)}, not {self.error!r}")
        self._normalize("error", error)
        for table in self.tables():
            table.check_cells(lambda cells: abs(cells) < HUGE_ERROR, f"within ±{HUGE_ERROR:g}")
        if self.low >= self.high:
            raise ValueError(f"low must be below high, not {self.low:g} and {self.high:g}")
        self._normalize("target", read_formula(str(self.target)).text)
        self._targets_at(worst_points(self.target, self.low, self.high))
        if self.test_cases and not self.cases:
            variables = read_formula(self.target).variables
            self._normalize("test_cases", self.test_cases.with_inputs(variables, len(variables)))
        if error == "nmse":  # refuse now what every run would
            self.error_function(Random(0))
            self.held_out()

    def _formula(self, tree: gp.PrimitiveTree, line: fit.Line | None, seed: int) -> str:
        points = [point for point, _ in self.draw_cases(Random(seed).random)]
        points += self.test_cases.values[:, :-1].tolist() if self.test_cases else []
        return sympy_text(tree, self.primitive_set(), points, line)

    def _targets_at(self, points: list[Point]) -> list[float]:
        values = list(map(read_formula(self.target).value_at, points))
        for point, value in zip(points, values, strict=True):
            if not abs(value) < HUGE_ERROR:
                where = ", ".join(f"{x} = {at:.6g}" for x, at in zip("xy", point, strict=False))
                raise ValueError(
                    f"target {self.target} must be finite, and within ±{HUGE_ERROR:g}, from "
                    f"low {self.low:g} to high {self.high:g}, but is not at {where}"
                )
        return values


def _numbers(name: str, given: Any) -> list[float]:
    numbers, limits = [], (-LARGEST_CONSTANT, LARGEST_CONSTANT)
    for item in listed(given):
        with suppress(ValueError):
            item = float(item) if isinstance(item, str) else item
        numbers.append(checked_number(name, item, *limits, whole=False))
    return numbers


def _checked_constants(given: Any) -> tuple[float, ...]:
    """In rising order, so that one choice is one experiment however it is typed."""
    constants = _numbers("each of the constants", () if given is None else given)
    if len(constants) > MOST_CONSTANTS or len(set(constants)) < len(constants):
        raise ValueError(f"constants must be at most {MOST_CONSTANTS} numbers, all different")
    return tuple(sorted(constants))


def _checked_range(given: Any) -> tuple[float, ...] | None:
    if given is None:
        return None
    if len(listed(given)) == 2:
        low, high = _numbers("each end of random_constants", given)
        if low < high:
            return low, high
    raise ValueError(f"random_constants must be a range, low to high, such as [-1, 1], not {given}")
