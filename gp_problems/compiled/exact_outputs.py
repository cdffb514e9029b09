"""The outputs of regression's nodes at all points, with the very bits that DEAP computes.

A node is evaluated when a child first needs it, which many never do. The outputs share a fixed
number of rows, and when those run out, all are forgotten.
"""

import math
import operator
from typing import NamedTuple

import numpy as np

from gp_problems import regression
from gp_problems.compiled.arena import child
from gp_problems.compiled.float_vectors import (
    VECTOR_SIZE,
    filled,
    if_below,
    load,
    magnitude,
    square_root,
    store,
)
from gp_problems.compiled.jit import inline, keep_apart, unsigned

ADD, SUB, MUL, DIV, SQRT, SQUARE, SIN, COS, EXP, LOG = range(10)
OPERATIONS = [  # the DEAP functions, with their arities, whose twins those are
    *((function, 2) for function in (operator.add, operator.sub, operator.mul, regression.div)),
    *((function, 1) for function in (regression.sqrt, regression.square)),
    *((function, 1) for function in (regression.sin, regression.cos)),
    *((function, 1) for function in (regression.exp, regression.log)),
]
LEAST = 5e-324  # no magnitude but 0 is below it
HASH_BITS = 13

_log = inline(regression.log)


class Outputs(NamedTuple):
    points: int
    first_row: int  # the rows before it are the terminals', by node
    rows: np.ndarray  # padded to whole vectors
    free_row: np.ndarray  # one number
    row_of: np.ndarray  # of each node, or 0 if it has none
    operations: np.ndarray  # of each function
    recent: np.ndarray  # see `_known_row`
    pending: np.ndarray  # a stack of nodes


@inline
def forget(outputs: Outputs) -> None:
    outputs.row_of[outputs.first_row :] = 0
    outputs.free_row[0] = outputs.first_row


@inline
def evaluate(nodes: np.ndarray, constants: np.ndarray, root: int, outputs: Outputs) -> None:
    """Give a row to a node, and to those beneath it. There must be free rows for them all."""
    rows, row_of, pending = outputs.rows, outputs.row_of, outputs.pending
    node, waiting, free_row = root, 0, outputs.free_row[0]
    while not row_of[unsigned(root)]:
        first, second = child(nodes, node, 0), child(nodes, node, 1)
        a, b = row_of[unsigned(first)], row_of[unsigned(second)]
        if (first and not a) or (second and not b):
            pending[unsigned(waiting)] = node
            node, waiting = second if a else first, waiting + 1
            continue
        primitive, row = nodes[unsigned(node)].primitive, 0
        if not first:  # a random constant, as all other terminals have their rows
            for start in range(0, outputs.points, VECTOR_SIZE):
                store(rows[unsigned(free_row)], start, filled(constants[primitive]))
        else:
            operation = outputs.operations[primitive]
            row = _known_row(nodes, node, a, outputs) if operation >= SIN else 0
            if not row:
                apply(operation, rows[a], rows[b], rows[unsigned(free_row)], outputs.points)
        row_of[unsigned(node)] = row if row else free_row
        free_row += not row
        waiting = max(waiting - 1, 0)
        node = pending[unsigned(waiting)]
    outputs.free_row[0] = free_row


@inline
def _known_row(nodes: np.ndarray, node: int, inputs: int, outputs: Outputs) -> int:
    """The row of a node with the same function and the same inputs, or 0: the C library is slow.

    `recent` holds the latest node for each hash of those. It is a hint, checked in full.
    """
    bits, primitive = outputs.rows.view(np.int64), nodes[unsigned(node)].primitive
    key = bits[inputs, 0] + 3 * bits[inputs, outputs.points - 1] + primitive
    place = np.uint64((key ^ key >> 29) * 0x2545F4914F6CDD1D) >> np.uint64(64 - HASH_BITS)
    earlier, outputs.recent[place] = outputs.recent[place], node
    is_evaluated = earlier < len(outputs.row_of) and outputs.row_of[earlier]
    if not is_evaluated or nodes[earlier].primitive != primitive:
        return 0
    its_inputs, differences = outputs.row_of[unsigned(child(nodes, earlier, 0))], 0
    if its_inputs != inputs:
        for point in range(outputs.points):
            differences |= bits[inputs, point] ^ bits[its_inputs, point]
    return 0 if differences else int(np.int64(outputs.row_of[earlier]))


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
        elif operation == DIV:
            store(result, start, if_below(magnitude(right), LEAST, 1, left / right))
        elif operation == SQRT:
            store(result, start, square_root(magnitude(left)))
        else:
            store(result, start, left * left)


@inline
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
