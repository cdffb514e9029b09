"""Regression: the twin of `Regression.error_function`."""

import random

import numpy as np

from gp_problems import regression
from gp_problems.algorithm import Algorithm
from gp_problems.compiled.arena import Arena, child, with_room
from gp_problems.compiled.brood import Brood, step_of
from gp_problems.compiled.jit import either, inline, kernel, unsigned
from gp_problems.compiled.output_cache import OPERATIONS, OutputCache, OutputStore, outputs_of
from gp_problems.compiled.scorer import NotReplayable, Scorer
from gp_problems.problem import functions_of

_point_error = inline(regression.point_error)


class RegressionScorer(Scorer):
    def __init__(self, problem: regression.Regression, algorithm: Algorithm) -> None:
        self.problem = problem
        primitives = problem.primitive_set()
        functions = [(primitives.context[f.name], f.arity) for f in functions_of(primitives)]
        if unknown := [function for function in functions if function not in OPERATIONS]:
            raise NotReplayable(problem, f"it has no twin of the function {unknown[0][0].__name__}")
        self.operations = np.array([OPERATIONS.index(function) for function in functions], np.uint8)
        self.variables = len(primitives.arguments)
        self.store = OutputStore(self.variables, problem.points)
        self.of_node = np.arange(1 + self.variables, dtype=np.uint32)  # the row of its outputs
        self.of_individual = np.empty(algorithm.population, np.uint32)

    def start_run(self, generator: random.Random) -> None:
        points, targets = zip(*self.problem.draw_cases(generator.random), strict=True)
        if len(points) != self.problem.points:
            raise NotReplayable(self.problem, "it draws more or fewer cases than `points`")
        self.targets = np.array(targets, float)
        self.store.cache.values[1 : 1 + self.variables] = np.transpose(points)
        super().start_run(generator)

    def forget_nodes(self) -> None:
        self.known = 1 + self.variables
        self.store.clear()

    def is_full(self) -> bool:
        return self.store.is_full()

    def score(self, arena: Arena, brood: Brood, errors: np.ndarray) -> None:
        self.of_node = with_room(self.of_node, arena.used, keep=self.known)
        cache = self.store.reserve(arena.used - self.known + int(brood.births["level"].sum()))
        _evaluate_nodes(arena.nodes, self.known, arena.used, self.operations, cache, self.of_node)
        _score_children(
            arena.nodes,
            brood,
            self.operations,
            cache,
            self.of_node,
            self.targets,
            self.of_individual,
            errors,
        )
        self.known = arena.used

    def case_errors(self) -> np.ndarray:
        errors = self.store.cache.values[self.of_individual]
        _to_errors(errors, self.targets)
        return errors


@kernel
def _evaluate_nodes(
    nodes: np.ndarray,
    first: int,
    stop: int,
    operations: np.ndarray,
    cache: OutputCache,
    of_node: np.ndarray,
) -> None:
    for node in range(first, stop):
        a, b = of_node[child(nodes, node, 0)], of_node[child(nodes, node, 1)]
        of_node[node] = outputs_of(cache, operations[nodes[node].primitive], a, b)


@kernel
def _score_children(
    nodes: np.ndarray,
    brood: Brood,
    operations: np.ndarray,
    cache: OutputCache,
    of_node: np.ndarray,
    targets: np.ndarray,
    of_individual: np.ndarray,
    errors: np.ndarray,
) -> None:
    for individual, birth in enumerate(brood.births):
        row = of_node[birth.graft]
        for level in range(birth.level - 1, -1, -1):
            node, slot = step_of(brood.paths, individual, level)
            other = of_node[child(nodes, node, 1 - slot)]
            a, b = unsigned(either(slot, other, row)), unsigned(either(slot, row, other))
            row = outputs_of(cache, operations[nodes[node].primitive], a, b)
        if cache.errors[row] < 0:
            total = 0.0
            for point in range(len(targets)):
                total += _point_error(cache.values[row, point], targets[point])
            cache.errors[row] = total
        of_individual[individual], errors[individual] = row, cache.errors[row]


@kernel
def _to_errors(outputs: np.ndarray, targets: np.ndarray) -> None:
    for row in outputs:
        for point in range(len(targets)):
            row[point] = _point_error(row[point], targets[point])
