"""Regression's functions on rows of points, with the very bits that the DEAP engine computes."""

import math
import operator

import numpy as np

from gp_problems import regression
from gp_problems.compiled.arena import child
from gp_problems.compiled.float_vectors import VECTOR_SIZE, if_below, load, magnitude, store
from gp_problems.compiled.jit import inline, keep_apart, kernel, unsigned

ADD, SUB, MUL, DIV, SIN, COS, EXP, LOG = range(8)
OPERATIONS = [  # the DEAP functions, with their arities, whose twins those are
    *((function, 2) for function in (operator.add, operator.sub, operator.mul, regression.div)),
    *((function, 1) for function in (regression.sin, regression.cos)),
    *((function, 1) for function in (regression.exp, regression.log)),
]
LEAST = 5e-324  # no magnitude but 0 is below it
HASH_BITS = 13

_log = inline(regression.log)


@inline
def evaluate_nodes(
    nodes: np.ndarray,
    known: int,
    used: int,
    operations: np.ndarray,
    outputs: np.ndarray,
    points: int,
    recent: np.ndarray,
) -> None:
    """Fill in the `outputs` of the new nodes.

    The C library is slow, so a unary node first looks for one with the same function and the same
    inputs. `recent` holds the latest node for each hash of those. It is a hint, checked in full.
    """
    bits = outputs.view(np.int64)
    for node in range(known, used):
        primitive, result = nodes[unsigned(node)].primitive, outputs[unsigned(node)]
        first, second = child(nodes, node, 0), child(nodes, node, 1)
        if operations[primitive] >= SIN:
            key = bits[first, 0] + 3 * bits[first, points - 1] + primitive
            place = np.uint64((key ^ key >> 29) * 0x2545F4914F6CDD1D) >> np.uint64(64 - HASH_BITS)
            earlier, recent[place] = recent[place], node
            if 0 < earlier < node and nodes[earlier].primitive == primitive:
                differences = 0
                for point in range(points):
                    differences |= bits[first, point] ^ bits[child(nodes, earlier, 0), point]
                if not differences:
                    for start in range(0, points, VECTOR_SIZE):
                        store(result, start, load(outputs[earlier], start))
                    continue
        apply(operations[primitive], outputs[first], outputs[second], result, points)


@inline
def apply(operation: int, a: np.ndarray, b: np.ndarray, result: np.ndarray, points: int) -> None:
    if operation >= SIN:
        _call_library(operation, a, result, points)
        return
    for start in range(0, points, VECTOR_SIZE):
        left, right = load(a, start), load(b, start)
        if operation == ADD:
            store(result, start, left + right)
        elif operation == SUB:
            store(result, start, left - right)
        elif operation == MUL:
            store(result, start, left * right)
        else:
            store(result, start, if_below(magnitude(right), LEAST, 1, left / right))


@kernel
def _call_library(operation: int, a: np.ndarray, result: np.ndarray, points: int) -> None:
    keep_apart()
    for point in range(points):
        if operation == SIN:
            result[point] = math.sin(a[point])
        elif operation == COS:
            result[point] = math.cos(a[point])
        elif operation == EXP:
            result[point] = math.exp(a[point])
        else:
            result[point] = _log(a[point])
