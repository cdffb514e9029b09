"""Regression: a subtree's outputs at the run's points are one row of a table, computed once.

Two hash tables of fixed size find a row again: one by its function and the rows of its arguments,
the other by its values, so that all the ways of writing `x` count as one argument. Both compare in
full, so a collision costs time and never changes a result.
"""

import math
import operator
from typing import NamedTuple

import numpy as np

from gp_problems import regression
from gp_problems.compiled.arena import with_room
from gp_problems.compiled.jit import inline, unsigned

ADD, SUB, MUL, DIV, SIN, COS, EXP, LOG = range(8)
OPERATIONS = [  # the DEAP functions, with their arities, whose twins those are
    *((function, 2) for function in (operator.add, operator.sub, operator.mul, regression.div)),
    *((function, 1) for function in (regression.sin, regression.cos)),
    *((function, 1) for function in (regression.exp, regression.log)),
]
FIRST_LIMIT = 64 << 20  # bytes of outputs
HASH_BITS = 15
SCRAMBLE = 0x2545F4914F6CDD1D
CALL = np.dtype([(name, np.uint32) for name in ("operation", "first", "second", "row")])
FINGERPRINT = np.dtype([("key", np.uint32), ("row", np.uint32)])

_div = inline(regression.div)
_log = inline(regression.log)


class OutputCache(NamedTuple):
    """Row 0 is a unary function's missing argument, and marks an empty place in a hash table."""

    values: np.ndarray  # (rows, points)
    errors: np.ndarray  # negative until a whole program has these outputs
    used: np.ndarray  # one number: the rows in use
    by_call: np.ndarray
    by_values: np.ndarray


class OutputStore:
    """Keeps the cache large enough for the kernels, and says when to empty it."""

    def __init__(self, variables: int, points: int) -> None:
        self.fixed_rows = 1 + variables
        self.cache = OutputCache(
            values=np.zeros((self.fixed_rows, points)),
            errors=np.empty(self.fixed_rows, np.float32),
            used=np.empty(1, np.int64),
            by_call=np.empty(1 << HASH_BITS, CALL),
            by_values=np.empty(1 << HASH_BITS, FINGERPRINT),
        )

    def clear(self) -> None:
        self.cache.used[0], self.limit = self.fixed_rows, 0
        self.cache.errors[: self.fixed_rows] = -1
        self.cache.by_call.view(np.uint32).fill(0)
        self.cache.by_values.view(np.uint32).fill(0)

    def is_full(self) -> bool:
        """Asked once in each generation. The first one after `clear` shows what is needed."""
        used = self.cache.used.item()
        self.limit = self.limit or max(FIRST_LIMIT // self.cache.values[0].nbytes, 3 * used)
        return used > self.limit

    def reserve(self, extra: int) -> OutputCache:
        cache, used = self.cache, self.cache.used.item()
        if used + extra > len(cache.values):
            self.cache = cache._replace(
                values=with_room(cache.values, used + extra, keep=used),
                errors=with_room(cache.errors, used + extra, keep=used),
            )
        return self.cache


@inline
def outputs_of(cache: OutputCache, operation: int, first: int, second: int) -> int:
    """The row with the operation's result for two rows, which is computed if it is not known."""
    call = cache.by_call[_hashed((np.int64(first) << 32) + (second << 3) + operation)]
    if (call.first != first) | (call.second != second) | (call.operation != operation):
        new = unsigned(cache.used[0])
        _apply(operation, cache.values[first], cache.values[second], cache.values[new])
        cache.errors[new] = -1
        call.operation, call.first, call.second = operation, first, second
        call.row = _earliest_equal(cache, new)
        cache.used[0] += call.row == new
    return call.row


@inline
def _hashed(key: int) -> int:
    return (((key ^ (key >> 29)) * SCRAMBLE) >> (64 - HASH_BITS)) & ((1 << HASH_BITS) - 1)


@inline
def _apply(operation: int, a: np.ndarray, b: np.ndarray, result: np.ndarray) -> None:
    points = range(len(result))
    if operation == ADD:
        for i in points:
            result[i] = a[i] + b[i]
    elif operation == SUB:
        for i in points:
            result[i] = a[i] - b[i]
    elif operation == MUL:
        for i in points:
            result[i] = a[i] * b[i]
    elif operation == DIV:
        for i in points:
            result[i] = _div(a[i], b[i])
    elif operation == SIN:
        for i in points:
            result[i] = math.sin(a[i])
    elif operation == COS:
        for i in points:
            result[i] = math.cos(a[i])
    elif operation == EXP:
        for i in points:
            result[i] = math.exp(a[i])
    else:
        for i in points:
            result[i] = _log(a[i])


@inline
def _earliest_equal(cache: OutputCache, row: int) -> int:
    """A known row with the same bits as this one, or else this one."""
    bits = cache.values[row].view(np.int64)
    key = bits[0] * SCRAMBLE + bits[-1]
    entry = cache.by_values[_hashed(key)]
    # The key rules out most other rows without the slow trip to memory for their values.
    if entry.row and entry.key == np.uint32(key >> 16):
        earlier_bits, differences = cache.values[entry.row].view(np.int64), 0
        for i in range(len(bits)):
            differences |= bits[i] ^ earlier_bits[i]
        if not differences:
            return entry.row
    entry.key, entry.row = key >> 16, row
    return row
