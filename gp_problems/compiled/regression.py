"""Regression: the twin of `Regression.error_function`.

A child's outputs follow from the exact ones of its graft, and of the nodes beside its path. Its
error is needed only in single precision. So it is estimated, with bounds, and computed in full
only if the bounds round to two different numbers.
"""

import math
import random
from typing import NamedTuple

import numpy as np

from gp_problems import fit, regression
from gp_problems.algorithm import Algorithm
from gp_problems.compiled.arena import Arena, aligned_zeros, child, size_of, with_room
from gp_problems.compiled.brood import Brood, step_of
from gp_problems.compiled.estimates import (
    ROOT_OF_TINY,
    ROUNDING,
    TINY,
    Estimate,
    error_range,
    estimate,
)
from gp_problems.compiled.exact_outputs import (
    HASH_BITS,
    OPERATIONS,
    Outputs,
    apply,
    evaluate,
    forget,
)
from gp_problems.compiled.float_vectors import (
    VECTOR_SIZE,
    filled,
    if_below,
    load,
    multiply_add,
    store,
    total,
)
from gp_problems.compiled.jit import inline, kernel, pinned, unsigned
from gp_problems.compiled.scorer import NotReplayable, Scorer
from gp_problems.costs import output_rows
from gp_problems.problem import functions_of, terminals_of

SUMMING = 3e-12  # the relative error of two sums of up to 10,000 points, in any order
MOST_LEVELS = 128  # more than any tree has
STEP = np.dtype([("operation", np.uint16), ("slot", np.uint16), ("row", np.uint32)])
NO_PARENTS = np.empty(0, np.float32)

_least_squares_line, _summed_error = inline(fit.least_squares_line), inline(fit.summed_error)


class Cases(NamedTuple):
    """A run's answers, how to score on them, and space for it. Rows are padded to whole vectors."""

    targets: np.ndarray
    in_use: np.ndarray  # 1 at a point, and 0 in the padding
    steps: np.ndarray  # of one child's path, with the row beside each, and lastly the graft's row
    scratch: np.ndarray  # three rows
    errors: np.ndarray  # (individuals, points) if selection needs them; else empty
    is_estimated: bool


class Measure(NamedTuple):
    """An error other than the paper's. Given None instead, Numba compiles no code for these."""

    mean: float  # this and the next are as `fit` takes them
    deviation: float
    fits_line: bool
    line: fit.Line  # if none is fitted


class RegressionScorer(Scorer):
    bytes_per_node = 4

    def __init__(self, problem: regression.Regression, algorithm: Algorithm) -> None:
        self.problem = problem
        primitives = problem.primitive_set()
        functions = [(primitives.context[f.name], f.arity) for f in functions_of(primitives)]
        if unknown := [function for function in functions if function not in OPERATIONS]:
            raise NotReplayable(problem, f"it has no twin of the function {unknown[0][0].__name__}")
        points, first_row = problem.case_count(), 1 + len(terminals_of(primitives))
        width = math.ceil(points / VECTOR_SIZE) * VECTOR_SIZE
        self.cases = Cases(
            targets=np.zeros(width),
            in_use=(np.arange(width) < points).astype(float),
            steps=np.zeros(MOST_LEVELS, STEP),
            scratch=aligned_zeros((3, width), float),
            errors=np.empty((0, points)),
            is_estimated=problem.error == "nmse" or not problem.linear_scaling,
        )
        self.outputs = Outputs(
            points,
            first_row,
            rows=aligned_zeros((first_row + output_rows(problem, algorithm), width), float),
            free_row=np.array([first_row]),
            row_of=np.arange(first_row, dtype=np.uint32),
            operations=np.array([OPERATIONS.index(function) for function in functions], np.uint8),
            recent=np.zeros(1 << HASH_BITS, np.uint32),
            pending=np.zeros(MOST_LEVELS, np.int64),
        )
        self.first_constant = 1 + len(primitives.arguments)
        self.outputs.rows[self.first_constant : first_row] = np.reshape(problem.constants, (-1, 1))
        single_errors = np.empty((algorithm.population, points))
        self.exact_cases = self.cases._replace(errors=single_errors, is_estimated=False)
        self._score = pinned(_score)

    def start_run(self, generator: random.Random) -> None:
        points, targets = zip(*self.problem.draw_cases(generator.random), strict=True)
        if len(points) != self.outputs.points:
            raise NotReplayable(self.problem, "it draws more or fewer cases than `points`")
        self.cases.targets[: len(points)] = targets
        self.outputs.rows[1 : self.first_constant, : len(points)] = np.transpose(points)
        self.moments, self.measure = self.problem.mean_and_deviation(targets), None
        if self.problem.error == "nmse" or self.problem.linear_scaling:
            self.measure = Measure(*self.moments, self.problem.linear_scaling, fit.UNSCALED)
        self.has_case_errors = self.were_case_errors_read = False

    def score_initial(self, arena: Arena, brood: Brood, errors: np.ndarray) -> None:
        self._fill(arena, brood, self.cases, NO_PARENTS, errors)

    def score(self, arena: Arena, brood: Brood, errors: np.ndarray) -> None:
        # A selection that read the parents' case errors is likely to read the children's.
        self.has_case_errors, self.were_case_errors_read = self.were_case_errors_read, False
        if self.has_case_errors:
            self._fill(arena, brood, self.exact_cases, NO_PARENTS, errors)
        else:
            self._fill(arena, brood, self.cases, errors.copy(), errors)

    def score_alone(self, arena: Arena, brood: Brood, scaling: fit.Line | None) -> float:
        error = np.empty(1, np.float32)
        if scaling:
            self.measure = Measure(*self.moments, fits_line=False, line=scaling)
        self._fill(arena, brood, self.exact_cases, NO_PARENTS, error)
        return error.item()

    def case_errors(self, arena: Arena, brood: Brood) -> np.ndarray:
        if not self.has_case_errors:
            self.were_case_errors_read = True
            self.score(arena, brood, np.empty(len(brood.births), np.float32))
        self.were_case_errors_read = True
        return self.exact_cases.errors

    def _fill(
        self, arena: Arena, brood: Brood, cases: Cases, parents: np.ndarray, errors: np.ndarray
    ) -> None:
        """`parents` has the errors that copies may inherit."""
        if arena.scored == self.outputs.first_row:  # the run is new, or its nodes have moved
            forget(self.outputs)
        arena.scored, row_of = arena.used, self.outputs.row_of
        if len(row_of) < arena.used:
            self.outputs = self.outputs._replace(row_of=with_room(row_of, arena.used, len(row_of)))
        trees = arena.nodes, arena.constants, brood
        while needed := self._score(*trees, self.outputs, cases, self.measure, parents, errors):
            rows = self.outputs.rows
            self.outputs = self.outputs._replace(rows=with_room(rows, needed, keep=len(rows)))


@kernel
def _score(
    nodes: np.ndarray,
    constants: np.ndarray,
    brood: Brood,
    outputs: Outputs,
    cases: Cases,
    measure: Measure | None,
    parent_errors: np.ndarray,
    errors: np.ndarray,
) -> int:
    """Returns 0, or the number of rows that it needs to get through a very large tree."""
    for individual in range(len(errors)):
        birth = brood.births[individual]
        if birth.cut == birth.graft and len(parent_errors):
            errors[individual] = parent_errors[birth.parent]
            continue
        size = size_of(birth.counts)
        if outputs.free_row[0] + size > len(outputs.rows):
            if outputs.first_row + size > len(outputs.rows):
                return outputs.first_row + size
            forget(outputs)
        for level in range(birth.level + 1):
            step, needed = cases.steps[unsigned(level)], int(np.int64(birth.graft))
            if level < birth.level:
                node, slot = step_of(brood.paths, individual, level)
                step.operation = outputs.operations[nodes[unsigned(node)].primitive]
                step.slot, needed = slot, child(nodes, node, 1 - slot)  # 0 beside a lone argument
            if (needed != 0) & (outputs.row_of[unsigned(needed)] == 0):
                evaluate(nodes, constants, needed, outputs)
            step.row = outputs.row_of[unsigned(needed)]
        if cases.is_estimated:
            if measure is None:
                least, most = _absolute_range(birth.level, outputs, cases)
            else:
                least, most = _nmse_range(birth.level, outputs, cases, measure)
            errors[individual] = most
            if np.float32(least) == np.float32(most):
                continue
        parts = cases.errors[individual] if len(cases.errors) else cases.scratch[2]
        errors[individual] = _exact_error(birth.level, outputs, cases, measure, parts)
    return 0


@inline
def _estimated_outputs(levels: int, start: int, outputs: Outputs, cases: Cases) -> Estimate:
    """A child's, on one vector of points, by climbing from its graft to the root."""
    value, radius = load(outputs.rows[cases.steps[levels].row], start), filled(0)
    for level in range(levels - 1, -1, -1):
        step = cases.steps[unsigned(level)]
        other = load(outputs.rows[step.row], start)
        value, radius = estimate(step.operation, np.int64(step.slot), value, radius, other)
    return value, radius


@inline
def _absolute_range(levels: int, outputs: Outputs, cases: Cases) -> tuple[float, float]:
    least, most = 0.0, 0.0
    for start in range(0, outputs.points, VECTOR_SIZE):
        value, radius = _estimated_outputs(levels, start, outputs, cases)
        targets, in_use = load(cases.targets, start), load(cases.in_use, start)
        low, high = error_range(value, radius, targets, in_use)
        least, most = least + low, most + high
    return least - most * SUMMING, most + most * SUMMING


@inline
def _nmse_range(
    levels: int, outputs: Outputs, cases: Cases, measure: Measure
) -> tuple[float, float]:
    """The root of `nmse` is a distance, so it moves no further than the outputs do.

    With a line it is the sine of their angle with the targets, and their own spread is the unit.
    """
    values, points, sums, radii = cases.scratch[0], outputs.points, filled(0), filled(0)
    for start in range(0, points, VECTOR_SIZE):
        value, radius = _estimated_outputs(levels, start, outputs, cases)
        in_use = load(cases.in_use, start)
        value, radius = if_below(0, in_use, value, 0), if_below(0, in_use, radius, 0)
        store(values, start, value)
        sums, radii = sums + value, multiply_add(radius, radius, radii)
    mean, spread, intercept, slope = total(sums) / points, measure.deviation, 0.0, 1.0
    if measure.fits_line:
        squares, products = filled(0), filled(0)
        for start in range(0, points, VECTOR_SIZE):
            centred = (load(values, start) - mean) * load(cases.in_use, start)
            squares = multiply_add(centred, centred, squares)
            products = multiply_add(centred, load(cases.targets, start) - measure.mean, products)
        spread, slope = math.sqrt(total(squares) / points), total(products) / total(squares)
        intercept = measure.mean - slope * mean
    squares, unit = filled(0), 1 / measure.deviation
    for start in range(0, points, VECTOR_SIZE):
        miss = multiply_add(load(values, start), slope, intercept) - load(cases.targets, start)
        miss = miss * load(cases.in_use, start) * unit
        squares = multiply_add(miss, miss, squares)
    root = math.sqrt(total(squares) / points)
    offsets = 2 + abs(mean) / spread + abs(measure.mean) * unit  # they magnify all rounding
    doubt = (
        math.sqrt(total(radii) / points + TINY) / spread + 8 * ROUNDING * offsets + root * SUMMING
    )
    if not (root < 1e10 and spread < 1 / ROOT_OF_TINY):  # or errors may be capped, or sums overflow
        return 0.0, math.inf
    misfit = 2 * SUMMING * offsets  # of a line with rounded sums, at right angles to the rest
    least, most = max(root - doubt, 0.0), root + doubt
    return least * least - misfit * misfit, most * most + misfit * misfit


@inline
def _exact_error(
    levels: int, outputs: Outputs, cases: Cases, measure: Measure | None, parts: np.ndarray
) -> float:
    values = outputs.rows[cases.steps[levels].row]
    for level in range(levels - 1, -1, -1):
        step, result = cases.steps[level], cases.scratch[level % 2]
        a, b = (outputs.rows[step.row], values) if step.slot else (values, outputs.rows[step.row])
        apply(step.operation, a, b, result, outputs.points)
        values = result
    values, line, deviation = values[: outputs.points], fit.UNSCALED, 0.0
    if measure is not None:
        line, deviation = measure.line, measure.deviation
        if measure.fits_line:
            line = _least_squares_line(values, cases.targets, measure.mean)
    return _summed_error(values, cases.targets, line, deviation, parts)
