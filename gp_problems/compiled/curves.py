"""Regression: a node's outputs at the run's points form a curve, computed once and shared.

Two caches of fixed size find a curve again: one by its function and argument curves, the other by
its values, so that all the ways of writing `x` count as one argument. Both compare in full, so a
collision costs time and never changes a result.
"""

import math
import random
from typing import NamedTuple

import numpy as np

from gp_problems import regression
from gp_problems.compiled.arena import Arena, child, with_room
from gp_problems.compiled.jit import inline, kernel
from gp_problems.compiled.scorer import Scorer

ADD, SUB, MUL, DIV, SIN, COS, EXP, LOG = range(8)  # the order of Regression.primitive_set
X_NODE = 1
CACHE_BITS = 15
SCRAMBLE = 0x2545F4914F6CDD1D
RECIPE = np.dtype([(name, np.uint32) for name in ("function", "first", "second", "curve")])
SIGHTING = np.dtype([("key", np.uint32), ("curve", np.uint32)])

_div = inline(regression.div)
_log = inline(regression.log)
_point_error = inline(regression.point_error)


class CurveStore(NamedTuple):
    """Curve 0 is the missing argument of a unary function, and marks an empty place in a cache."""

    of_node: np.ndarray
    values: np.ndarray  # (curves, points)
    errors: np.ndarray  # negative until a whole program has the curve
    by_recipe: np.ndarray
    by_values: np.ndarray


class CurveScorer(Scorer):
    def __init__(self, problem: regression.Regression) -> None:
        self.problem = problem
        self.store = CurveStore(
            of_node=np.array([0, X_NODE], np.uint32),
            values=np.zeros((X_NODE + 1, problem.points)),
            errors=np.empty(X_NODE + 1, np.float32),
            by_recipe=np.empty(1 << CACHE_BITS, RECIPE),
            by_values=np.empty(1 << CACHE_BITS, SIGHTING),
        )

    def start_run(self, generator: random.Random) -> None:
        points = self.problem.draw_points(generator.random)
        self.targets = np.array([regression.quartic(x) for x in points])
        self.store.values[X_NODE] = points
        super().start_run(generator)

    def forget_nodes(self) -> None:
        self.known_nodes = self.curves = X_NODE + 1
        self.store.errors[X_NODE] = -1
        self.store.by_recipe.view(np.uint32).fill(0)
        self.store.by_values.view(np.uint32).fill(0)

    def score(
        self, arena: Arena, roots: np.ndarray, births: np.ndarray | None, errors: np.ndarray
    ) -> None:
        most_curves = self.curves + arena.used - self.known_nodes
        if arena.used > len(self.store.of_node) or most_curves > len(self.store.values):
            self.store = self.store._replace(
                of_node=with_room(self.store.of_node, arena.used, keep=self.known_nodes),
                values=with_room(self.store.values, most_curves, keep=self.curves),
                errors=with_room(self.store.errors, most_curves, keep=self.curves),
            )
        self.curves = _evaluate(arena.nodes, self.known_nodes, arena.used, self.store, self.curves)
        _sum_errors(self.store, roots, self.targets, errors)
        self.known_nodes = arena.used


@kernel
def _evaluate(nodes: np.ndarray, first_node: int, stop: int, store: CurveStore, curves: int) -> int:
    """Find or compute the curve of each new node. Returns the number of curves then stored."""
    for node in range(first_node, stop):
        function = nodes[node].primitive
        first = store.of_node[child(nodes, node, 0)]
        second = store.of_node[child(nodes, node, 1)]
        recipe = store.by_recipe[_place((np.int64(first) << 32) + (second << 3) + function)]
        if (recipe.first != first) | (recipe.second != second) | (recipe.function != function):
            _apply(function, store.values[first], store.values[second], store.values[curves])
            store.errors[curves] = -1
            recipe.function, recipe.first, recipe.second = function, first, second
            recipe.curve = _earliest_equal(store, curves)
            curves += recipe.curve == curves
        store.of_node[node] = recipe.curve
    return curves


@inline
def _place(key: int) -> int:
    return (((key ^ (key >> 29)) * SCRAMBLE) >> (64 - CACHE_BITS)) & ((1 << CACHE_BITS) - 1)


@inline
def _apply(function: int, a: np.ndarray, b: np.ndarray, result: np.ndarray) -> None:
    points = range(len(result))
    if function == ADD:
        for i in points:
            result[i] = a[i] + b[i]
    elif function == SUB:
        for i in points:
            result[i] = a[i] - b[i]
    elif function == MUL:
        for i in points:
            result[i] = a[i] * b[i]
    elif function == DIV:
        for i in points:
            result[i] = _div(a[i], b[i])
    elif function == SIN:
        for i in points:
            result[i] = math.sin(a[i])
    elif function == COS:
        for i in points:
            result[i] = math.cos(a[i])
    elif function == EXP:
        for i in points:
            result[i] = math.exp(a[i])
    else:
        for i in points:
            result[i] = _log(a[i])


@inline
def _earliest_equal(store: CurveStore, curve: int) -> int:
    """A cached curve with the same bits as this one, or else this one."""
    bits = store.values[curve].view(np.int64)
    key = bits[0] * SCRAMBLE + bits[-1]
    entry = store.by_values[_place(key)]
    # The key rules out most other curves without the slow trip to memory for their values.
    if entry.curve and entry.key == np.uint32(key >> 16):
        earlier_bits, differences = store.values[entry.curve].view(np.int64), 0
        for i in range(len(bits)):
            differences |= bits[i] ^ earlier_bits[i]
        if not differences:
            return entry.curve
    entry.key, entry.curve = key >> 16, curve
    return curve


@kernel
def _sum_errors(
    store: CurveStore, roots: np.ndarray, targets: np.ndarray, errors: np.ndarray
) -> None:
    for individual in range(len(roots)):
        curve = store.of_node[roots[individual]]
        if store.errors[curve] < 0:
            total = 0.0
            for i in range(len(targets)):
                total += _point_error(store.values[curve, i], targets[i])
            store.errors[curve] = total
        errors[individual] = store.errors[curve]
